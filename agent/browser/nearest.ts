// Finds the controls that are most like a target that missed, as targets that a playbook could hold in its place.
import { distance } from 'fastest-levenshtein';
import type { DurableTarget } from '../contract/target.ts';
import { callIn } from './bridge.ts';
import type { RoleAndName } from './in-page/targets.ts';
import { narrowTo, patternFor, pickMatch, search, type PageContext, type SearchResult } from './search.ts';
import type { Session } from './session.ts';

const MOST_NEAREST = 3;
const MOST_GUESSES = 8;
const FIELD = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch)$/;

/** From 0 for the same text to 1. A text that holds the other counts as half as far, as "Save order" is from "Save". */
export function textDifference(wanted: string, found: string): number {
  const [a = '', b = ''] = [wanted, found].map((text) => text.slice(0, 100).toLowerCase());
  const share = distance(a, b) / Math.max(a.length, b.length, 1);
  return a && b && (a.includes(b) || b.includes(a)) ? share / 2 : share;
}

/** Sorts controls by how like the target they are. The name counts from 0 to 1, and another role adds 0.4. */
export function mostAlike(target: DurableTarget, controls: RoleAndName[]): RoleAndName[] {
  const wanted = target.name ?? target.label ?? target.testId ?? target.css ?? '';
  const hasRole = (role: string): boolean => (target.label && !target.role ? FIELD.test(role) : role === target.role);
  const difference = ({ role, name }: RoleAndName): number => textDifference(wanted, name) + (hasRole(role) ? 0 : 0.4);
  return controls.toSorted((a, b) => difference(a) - difference(b));
}

/** Each guess changes only the part of the target that failed. */
function guesses(session: Session, target: DurableTarget, result: SearchResult): DurableTarget[] {
  const { row, nth } = target;
  if (result.matches.length > 0) return [target];
  if (result.wholeRow) return [{ ...target, row: result.wholeRow }];
  if (result.namedCount > 0) {
    const cells = result.otherRows.toSorted((a, b) => textDifference(row ?? '', a) - textDifference(row ?? '', b));
    return cells.map((cell) => ({ ...target, row: patternFor(session, cell) }));
  }
  const kept = { ...(row !== undefined && { row }), ...(nth !== undefined && { nth }) };
  return mostAlike(target, result.others).map(({ role, name }) => ({ role, name: patternFor(session, name), ...kept }));
}

/** Tries a guess on the page, and yields a target for each element that it finds. */
async function* confirm(context: PageContext, guess: DurableTarget, anyElement: boolean) {
  const { matches } = await search(context, guess, anyElement, true);
  const only = pickMatch(matches, guess);
  if (only) {
    yield { match: only, target: guess };
    return;
  }
  const { nth: _, ...all } = guess;
  for (const [index, match] of matches.entries()) {
    const control = await callIn(match.frame, 'inspect', match.ref, context.session.task.hiddenText ?? false);
    const target = 'refused' in control ? { ...all, nth: index + 1 } : await narrowTo(context, match, all, control.row);
    yield { match, target };
  }
}

/** On a very large page it returns what it has found when its time is up, so that the miss is still reported as one. */
export async function nearestTargets(
  context: PageContext,
  missed: DurableTarget,
  result: SearchResult,
  anyElement: boolean,
): Promise<DurableTarget[]> {
  const { session } = context;
  const distinct = new Map(guesses(session, missed, result).map((guess) => [JSON.stringify(guess), guess]));
  const nearest = new Map<string, DurableTarget>();
  await session.deadlines.attempt(session.limits.actionSeconds / 4, async (signal) => {
    for (const guess of [...distinct.values()].slice(0, MOST_GUESSES))
      for await (const { match, target } of confirm({ ...context, signal }, guess, anyElement)) {
        const element = JSON.stringify(match.ref);
        if (!nearest.has(element)) nearest.set(element, target);
        if (nearest.size === MOST_NEAREST) return;
      }
  });
  return [...nearest.values()];
}
