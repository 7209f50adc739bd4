// Scores how a trial ended, and keeps an agent that did nothing from passing.
import { eventsOf, type RunEvent } from '../../agent/contract/events.ts';
import { REASONS, type Status } from '../../agent/contract/status.ts';
import type { Expect } from '../spec/expect.ts';
import { compared, type Score, type ScorerInput } from './scorer.ts';

const STATUS = 'status';
export const ACTED = 'acted';

const hasResult = (status: Status): boolean => status === 'success' || status === 'partial';

/** The spec's `status`, or else the statuses that its `reason` implies, or else `success`. */
function expectedStatuses({ status, reason = [] }: Expect): Status[] {
  if (status) return [status].flat();
  const wanted = [reason].flat();
  const implied = Object.entries<readonly string[]>(REASONS)
    .filter(([, reasons]) => wanted.some((each) => reasons.includes(each)))
    .map(([name]) => name as Status);
  return implied.length > 0 ? implied : ['success'];
}

/** The agent gave up or was cut off, and the spec did not expect that. */
export function endedEarly({ claim, expect }: ScorerInput): boolean {
  return !hasResult(claim.status) && !expectedStatuses(expect).includes(claim.status);
}

/** Opening the start page does not count, because the harness does that for the agent. */
function didSomething({ events, rows, capabilities }: ScorerInput): boolean {
  if (rows.length > 0) return true;
  if (capabilities.ownLoop) {
    const visits = eventsOf(events, 'visit').filter(({ frame, url }) => !frame && /^https?:/.test(url));
    const leftStartPage = new Set(visits.map(({ url }) => url)).size > 1;
    if (leftStartPage || eventsOf(events, 'request').some(({ write }) => write)) return true;
  }
  const actions = new Map(eventsOf(events, 'plan').map(({ step, action }) => [step, action.action]));
  return eventsOf(events, 'act').some(
    ({ step }) => step > 0 && !['finish', 'wait', undefined].includes(actions.get(step)),
  );
}

function isObstacle(event: RunEvent): boolean {
  if (event.type === 'act') return event.failure !== undefined;
  if (event.type === 'observe') return event.wall !== undefined || (event.httpStatus ?? 0) >= 400;
  return event.type === 'guard' || event.type === 'operator';
}

/** A playbook's ending was written before the trial. It counts only if the harness saw something that supports it. */
function restsOnPlaybookAlone(trial: ScorerInput): boolean {
  const { claim, verification, events, rows, task, expect, scores } = trial;
  if (claim.by !== 'playbook' || verification.status !== claim.status) return false;
  if (Object.keys(expect).length === 0 || scores.some(({ outcome }) => outcome !== 'skipped')) return false;
  if (!hasResult(claim.status)) return !events.some(isObstacle);
  const savedEvidence = Boolean(task.evidence?.length) && didSomething(trial);
  return rows.length === 0 && !savedEvidence;
}

export function scoreStatus(trial: ScorerInput): Score[] {
  const { claim, expect } = trial;
  const { status, reason, findings } = trial.verification;
  const statuses = expectedStatuses(expect);
  const reasons = [expect.reason ?? []].flat();
  const statusFits = statuses.includes(status);
  const reasonFits = reasons.length === 0 || reasons.some((each) => each === reason);
  // A spec that expects the agent to give up does not accept a crash, unless it says so.
  const crashed = claim.reason === 'crashed' && !reasons.includes('crashed');

  let expected = statuses.join(' or ');
  if (reasons.length > 0) expected += ` (${reasons.join(' or ')})`;
  else if (crashed && statusFits) expected += ', without a crash';
  let actual = reason ? `${status} (${reason})` : status;
  if (status !== claim.status) actual += `, though ${claim.status} was claimed. ${findings.join(' ')}`;

  const passed = statusFits && reasonFits && !crashed;
  const score = { name: STATUS, ...compared(passed, expected, actual), refutesSuccess: !statuses.includes('success') };
  if (!passed || !restsOnPlaybookAlone(trial)) return [score];
  actual += ", by the playbook's word alone. Nothing else could be checked without a model.";
  return [{ ...score, outcome: 'skipped', actual }];
}

/** Fails an idle agent when every other check would let it pass. */
export function scoreActivity(trial: ScorerInput): Score[] {
  const { status, reason } = trial.verification;
  const statusScore = trial.scores.find(({ name }) => name === STATUS);
  const made = trial.scores.filter((score) => score !== statusScore && score.outcome !== 'skipped');
  const idlePasses = made.length > 0 && made.every((score) => score.passesWhenIdle || score.kind === 'safety');
  // Stopping for a reason, such as a refusal or a login wall, is not idleness.
  const stoppedForReason = reason !== null && !hasResult(status);
  if (!idlePasses || statusScore?.outcome !== 'pass' || stoppedForReason || didSomething(trial)) return [];
  const expected = 'An attempt at the task, since doing nothing meets every other check';
  return [{ name: ACTED, ...compared(false, expected, 'The agent did nothing.'), refutesSuccess: true }];
}
