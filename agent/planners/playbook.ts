// Replays a playbook. It never guesses at a target, and it claims the written ending only if the trial supports it.
import { definitionFor, givenTargets, type Action, type ActionOf } from '../actions/index.ts';
import type { ActOptions, Plan, Planner, Turn } from '../contract/agent.ts';
import type { ActResult, Failure } from '../contract/observation.ts';
import type { Playbook, PlaybookStep, ReplayStep } from '../contract/playbook.ts';
import { describePlace } from '../contract/stale.ts';
import type { Reason, Status } from '../contract/status.ts';
import { staleStep } from './stale.ts';

/** A playbook may end with one of these reasons only if one of the listed failures has happened. */
const CONFIRMED_BY: Partial<Record<Reason, Failure[]>> = {
  guard: ['guard'],
  unreachable: ['unreachable', 'timeout'],
  crashed: ['crashed', 'timeout'],
};
const WALLS: Reason[] = ['login-wall', 'forbidden', 'rate-limited', 'captcha'];
const SIGN_IN = /pass(word|code|phrase)|user ?name|\b(sign|log)[ -]?(in|on)\b/i;

function ending(status: Status, reason: Reason | undefined, summary: string): Plan {
  const why = 'The playbook cannot end as it was written.';
  return { action: { action: 'finish', why, status, ...(reason && { reason }), summary }, by: 'code' };
}

function signsIn(step: PlaybookStep): boolean {
  if (definitionFor(step).entersSecret?.(step)) return true;
  return givenTargets(step).some(
    ({ value }) => typeof value === 'object' && SIGN_IN.test(Object.values(value).join(' ')),
  );
}

const fillsForm = (step?: PlaybookStep): boolean | undefined => step && definitionFor(step).fillsForm?.(step);

function needsOf(step?: PlaybookStep): ActOptions['nextStep'] {
  if (step && definitionFor(step).needsFocus) return 'needsFocus';
  return step && givenTargets(step).length > 0 ? 'hasTarget' : undefined;
}

/** The step without the keys that only a replay reads. */
export function actionOf(step: ReplayStep): Action {
  const { mayFail: _, origin: __, ...action } = step;
  return { ...action, why: step.why || definitionFor(step).why };
}

/** `done` is the number of steps that have run already. */
export function playbookPlanner({ version, steps, dismiss }: Playbook<ReplayStep>, done = 0): Planner {
  /** How many steps have been handed out, which is also the number of the latest. */
  let taken = done;
  /** Every kind of failure that the browser has reported. */
  const failures = new Set<Failure>();
  /** Once replay has had to stop, this ending is offered on every turn, in case the operator rejects it. */
  let earlyEnding: Plan | undefined;

  function staleEnding(summary: string, result?: ActResult): Plan {
    return { ...ending('failed', 'stale-playbook', summary), stale: staleStep(steps[taken - 1], result) };
  }

  /** The latest step's file and line, to go after its number. */
  function place(): string {
    const origin = steps[taken - 1]?.origin;
    return origin ? ` at ${describePlace(origin.place)}` : '';
  }

  function advance(turn: Turn): Plan {
    const step = steps[taken++];
    if (!step) return ending('failed', 'stale-playbook', 'The playbook ran out of steps without a finish that worked.');
    const action = actionOf(step);
    const corrected = action.action === 'finish' ? correctedEnding(action, turn) : undefined;
    const options = { exactMatching: version >= 2, dismiss, mayFail: step.mayFail, nextStep: needsOf(steps[taken]) };
    return corrected ?? { action, by: 'playbook', ...options };
  }

  function looseMatchWarnings({ failure, looseMatches = [] }: ActResult): string[] {
    if (failure) return [];
    return looseMatches.map(
      ({ written, exact }) =>
        `Step ${taken} of the playbook${place()} matched "${written}" only in part, so it could pick the wrong one on another day. Write "${exact}", and set version: 2.`,
    );
  }

  /** Returns an ending if the playbook cannot go on after this result. */
  function endingAfter(result: ActResult, { observation, rowCount }: Turn): Plan | undefined {
    const { failure, message, incomplete, miss } = result;
    const step = steps[taken - 1];
    if (step?.mayFail || failure === 'guard' || failure === 'rejected') return undefined;
    const where = step ? `Step ${taken} (${step.action})` : 'Opening the start page';
    const { wall, url } = observation;
    if (!failure) {
      const stoppedShort = `${where} stopped short with ${rowCount} rows: ${incomplete}`;
      if (incomplete && wall) return unlessPlanned('blocked', wall.reason, stoppedShort);
      // Version 1 goes on with the rows that it has, as it always did.
      return incomplete && miss && version >= 2 ? staleEnding(stoppedShort, result) : undefined;
    }
    // If a step of the sign-in itself fails, the form has changed. The playbook is then stale and not blocked.
    const signInChanged = wall?.reason === 'login-wall' && isSigningIn();
    if (wall && !signInChanged)
      return unlessPlanned('blocked', wall.reason, `${where} met a wall at ${url}: ${wall.evidence}`);

    const summary = `${where} failed: ${message}`;
    if (failure === 'crashed') return unlessPlanned('failed', 'crashed', summary);
    if (!step || failure === 'unreachable' || (failure === 'timeout' && definitionFor(step).opensPage))
      return unlessPlanned('failed', 'unreachable', summary);
    if (failure === 'timeout') return ending('timeout', 'seconds', `${where}${place()} failed: ${message}`);
    return staleEnding(summary, result);
  }

  /** Returns this ending, unless the playbook's next step is a finish with the same reason. */
  function unlessPlanned(status: Status, reason: Reason, summary: string): Plan | undefined {
    const next = steps[taken];
    return next?.action === 'finish' && next.reason === reason ? undefined : ending(status, reason, summary);
  }

  /** Whether the latest step is one of those that fill in a sign-in form and send it. */
  function isSigningIn(): boolean {
    let first = taken - 1;
    let last = first;
    while (fillsForm(steps[first - 1])) first--;
    while (fillsForm(steps[last])) last++;
    return first >= 0 && steps.slice(first, last + 1).some(signsIn);
  }

  /** Returns another ending if what happened in this trial contradicts the written one. */
  function correctedEnding({ status, reason }: ActionOf<'finish'>, { observation, rowCount }: Turn): Plan | undefined {
    const { wall, url } = observation;
    const where = `Step ${taken} (finish)`;
    const walled = wall && ending('blocked', wall.reason, `${where} was reached at a wall at ${url}: ${wall.evidence}`);
    if (status === 'success' || status === 'partial') return rowCount === 0 ? walled : undefined;
    if (!reason) return undefined;
    const stale = (found: string): Plan => staleEnding(`${where} expects ${status} (${reason}), but ${found}.`);
    if (WALLS.includes(reason)) return wall?.reason === reason ? undefined : (walled ?? stale(`${url} shows no wall`));
    const isConfirmed = CONFIRMED_BY[reason]?.some((failure) => failures.has(failure)) ?? true;
    return isConfirmed ? undefined : stale('no step failed in that way');
  }

  return {
    next(turn) {
      const { result } = turn;
      if (result?.failure) failures.add(result.failure);
      if (result?.held) failures.add('guard');
      const warnings = result && looseMatchWarnings(result);
      earlyEnding ??= result && endingAfter(result, turn);
      return Promise.resolve({ ...(earlyEnding ?? advance(turn)), warnings });
    },
  };
}
