// Finds the frame behind each frame element, and keeps a frame that does not answer from holding up the rest.
import type { Frame } from 'playwright';
import { refsOf } from './bridge.ts';
import type { Deadlines } from './deadline.ts';
import type { Ref } from './in-page/registry.ts';

const elements = new WeakMap<Frame, Ref>();
/** The frames that have not answered an earlier call yet. */
const unresponsive = new WeakSet<Frame>();

/** Returns the element, in the parent frame, that holds this frame. */
export async function elementOfFrame(frame: Frame): Promise<Ref> {
  let ref = elements.get(frame);
  if (!ref) {
    const handle = await frame.frameElement();
    ref = (await refsOf(frame.parentFrame() ?? frame, handle))[0]!;
    elements.set(frame, ref);
    handle.dispose().catch(() => {});
  }
  return ref;
}

/** Returns a frame's child frames, keyed by the ids of their elements. */
export async function childFrames(parent: Frame): Promise<Map<number, Frame>> {
  const found = await Promise.allSettled(
    parent.childFrames().map(async (child) => [(await elementOfFrame(child)).id, child] as const),
  );
  return new Map(found.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : [])));
}

/** Returns undefined if the frame has not loaded, fails, is late or has not answered an earlier call. */
export async function askFrame<T>(
  frame: Frame,
  deadlines: Deadlines,
  seconds: number,
  work: () => Promise<T>,
): Promise<T | undefined> {
  if (frame.url() === '' || frame.url().startsWith('chrome-error:') || unresponsive.has(frame)) return undefined;
  let answered = false;
  const call = work().finally(() => {
    answered = true;
    unresponsive.delete(frame);
  });
  call.catch(() => {});
  const answer = await deadlines.attempt(seconds, () => call);
  if (!answered) unresponsive.add(frame);
  return answer;
}

/** How long one child frame may take to answer, out of the time for reading the whole page. */
export const frameSeconds = (readSeconds: number): number => Math.min(5, readSeconds / 3);
