// Makes the control under an action's point its target. So the operator is asked about `button "Delete"` and not about
// two numbers, and a recording still works after the layout has changed.
import type { Frame } from 'playwright';
import { callIn } from '../browser/bridge.ts';
import { elementOfFrame } from '../browser/frames.ts';
import { locate, type PageContext } from '../browser/locate.ts';
import { boxInTab, frameOrigin } from '../browser/sight/places.ts';
import type { Point } from '../contract/target.ts';
import type { Action } from './index.ts';

type Pointed = Action & { at?: Point; path?: Point[] };

/** Finds the innermost numbered element at a point of the tab. A shape counts as a part of its drawing. */
async function controlAt(context: PageContext, [x, y]: Point): Promise<number | undefined> {
  const { controls = new Map<never, never>(), frames = [] } = context.view.observed ?? {};
  const numberAt = async (frame: Frame): Promise<number | undefined> => {
    const origin = await frameOrigin(frame);
    const stack = await callIn(frame, 'stackAt', (x - origin.x) / origin.scale, (y - origin.y) / origin.scale);
    for (const child of frames.filter((each) => each.parentFrame() === frame))
      if ((await elementOfFrame(child)).id === stack[0]) return numberAt(child);
    const listed = [...controls].filter(([, each]) => each.frame === frame && each.role !== 'shape');
    const numbers = new Map(listed.map(([number, { ref }]) => [ref.id, number]));
    return stack.map((id) => numbers.get(id)).find(Boolean);
  };
  return numberAt(context.session.page.mainFrame());
}

async function pin(context: PageContext, action: Pointed, at: Point): Promise<Action> {
  const given = 'target' in action && action.target ? await locate(context, action.target, true) : undefined;
  if (given) await callIn(given.frame, 'aimAt', given.ref, false, at);
  const from = given ? await boxInTab(given) : { x: 0, y: 0, width: Infinity, height: Infinity };
  // A point outside its target is left for the action to refuse.
  if (at[0] < 0 || at[1] < 0 || at[0] > from.width || at[1] > from.height) return action;
  const number = await controlAt(context, [from.x + at[0], from.y + at[1]]);
  const control = context.view.observed?.controls.get(number ?? 0);
  if (!control) return action;
  // A point on a named element is moved only to a control inside it, never to what covers it.
  if (
    given &&
    !(control.frame === given.frame && (await callIn(given.frame, 'encloses', given.ref, control.ref)) === true)
  )
    return action;
  const to = await boxInTab(control);
  const { scale } = await frameOrigin(control.frame);
  const rounded = (value: number): number => Math.round(value * 10) / 10;
  const moved = ([x, y]: Point): Point => [rounded((from.x + x - to.x) / scale), rounded((from.y + y - to.y) / scale)];
  return { ...action, target: number, at: moved(at), ...(action.path && { path: action.path.map(moved) }) } as Action;
}

/** An action whose point cannot be looked up is returned as it is. Running it then gives the reason. */
export async function pinToControl(context: PageContext, action: Pointed): Promise<Action> {
  const { deadlines, limits, dialog } = context.session;
  const { at } = action;
  if (!at || dialog) return action;
  return (await deadlines.attempt(limits.readSeconds, (signal) => pin({ ...context, signal }, action, at))) ?? action;
}
