// Moves the mouse onto an element and clicks it, in any frame.
import { setTimeout as pause } from 'node:timers/promises';
import { callIn } from '../browser/bridge.ts';
import { elementOfFrame } from '../browser/frames.ts';
import { ActionError } from '../browser/deadline.ts';
import type { Aim } from '../browser/in-page/input.ts';
import { unlessRefused, whenUsable, type Found, type PageContext } from '../browser/locate.ts';
import type { Point } from '../contract/target.ts';
import { sendInput } from './input.ts';

const MOVE_TRIES = 3;
const FOLLOW_MS = 30;

/** Scrolls to the element and returns a point on it, in the viewport of the element's own frame. */
async function pointInFrame(context: PageContext, found: Found, mustBeEnabled: boolean, at?: Point): Promise<Aim> {
  const { frame, ref } = found;
  if (frame.parentFrame()) {
    await callIn(frame, 'scrollTo', ref);
    await Promise.all([frame, frame.page().mainFrame()].map((each) => callIn(each, 'quiet', 0, true)));
  }
  const aim = (): Promise<Aim> =>
    whenUsable(context, found, () =>
      at ? callIn(frame, 'aimAt', ref, mustBeEnabled, at) : callIn(frame, 'aim', ref, mustBeEnabled),
    );
  const point = await aim();
  if (!point.moved) return point;
  // Scrolling can move sticky bars and load more content, so the first point may be out of date.
  await callIn(frame, 'quiet', 500, true);
  return aim();
}

/** Converts a point in the element's own frame to a point in the tab's viewport. */
export async function pointInTab(context: PageContext, found: Found, inFrame: Aim): Promise<Aim> {
  let point = inFrame;
  for (let inner = found.frame, outer; (outer = inner.parentFrame()); inner = outer)
    point = unlessRefused(context, found, await callIn(outer, 'aim', await elementOfFrame(inner), false, point));
  return point;
}

/** Aims again if the move itself shifts the element, as when leaving a menu closes it. */
export async function moveTo(context: PageContext, found: Found, mustBeEnabled = false, at?: Point): Promise<Aim> {
  for (let tries = 1; ; tries++) {
    const inFrame = await pointInFrame(context, found, mustBeEnabled, at);
    const point = await pointInTab(context, found, inFrame);
    await found.frame.page().mouse.move(point.x, point.y);
    if (at) return point;
    if ((await callIn(found.frame, 'holds', found.ref, inFrame)) !== false || tries === MOVE_TRIES) return point;
  }
}

/** Where the mouse is to go: an element, a point on an element, or a point in the window. */
export interface Spot<T = Found> {
  target?: T;
  at?: Point;
}

export function nameSpot<T>({ target, at }: Spot<T>, nameTarget: (target: T) => string): string {
  if (target === undefined) return at ? `the point ${at.join()}` : 'nothing';
  return at ? `${nameTarget(target)} at ${at.join()}` : nameTarget(target);
}

export const describeSpot = (spot: Spot): string => nameSpot(spot, ({ description }) => description);

/** A sentence about the text that the mouse has selected, if any. A part of a secret would escape redaction. */
export async function describeSelection({ session }: PageContext, target?: Found): Promise<string> {
  const frame = target?.frame ?? session.page.mainFrame();
  // The click may have begun to load another page.
  const text = (await callIn(frame, 'selectedText').catch(() => '')).trim();
  if (!text) return '';
  return session.task.secrets ? ` ${text.length} characters are selected.` : ` Selected: "${session.quote(text)}".`;
}

export async function checkInWindow({ session }: PageContext, points: { x: number; y: number }[]): Promise<void> {
  const { width, height } = await callIn(session.page.mainFrame(), 'windowBox');
  const outside = points.find(({ x, y }) => x < 0 || y < 0 || x >= width || y >= height);
  if (!outside) return;
  const point = `${Math.round(outside.x)},${Math.round(outside.y)}`;
  throw new ActionError('invalid', `The point ${point} is outside the window, which is ${width}x${height} pixels.`);
}

export async function moveToSpot(context: PageContext, { target, at }: Spot, mustBeEnabled = false): Promise<Aim> {
  if (target) return moveTo(context, target, mustBeEnabled, at);
  if (!at) throw new ActionError('invalid', 'Give a target, or a point in the window as at: [x, y].');
  const [x, y] = at;
  await checkInWindow(context, [{ x, y }]);
  await context.session.page.mouse.move(x, y);
  return { x, y, moved: false };
}

/** Keeps the mouse on a spot. It moves only when the target does, because a move restarts the delay of many tooltips. */
export async function stayOnSpot(context: PageContext, spot: Spot, seconds: number): Promise<void> {
  const { target } = spot;
  const start = performance.now();
  const elapsed = (): number => (performance.now() - start) / 1000;
  let lastBox: string | undefined;
  while (elapsed() < seconds) {
    const held = elapsed();
    try {
      const box = target && JSON.stringify(await callIn(target.frame, 'boxOf', target.ref));
      if (box !== lastBox) await moveToSpot(context, spot);
      lastBox = box;
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      throw new ActionError(error.failure, `Stopped after ${held.toFixed(1)} of ${seconds} s. ${error.message}`);
    }
    await pause(FOLLOW_MS, undefined, { signal: context.signal });
  }
}

interface ClickOptions {
  button?: 'left' | 'right';
  count?: number;
  modifiers?: string[];
}

export async function clickSpot(context: PageContext, spot: Spot, options: ClickOptions = {}): Promise<void> {
  const { button, count = 1, modifiers = [] } = options;
  const { page } = context.session;
  await moveToSpot(context, spot, true);
  await sendInput(context.session, page, async () => {
    try {
      for (const key of modifiers) await page.keyboard.down(key);
      for (let clickCount = 1; clickCount <= count; clickCount++) {
        await page.mouse.down({ button, clickCount });
        await page.mouse.up({ button, clickCount });
      }
    } finally {
      for (const key of modifiers) await page.keyboard.up(key);
    }
  });
}

export const clickOn = (context: PageContext, target: Found): Promise<void> => clickSpot(context, { target });
