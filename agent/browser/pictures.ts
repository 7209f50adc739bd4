// Pictures of the page: a small one after each step, and screenshots as evidence. Secrets are drawn as dots.
import type { Frame } from 'playwright';
import { messageOf } from '../contract/errors.ts';
import type { ActResult } from '../contract/observation.ts';
import { callIn } from './bridge.ts';
import { askFrame } from './frames.ts';
import type { Session } from './session.ts';

/** Chromium cannot paint much more in one piece. */
const TALLEST = 16_000;

async function veiled<T>(session: Session, take: () => Promise<T>): Promise<T> {
  const { page, guards, task, deadlines, limits } = session;
  if (!task.secrets) return take();
  const touched: Frame[] = [];
  async function cover(frame: Frame): Promise<void> {
    const texts = await callIn(frame, 'texts');
    if (guards.redact(texts) === texts) return;
    touched.push(frame);
    await callIn(
      frame,
      'veil',
      texts.split('\0').flatMap((text, place) => (guards.redact(text) === text ? [] : [place])),
    );
  }
  try {
    const main = page.mainFrame();
    await Promise.all(
      page
        .frames()
        .map((frame) =>
          frame === main ? cover(frame) : askFrame(frame, deadlines, limits.screenshotSeconds / 3, () => cover(frame)),
        ),
    );
    return await take();
  } finally {
    await Promise.allSettled(touched.map((frame) => callIn(frame, 'veil', [])));
  }
}

/** Straight from the compositor: it waits for no font and no animation. */
async function glance(session: Session, format: 'jpeg' | 'png'): Promise<Buffer> {
  const cdp = await session.tab.cdp;
  if (!cdp) return session.page.screenshot({ type: format });
  const { data } = await cdp.send('Page.captureScreenshot', {
    format,
    optimizeForSpeed: true,
    ...(format === 'jpeg' && { quality: 50 }),
  });
  return Buffer.from(data, 'base64');
}

function missed(session: Session, what: string, error: unknown): string {
  session.options.signal.throwIfAborted();
  const text = `${what} of ${session.quote(session.page.url())} was missed: ${messageOf(error).split('\n')[0] || 'a dialog opened.'}`;
  session.journal.emit({ type: 'note', text, by: 'code' });
  return text;
}

export async function stepPicture(session: Session): Promise<void> {
  const { deadlines, limits, journal, page } = session;
  try {
    const body = await deadlines.within('Taking it', limits.screenshotSeconds, () =>
      veiled(session, () => glance(session, 'jpeg')),
    );
    journal.save({ kind: 'step', name: 'step.jpg', mediaType: 'image/jpeg', body, url: page.url() });
  } catch (error) {
    missed(session, 'A step picture', error);
  }
}

export async function screenshot(session: Session, name = 'screenshot', fullPage = false): Promise<ActResult> {
  const { deadlines, limits, journal, page, tab } = session;
  try {
    const { body, cut, httpStatus } = await deadlines.within('Taking it', limits.screenshotSeconds, async (signal) => {
      const { width, height, loading, httpStatus } = await callIn(page.mainFrame(), 'extent');
      const cut = fullPage && height > TALLEST;
      const options = { fullPage, animations: 'disabled', scale: 'css', timeout: 0, signal } as const;
      // Playwright waits for a page's fonts, which a page that never finishes loading never has.
      const take = (): Promise<Buffer> =>
        loading
          ? glance(session, 'png')
          : page.screenshot({ ...options, ...(cut && { clip: { x: 0, y: 0, width, height: TALLEST } }) });
      return { body: await veiled(session, take), cut, httpStatus };
    });
    const file = `${name.replace(/\.png$/i, '')}.png`;
    journal.save({
      kind: 'screenshot',
      name: file,
      mediaType: 'image/png',
      body,
      url: tab.failure?.url ?? page.url(),
      httpStatus,
    });
    return { message: `Saved the screenshot "${file}"${cut ? `, cut at ${TALLEST} pixels` : ''}.` };
  } catch (error) {
    const message = missed(session, 'A screenshot', error);
    session.recovering(message);
    return { message };
  }
}
