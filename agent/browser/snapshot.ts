// Takes a snapshot of a page: it reads every visible frame, joins them into one document and numbers the controls.
import type { Frame, Page } from 'playwright';
import { callIn, retryOnNavigation } from './bridge.ts';
import type { Deadlines } from './deadline.ts';
import { askFrame, childFrames, frameSeconds } from './frames.ts';
import type { FrameSnapshot } from './in-page/api.ts';
import { controlMark, isFrame, parseMarkup, type Token } from '../documents/marks.ts';
import type { Ref } from './in-page/registry.ts';
import { supplySheets } from './sight/sheets.ts';
import { truncate } from '../contract/format.ts';
import type { Control, Document, Segment } from '../documents/document.ts';
import { WebPage } from '../documents/web-page.ts';

export interface FrameElement {
  frame: Frame;
  ref: Ref;
}

/** Secrets have been removed from everything in it. */
export interface Snapshot extends FrameSnapshot {
  document: Document;
  /** The document written as markup. Two snapshots with the same content have the same string. */
  markup: string;
  /** The elements behind the numbers that the planner is shown. */
  controls: Map<number, FrameElement & { role: string; name: string }>;
  frames: Frame[];
  /** The names of the frames that had not finished loading. */
  unreadFrames: string[];
  /** True if the tab shows the browser's own error page. */
  loadFailed?: boolean;
}

interface SnapshotOptions {
  deadlines: Deadlines;
  readSeconds: number;
  hiddenText: boolean;
  /** Whether to read where links lead. Only the `read` action and the evidence need that. */
  addresses: boolean;
  redact: (text: string) => string;
}

interface FrameTree {
  frame: Frame;
  snapshot: FrameSnapshot;
  tokens: Token[];
  /** The frames that could be read, by the id of their element. */
  children: Map<number, FrameTree>;
}

/** No number is given twice while a tab shows one document, so a stale number never means another control. */
interface Numbering {
  documentId: string;
  last: number;
  /** For each frame's document, the number that was given to each element id. */
  byFrame: Map<string, number[]>;
}

const UNREAD_FRAME_STATE = 'unread: it has not loaded, and may when scrolled to';
const numberings = new WeakMap<Page, Numbering>();

function getNumbering(page: Page, documentId: string): Numbering {
  let numbering = numberings.get(page);
  if (numbering?.documentId !== documentId) numbering = { documentId, last: 0, byFrame: new Map() };
  numberings.set(page, numbering);
  return numbering;
}

async function readFrameTree(frame: Frame, snapshot: FrameSnapshot, options: SnapshotOptions): Promise<FrameTree> {
  const { deadlines, hiddenText, addresses } = options;
  const tokens = parseMarkup(options.redact(snapshot.markup));
  const placeholders = tokens.filter(isFrame);
  const seconds = frameSeconds(options.readSeconds);
  const frames = placeholders.length > 0 ? await deadlines.attempt(seconds, () => childFrames(frame)) : undefined;
  const children = new Map<number, FrameTree>();
  await Promise.all(
    placeholders.map(async ({ frameId }) => {
      const child = frames?.get(frameId);
      if (!child) return;
      const inner = await askFrame(child, deadlines, seconds, () => callIn(child, 'read', hiddenText, addresses));
      if (!inner) return;
      // A lazy frame holds an empty document until it is scrolled to.
      const isUnloaded = !inner.markup && (inner.loading || inner.url === 'about:blank');
      if (!isUnloaded) children.set(frameId, await readFrameTree(child, inner, options));
    }),
  );
  return { frame, snapshot, tokens, children };
}

/** Replaces each placeholder with its frame's content. A frame's own controls are numbered before its children's. */
function joinFrames(root: FrameTree, numbering: Numbering) {
  const segments: Segment[] = [];
  const controls: Snapshot['controls'] = new Map();
  const frames: Frame[] = [];
  const unreadFrames: string[] = [];
  let withheld = 0;
  let signIn: FrameSnapshot['signIn'];

  function append({ frame, snapshot, tokens, children }: FrameTree): void {
    const numbers = numbering.byFrame.get(snapshot.documentId) ?? [];
    numbering.byFrame.set(snapshot.documentId, numbers);
    frames.push(frame);
    withheld += snapshot.withheld;
    signIn ??= snapshot.signIn;
    function numbered({ id, role, name, state, href }: Control): Control {
      const number = (numbers[id] ??= ++numbering.last);
      controls.set(number, { frame, ref: { document: snapshot.documentId, id }, role, name });
      return { id: number, role, name, state, href };
    }
    for (const token of tokens.map((each) => (typeof each === 'string' || isFrame(each) ? each : numbered(each)))) {
      if (!isFrame(token)) {
        segments.push(token);
        continue;
      }
      const child = children.get(token.frameId);
      const name = truncate(token.name, 100);
      if (!child || child.snapshot.loading) unreadFrames.push(name);
      if (child) {
        segments.push(`(frame${name && ` "${name}"`}${child.snapshot.loading ? ', still loading' : ''})\n`);
        append(child);
        segments.push('\n(end of frame)');
      } else segments.push(numbered({ id: token.frameId, role: 'iframe', name, state: UNREAD_FRAME_STATE, href: '' }));
    }
  }
  append(root);
  return { segments, controls, frames, unreadFrames, withheld, signIn };
}

export async function takeSnapshot(page: Page, options: SnapshotOptions, signal: AbortSignal): Promise<Snapshot> {
  const { hiddenText, addresses, redact } = options;
  const main = page.mainFrame();
  const top = await retryOnNavigation(signal, () => callIn(main, 'read', hiddenText, addresses));
  if (top.wantedSheets.length > 0) await supplySheets(page, top.wantedSheets, options.deadlines);
  const tree = await readFrameTree(main, top, options);
  const { segments, ...joined } = joinFrames(tree, getNumbering(page, top.documentId));
  const markup = segments.map((each) => (typeof each === 'string' ? each : controlMark(each))).join('');
  return { ...top, ...joined, url: redact(top.url), title: redact(top.title), document: new WebPage(segments), markup };
}
