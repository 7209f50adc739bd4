// Reads a page with all its frames into one text, and numbers its controls.
import type { Frame, Page } from 'playwright';
import { shortened } from '../contract/words.ts';
import { callIn, despiteNavigation } from './bridge.ts';
import type { Deadlines } from './deadline.ts';
import { askFrame, childFrames, frameSeconds } from './frames.ts';
import type { FrameReading } from './page/api.ts';
import { CONTROL_MARKS, controlMark, FRAME_MARKS } from './page/marks.ts';
import type { Ref } from './page/registry.ts';

export interface Located {
  frame: Frame;
  ref: Ref;
}

interface Numbered extends Located {
  role: string;
  name: string;
}

/** `text` is marked up, with its secrets removed and the controls' numbers in place of their ids. */
export interface Reading extends FrameReading {
  controls: Map<number, Numbered>;
  frames: Frame[];
  unreadFrames: string[];
}

interface ReadOptions {
  deadlines: Deadlines;
  readSeconds: number;
  hiddenText: boolean;
  /** Where links lead, which only `read` and the evidence need. */
  addresses: boolean;
  redact: (text: string) => string;
}

interface Tree {
  frame: Frame;
  reading: FrameReading;
  children: Map<number, Tree>;
}

/** A number is never given twice while a tab shows one document, so a stale one cannot mean another control. */
const numberings = new WeakMap<Page, { document: string; last: number; byFrame: Map<string, number[]> }>();

async function treeOf(frame: Frame, reading: FrameReading, options: ReadOptions): Promise<Tree> {
  const children = new Map<number, Tree>();
  const ids = [...reading.text.matchAll(FRAME_MARKS)].map(([, id]) => Number(id));
  const seconds = frameSeconds(options.readSeconds);
  const frames = ids.length > 0 ? await options.deadlines.attempt(seconds, () => childFrames(frame)) : undefined;
  await Promise.all(
    ids.map(async (id) => {
      const child = frames?.get(id);
      const inner =
        child &&
        (await askFrame(child, options.deadlines, seconds, () =>
          callIn(child, 'read', options.hiddenText, options.addresses),
        ));
      // A lazy frame holds an empty document until it is scrolled to.
      if (inner && (inner.text || !(inner.loading || inner.url === 'about:blank')))
        children.set(id, await treeOf(child, inner, options));
    }),
  );
  return { frame, reading, children };
}

export async function readPage(page: Page, options: ReadOptions, signal: AbortSignal): Promise<Reading> {
  const main = page.mainFrame();
  const top = await despiteNavigation(signal, () => callIn(main, 'read', options.hiddenText, options.addresses));
  const tree = await treeOf(main, top, options);
  const kept = numberings.get(page);
  const numbering =
    kept?.document === top.document ? kept : { document: top.document, last: 0, byFrame: new Map<string, number[]>() };
  numberings.set(page, numbering);
  const { redact } = options;
  const whole: Reading = {
    ...top,
    url: redact(top.url),
    title: redact(top.title),
    withheld: 0,
    controls: new Map(),
    frames: [],
    unreadFrames: [],
  };

  function stitch({ frame, reading, children }: Tree): string {
    const numbers = numbering.byFrame.get(reading.document) ?? [];
    numbering.byFrame.set(reading.document, numbers);
    whole.frames.push(frame);
    whole.withheld += reading.withheld;
    whole.signIn ??= reading.signIn;
    const numbered = (id: number, role: string, name: string, state: string, href: string): string => {
      const number = (numbers[id] ??= ++numbering.last);
      whole.controls.set(number, { frame, ref: { document: reading.document, id }, role, name });
      return controlMark(number, { role, name, state, href });
    };
    return redact(reading.text)
      .replace(CONTROL_MARKS, (_, id: string, role: string, name: string, state: string, href: string) =>
        numbered(+id, role, name, state, href),
      )
      .replace(FRAME_MARKS, (_, id: string, title: string) => {
        const child = children.get(+id);
        const name = shortened(title, 100);
        if (!child) whole.unreadFrames.push(name);
        if (!child) return numbered(+id, 'iframe', name, 'unread: it has not loaded, and may when scrolled to', '');
        const loading = child.reading.loading ? ', still loading' : '';
        if (loading) whole.unreadFrames.push(name);
        return `(frame${name && ` "${name}"`}${loading})\n${stitch(child)}\n(end of frame)`;
      });
  }
  whole.text = stitch(tree);
  return whole;
}
