// Takes the pictures that a planner is shown, and saves each as an artifact.
import type { ShownPicture } from '../../contract/observation.ts';
import { callIn } from '../bridge.ts';
import { ActionError } from '../deadline.ts';
import { askFrame, frameSeconds } from '../frames.ts';
import type { Box } from '../in-page/sight/places.ts';
import { unlessRefused, type Found, type PageContext } from '../locate.ts';
import { captureViewport, noteMissedPicture } from '../pictures.ts';
import { annotate, type Drawing } from './annotate.ts';
import { catchUp } from './catch-up.ts';
import { boxInTab, frameOrigin, fromOrigin } from './places.ts';
import { withMasksConfirmed } from './secrets.ts';

/** No vendor shrinks a picture of this size with its rulers, so its coordinates stay true. */
const LARGEST = { width: 1280, height: 720 };
const MOST_ZOOM = 4;
/** A target is shown with this much of what is around it. */
const MARGIN = 8;

async function findTags({ session, view }: PageContext): Promise<Drawing['tags']> {
  const { controls = [], frames = [] } = view.observed ?? {};
  const inFrames = frames.map((frame) =>
    askFrame(frame, session.deadlines, frameSeconds(session.limits.screenshotSeconds), async () => {
      const own = [...controls].filter(([, control]) => control.frame === frame);
      const numbers = new Map(own.map(([number, { ref }]) => [ref.id, number]));
      const [origin, boxes] = [
        await frameOrigin(frame),
        await callIn(
          frame,
          'boxesInView',
          own.map(([, { ref }]) => ref),
        ),
      ];
      return boxes.map((box) => ({ ...fromOrigin(origin, box), number: numbers.get(box.id)! }));
    }),
  );
  return (await Promise.all(inFrames)).flatMap((tags) => tags ?? []);
}

function partInWindow(box: Box, margin: number, window: Box): Box {
  const [x, y] = [Math.max(0, box.x - margin), Math.max(0, box.y - margin)];
  const width = Math.min(window.width, box.x + box.width + margin) - x;
  const height = Math.min(window.height, box.y + box.height + margin) - y;
  if (width >= 1 && height >= 1) return { x, y, width, height };
  throw new ActionError(
    'invalid',
    `That shows nothing of the window, which is ${window.width}x${window.height} pixels.`,
  );
}

async function frameSubject(context: PageContext, subject: Found | Box | undefined, window: Box) {
  if (!subject) return { area: window, zero: window, mostZoom: 1, what: 'the window' };
  if (!('ref' in subject))
    return { area: partInWindow(subject, 0, window), zero: window, mostZoom: MOST_ZOOM, what: 'a part of the window' };
  unlessRefused(context, subject, await callIn(subject.frame, 'reveal', subject.ref));
  const zero = await boxInTab(subject);
  return { area: partInWindow(zero, MARGIN, window), zero, mostZoom: MOST_ZOOM, what: subject.description };
}

/** The browser's own viewer draws a PDF, and nothing in it can be masked. */
async function refuseSecretInPdf({ session, view, signal }: PageContext): Promise<void> {
  const pdf = session.task.secrets && (await view.findPdf(signal));
  if (pdf?.how === 'displayed' && pdf.holdsSecret)
    throw new ActionError('target', 'No picture is shown, because this PDF holds a secret. Read its text instead.');
}

async function capture(context: PageContext, subject?: Found | Box): Promise<string> {
  const { session, signal } = context;
  const { page, journal, tab } = session;
  const cdp = await tab.cdp;
  if (!cdp) throw new ActionError('target', 'This tab cannot be pictured.');
  await refuseSecretInPdf(context);
  const window = await callIn(page.mainFrame(), 'windowBox');
  const { area, zero, mostZoom, what } = await frameSubject(context, subject, window);
  const zoom = Math.min(mostZoom, LARGEST.width / area.width, LARGEST.height / area.height);
  const tags = await findTags(context);
  // A secret may be in a closed shadow root that has not been found yet.
  if (session.task.secrets) await catchUp(tab);
  const base64 = (await withMasksConfirmed(session, () => captureViewport(session, 'png'))).toString('base64');
  const drawn = await annotate(cdp, { base64, windowWidth: window.width, area, zero, zoom, tags });
  signal.throwIfAborted();
  const body = Buffer.from(drawn.base64, 'base64');
  const { path } = journal.save({ kind: 'look', name: 'look.png', mediaType: 'image/png', body, url: page.url() });
  session.picture = { artifact: path, part: { type: 'picture', mediaType: 'image/png', ...drawn } };
  const size = zoom === 1 ? 'at its true size' : `at ${+zoom.toFixed(2)} times its size`;
  const use = zero === window ? 'with no target' : 'with this target';
  return `The picture shows ${what} ${size}. Its rulers give the values for at, ${use}.`;
}

/** Keeps a picture of an element, an area or the window for the planner's next turn. Returns a sentence about it. */
export function takeLook(context: PageContext, subject?: Found | Box): Promise<string> {
  const { deadlines, limits } = context.session;
  return deadlines.within('Taking the picture', limits.screenshotSeconds, (signal) =>
    capture({ ...context, signal }, subject),
  );
}

export async function pictureForPlanner(context: PageContext, always: boolean): Promise<ShownPicture | undefined> {
  const { session } = context;
  if (always && !session.picture && !session.dialog && !session.tab.dead)
    await takeLook(context).catch((error: unknown) => noteMissedPicture(session, "The model's picture", error));
  const { picture } = session;
  session.picture = undefined;
  return picture;
}
