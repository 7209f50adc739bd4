// Finds the frame behind each frame element, and keeps a frame that does not answer from holding up the rest.
import type { Frame } from 'playwright';
import { callIn } from './bridge.ts';
import type { Deadlines } from './deadline.ts';
import type { Ref } from './page/registry.ts';

const elements = new WeakMap<Frame, Ref>();
const silent = new WeakSet<Frame>();

/** Which element of its parent a frame is. */
export async function elementOfFrame(frame: Frame): Promise<Ref> {
  let ref = elements.get(frame);
  if (!ref) {
    const handle = await frame.frameElement();
    ref = await callIn(frame.parentFrame() ?? frame, 'idOf', handle as unknown as Element);
    elements.set(frame, ref);
    handle.dispose().catch(() => {});
  }
  return ref;
}

/** A frame's children by the id of their elements. */
export async function childFrames(parent: Frame): Promise<Map<number, Frame>> {
  const found = await Promise.allSettled(
    parent.childFrames().map(async (child) => [(await elementOfFrame(child)).id, child] as const),
  );
  return new Map(found.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : [])));
}

/** Undefined from a frame that has not loaded, fails, is late, or still owes an earlier answer. */
export async function askFrame<T>(
  frame: Frame,
  deadlines: Deadlines,
  seconds: number,
  work: () => Promise<T>,
): Promise<T | undefined> {
  if (frame.url() === '' || frame.url().startsWith('chrome-error:') || silent.has(frame)) return undefined;
  let answered = false;
  const asking = work().finally(() => {
    answered = true;
    silent.delete(frame);
  });
  asking.catch(() => {});
  const answer = await deadlines.attempt(seconds, () => asking);
  if (!answered) silent.add(frame);
  return answer;
}

export const frameSeconds = (readSeconds: number): number => Math.min(5, readSeconds / 3);
