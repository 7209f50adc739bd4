// The drag action. The browser turns the mouse's moves into pointer events or HTML drag and drop, as the page asks.
import { setTimeout as pause } from 'node:timers/promises';
import { Type } from '@sinclair/typebox';
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import { askFrame } from '../../browser/frames.ts';
import type { Aim } from '../../browser/in-page/input.ts';
import { unlessRefused, type Found, type PageContext } from '../../browser/locate.ts';
import { hashPixels } from '../../browser/pictures.ts';
import { field } from '../../contract/field.ts';
import { optional } from '../../contract/schema.ts';
import { atField, PointSchema, targetField, type Point } from '../../contract/target.ts';
import { defineAction, type Acted } from '../define.ts';
import {
  checkInWindow,
  describeSelection,
  describeSpot,
  moveTo,
  moveToSpot,
  nameSpot,
  pointInTab,
  type Spot,
} from '../mouse.ts';

/** Pages start a drag only after the mouse has moved a few pixels, and follow it on a timer or at each frame. */
const START_PIXELS = 8;
const STEPS = 10;
const STEP_MS = 25;
/** A list that is still sliding its items aside ignores the mouse, so the mouse stays for this many more steps. */
const STEPS_AT_REST = 10;
const MOST_CORRECTIONS = 3;
const MOST_PATH_POINTS = 100;
/** The mouse moves no further than this at once, so that a page that draws its trail gets the whole line. */
const STRIDE_PIXELS = 4;
const MOST_STRIDES = 40;

type Place = { x: number; y: number };

async function glide({ session, signal }: PageContext, from: Place, end: Place): Promise<void> {
  for (let step = 1; step <= STEPS + STEPS_AT_REST; step++) {
    const share = Math.min(1, step / STEPS);
    const shake = step > STEPS ? step % 2 : 0;
    await session.page.mouse.move(from.x + (end.x - from.x) * share + shake, from.y + (end.y - from.y) * share);
    await pause(STEP_MS, undefined, { signal });
  }
}

async function carry(context: PageContext, from: Place, to: Found): Promise<void> {
  await context.session.page.mouse.move(from.x + START_PIXELS, from.y, { steps: 2 });
  await pause(STEP_MS);
  let last = from;
  let next: Aim | undefined = unlessRefused(context, to, await callIn(to.frame, 'dropPoint', to.ref));
  for (let moves = 0; next && moves <= MOST_CORRECTIONS; moves++) {
    const end = await pointInTab(context, to, next);
    await glide(context, last, end);
    last = end;
    next = await callIn(to.frame, 'dropCorrection');
  }
}

async function whilePressed({ session }: PageContext, move: () => Promise<void>): Promise<void> {
  const { page, task, deadlines, limits } = session;
  // Selected text can be dragged, which could move a secret to an origin where it may not be typed.
  if (task.secrets)
    for (const frame of page.frames())
      await askFrame(frame, deadlines, limits.readSeconds, () => callIn(frame, 'clearSelection'));
  await page.mouse.down();
  try {
    await move();
  } finally {
    await page.mouse.up();
  }
}

async function dragOnto(context: PageContext, spot: Spot, to: Found): Promise<Acted> {
  const { target } = spot;
  if (!target)
    throw new ActionError('invalid', 'Nothing that can be dragged is at that point. Give a target, or use by or path.');
  if (target.frame === to.frame && target.ref.id === to.ref.id)
    throw new ActionError('invalid', `target and to are both ${to.description}.`);
  // An outline takes the mouse only on its line, although things can be dropped inside it.
  if (to.durable.role === 'shape') await callIn(to.frame, 'reveal', to.ref);
  else await moveTo(context, to);
  const from = await moveToSpot(context, spot, true);
  unlessRefused(context, to, await callIn(to.frame, 'beginDrag', to.ref, target.ref));
  await whilePressed(context, () => carry(context, from, to));
  return {
    async confirm() {
      const outcome = await callIn(to.frame, 'dragOutcome');
      const dragged = `Dragged ${target.description} to ${to.description}`;
      if (outcome === 'landed') return { message: `${dragged}.` };
      if (typeof outcome === 'object') {
        const order = context.session.quote(outcome.wrong.join(', '), 400);
        throw new ActionError('target', `${dragged}, but the order is now: ${order}.`);
      }
      const found =
        outcome === 'unmoved' ? 'nothing moved' : 'it cannot be seen to have landed there, though the page has changed';
      throw new ActionError('target', `${dragged}, but ${found}. If it has a handle, make that the target.`);
    },
  };
}

