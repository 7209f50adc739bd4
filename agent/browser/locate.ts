// Resolves a target, numbered or durable, to exactly one element and to the durable form that names it.
import { setTimeout as pause } from 'node:timers/promises';
import type { DurableTarget, Target } from '../contract/target.ts';
import { unescapeStars } from '../documents/patterns.ts';
import { describeControl } from '../documents/render.ts';
import { callIn, wasReplaced } from './bridge.ts';
import { ActionError } from './deadline.ts';
import type { Refusal } from './in-page/input.ts';
import type { RoleAndName } from './in-page/targets.ts';
import { mostAlike, nearestTargets } from './nearest.ts';
import { narrowTo, patternFor, pickMatch, search, type PageContext, type SearchResult } from './search.ts';
import type { Session } from './session.ts';
import type { FrameElement } from './snapshot.ts';

export { pickMatch, search, type PageContext };

export interface Found extends FrameElement {
  durable: DurableTarget;
  /** The element in words, such as `button "Save"`. */
  description: string;
  /** Its role, if the search for it has read that. */
  role?: string;
}

/** An element gets this long to appear or become usable, since settling cannot see updates over a WebSocket. */
const RETRY_MS = 2000;
const LISTED_CONTROLS = 8;

/** Repeats `ask` until `isFinal` accepts its answer. When time runs out, the last answer is returned as it is. */
async function withRetries<T>(
  context: PageContext,
  ask: () => Promise<T>,
  isFinal: (answer: T) => boolean,
): Promise<T> {
  const { session, signal } = context;
  const span = Math.min(RETRY_MS, session.limits.actionSeconds * 250);
  let end = performance.now() + span;
  for (;;) {
    const answer = await ask();
    if (isFinal(answer)) return answer;
    if (await session.dismiss?.(signal)) end = performance.now() + span;
    else if (performance.now() > end) return answer;
    else await pause(200, undefined, { signal });
  }
}

const isRefusal = (answer: unknown): answer is Refusal => !!answer && typeof answer === 'object' && 'refused' in answer;

/** Returns the page's answer about an element. If the answer is a refusal, such as "is disabled", it is thrown. */
export function unlessRefused<T>({ session, signal }: PageContext, found: Found, answer: T | Refusal): T {
  signal.throwIfAborted();
  if (!isRefusal(answer)) return answer;
  const fullStop = answer.why.endsWith('.') ? '' : '.';
  throw new ActionError(answer.refused, `The ${found.description} ${session.quote(answer.why, 400)}${fullStop}`);
}

/** Gives a control that is covered or disabled a moment to become usable. */
export async function whenUsable<T>(context: PageContext, found: Found, ask: () => Promise<T | Refusal>): Promise<T> {
  const answer = await withRetries(context, ask, (each) => !(isRefusal(each) && each.temporary));
  return unlessRefused(context, found, answer);
}

export function describeTarget({ role, name = '', label, testId, css, row, nth }: DurableTarget): string {
  const words = [describeControl({ role: role ?? (name ? '' : 'control'), name: unescapeStars(name) }).trim()];
  if (label !== undefined) words.push(`with the label "${unescapeStars(label)}"`);
  if (testId !== undefined) words.push(`with the test id "${testId}"`);
  if (css !== undefined) words.push(`at "${css}"`);
  if (row !== undefined) words.push(`in the row of "${unescapeStars(row)}"`);
  if (nth !== undefined) words.push(nth === -1 ? '(the last)' : `(match ${nth})`);
  return words.join(' ');
}

function explainMiss(
  session: Session,
  { matches, namedCount, others, wholeRow }: SearchResult,
  target: DurableTarget,
): string {
  const wanted = describeTarget(target);
  const describe = ({ role, name }: RoleAndName): string =>
    describeControl({ role, name: session.guards.redact(name) });
  if (matches.length > 0 && target.nth !== undefined)
    return `There is no ${wanted}: ${matches.length} match, counted from 1.`;
  if (matches.length > 0) {
    const kinds = [...new Set(matches.slice(0, LISTED_CONTROLS).map(describe))].join(', ');
    return `The target ${wanted} is ambiguous: ${matches.length} match (${kinds}). Add row or nth.`;
  }
  if (wholeRow)
    return `There is no ${wanted}: row must match a whole cell. If "${session.quote(wholeRow)}" is meant, write that.`;
  if (namedCount > 0)
    return `There is no ${wanted}. Found ${namedCount} with that name, but in no row that shows "${target.row}".`;
  if (others.length === 0) return `There is no ${wanted}. The page has no controls.`;
  const nearest = [...new Set(mostAlike(target, others).map(describe))];
  const more = nearest.length > LISTED_CONTROLS ? ', and more' : '';
  return `There is no ${wanted}. Found instead: ${nearest.slice(0, LISTED_CONTROLS).join(', ')}${more}.`;
}

async function locateDurable(context: PageContext, target: DurableTarget, anyElement: boolean): Promise<Found> {
  const result = await withRetries(
    context,
    () => search(context, target, anyElement),
    ({ matches }) => (target.nth === undefined ? matches.length > 0 : pickMatch(matches, target) !== undefined),
  );
  const match = pickMatch(result.matches, target);
  if (!match) {
    const miss = { target, nearest: await nearestTargets(context, target, result, anyElement) };
    throw new ActionError('target', explainMiss(context.session, result, target), miss);
  }
  const name = context.session.guards.redact(match.name);
  const description = describeTarget({ ...target, role: match.role, name, label: undefined });
  const durable = result.wholeRow ? { ...target, row: result.wholeRow } : target;
  return { frame: match.frame, ref: match.ref, role: match.role, durable, description };
}

async function locateNumber(context: PageContext, number: number): Promise<Found> {
  const { session, view } = context;
  const control = view.observed?.controls.get(number);
  if (!control || control.frame.page() !== session.page)
    throw new ActionError(
      'target',
      `There is no control #${number} on this page. Use a number from the latest observation.`,
    );
  const { frame, ref } = control;
  const current = await callIn(frame, 'inspect', ref, session.task.hiddenText ?? false).catch((error: unknown) => {
    if (!wasReplaced(error)) throw error;
  });
  if (!current || 'refused' in current)
    throw new ActionError('target', `Control #${number}, ${describeControl(control)}, is no longer on the page.`);
  const byName = { role: current.role, name: patternFor(session, current.name) };
  const durable = await narrowTo(context, control, byName, current.row);
  return { frame, ref, role: current.role, durable, description: describeTarget(durable) };
}

/** With `anyElement`, a durable target may also be a heading, a row or plain text. */
export async function locate(context: PageContext, target: Target, anyElement = false): Promise<Found> {
  const found = await (typeof target === 'number'
    ? locateNumber(context, target)
    : locateDurable(context, target, anyElement));
  context.signal.throwIfAborted();
  return found;
}