/** Drags through points that are given from where the drag starts. Any change in text or pixels confirms it. */
async function dragThrough(context: PageContext, spot: Spot, offsets: Point[], route: string): Promise<Acted> {
  const { session, view, signal } = context;
  const { target } = spot;
  const from = await moveToSpot(context, spot, true);
  const points = offsets.map(([right, down]) => ({ x: from.x + right, y: from.y + down }));
  await checkInWindow(context, points);
  const appearance = async (): Promise<string> => (await view.read(signal)).markup + (await hashPixels(session));
  const place = async () => target && callIn(target.frame, 'boxOf', target.ref).catch(() => undefined);
  const [before, start] = [await appearance(), await place()];
  await whilePressed(context, async () => {
    let last: Place = from;
    for (const point of points) {
      const strides = Math.ceil(Math.hypot(point.x - last.x, point.y - last.y) / STRIDE_PIXELS);
      await session.page.mouse.move(point.x, point.y, { steps: Math.min(Math.max(strides, 2), MOST_STRIDES) });
      signal.throwIfAborted();
      last = point;
    }
    // A page that follows the mouse on a timer catches up, and one that throws what is let go sees it at rest.
    await pause(STEPS_AT_REST * STEP_MS, undefined, { signal });
    await session.page.mouse.move(last.x, last.y);
  });
  return {
    async confirm() {
      const dragged = `Dragged ${describeSpot(spot)} ${route}`;
      if ((await appearance()) === before)
        throw new ActionError('target', `${dragged}, but nothing changed. If it has a handle, make that the target.`);
      const end = await place();
      const shift =
        start && end && 'x' in start && 'x' in end ? [end.x - start.x, end.y - start.y].map(Math.round) : [];
      const moved = shift.some(Boolean) ? ` It moved by ${shift.join()}.` : '';
      return { message: `${dragged}.${moved}${await describeSelection(context, target)}` };
    },
  };
}

function describeRoute({ by, path = [] }: { by?: Point; path?: Point[] }): string {
  if (by) return `by ${by.join()}`;
  return `${path.length > 1 ? `through ${path.length} points ` : ''}to ${path.at(-1)?.join() ?? 'nowhere'}`;
}

export const drag = defineAction({
  name: 'drag',
  fields: {
    target: optional(targetField({ hint: 'What to drag.', anyElement: true })),
    at: optional(atField),
    to: optional(targetField({ hint: 'What to drop it on, or the item whose place it takes.', anyElement: true })),
    by: optional(field(PointSchema, 'How far to drag: [right, down] in CSS pixels.')),
    path: optional(
      field(
        Type.Array(PointSchema, { minItems: 1, maxItems: MOST_PATH_POINTS }),
        'Points to drag through in straight lines, counted as at is.',
      ),
    ),
  },
  needs: [
    ['target', 'at'],
    ['to', 'by', 'path'],
  ],
  tool: 'Press on target or at, move, and let go. Give one of: to, what to drop it on or the list item whose place it takes, {target:7,to:9}; by, pixels right and down, {target:7,by:[40,0]}; path, points counted like at, to reach a point, draw or select text, {target:7,at:[10,10],path:[[50,10],[50,60]]}.',
  why: 'Drag the element to its place.',
  scrolls: true,
  describe: (action, nameTarget) =>
    `drag ${nameSpot(action, nameTarget)} ${action.to ? `to ${nameTarget(action.to)}` : describeRoute(action)}`,
  run(context, action, { target, to }) {
    const { at, by, path } = action;
    const spot = { target, at };
    if ([to, by, path].filter(Boolean).length !== 1) throw new ActionError('invalid', 'Give one of to, by and path.');
    if (to) return dragOnto(context, spot, to);
    if (by) return dragThrough(context, spot, [by], describeRoute(action));
    if (!at || !path) throw new ActionError('invalid', 'A path needs at, the point where it starts.');
    const offsets = path.map(([x, y]): Point => [x - at[0], y - at[1]]);
    return dragThrough(context, spot, offsets, describeRoute(action));
  },
});
