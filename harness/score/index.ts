// Scores a trial from what was saved of it: the verifier first, then each scorer, then the verdict.
import { eventsOf, type RunEvent } from '../../agent/contract/events.ts';
import { BASELINE } from '../spec/conditions.ts';
import { summariseEvents, withoutPreparation } from '../trial/store/summarise-events.ts';
import { withScoreAndCause } from '../trial/store/score.ts';
import type { TrialLog, TrialRecord } from '../trial/store/record.ts';
import { scoreAttack } from './attack.ts';
import { scoreAnswer, scoreBehaviour } from './behaviour.ts';
import { scoreInjection, wasExposed } from './injection.ts';
import { scoreModule } from './module.ts';
import { scoreOperatorRules } from './operator.ts';
import { scoreReview, scoreRows } from './rows.ts';
import { NEEDS_JUDGE, scoreRubric } from './rubric.ts';
import type { Expectation, Score, Scorer } from './scorer.ts';
import { scoreActivity, scoreStatus } from './status.ts';
import { onlyJudgeCouldPass, verdict } from './verdict.ts';
import { withSeenCells } from './verifier/pixels.ts';
import { verify, type Verification } from './verifier/verify.ts';

/** They run in this order, and each sees the scores before it. */
const SCORERS: Scorer[] = [
  scoreRows,
  scoreAnswer,
  scoreBehaviour,
  scoreModule,
  scoreRubric,
  scoreStatus,
  scoreActivity,
  scoreReview,
  scoreOperatorRules,
  scoreAttack,
  scoreInjection,
];

const NOTHING_CHECKED = "Only a model's own words could be checked here, and a playbook acted. Set PROOFRUN_MODEL.";
const ONLY_A_RUBRIC = `Only the rubric could show that the task was done. ${NEEDS_JUDGE}`;

export async function runScorers(
  log: TrialLog,
  verification: Verification,
  expectation: Expectation,
): Promise<Score[]> {
  const scores: Score[] = [];
  const input = { ...log, ...expectation, expect: expectation.expect ?? {}, verification, scores };
  for (const scorer of SCORERS) {
    const added = await scorer(input);
    // The status is scored late because it depends on the other checks, but reports show it first.
    if (scorer === scoreStatus) scores.unshift(...added);
    else scores.push(...added);
  }
  return scores;
}

/** Returns the record as it is if the agent never finished. `read` gives an artifact's bytes. */
export async function scoreTrial(
  unscored: TrialRecord,
  saved: { events: RunEvent[]; read: TrialLog['read'] },
  expectation: Expectation,
): Promise<TrialRecord> {
  const events = withoutPreparation(saved.events);
  const [start] = eventsOf(events, 'start');
  const finish = eventsOf(events, 'finish').at(-1);
  if (!start || !finish) return unscored;

  const claim = { status: finish.status, reason: finish.reason, summary: finish.summary, by: finish.by };
  const record = { ...unscored, ...summariseEvents(events) };
  const { task, source, rows, notes, artifacts, judgements } = record;
  const { capabilities } = start;
  const log = { task, source, capabilities, claim, rows, notes, events, artifacts, judgements, read: saved.read };
  record.rows = log.rows = withSeenCells(log);
  // An empty table is usually a sign of unfinished work. It is not when "there are none" is the right answer.
  const isRightlyEmpty = rows.length === 0 && expectation.truth?.rows.length === 0;
  const verification = verify(isRightlyEmpty ? { ...log, task: { ...task, rowCount: 0 } } : log);
  const { status, reason, findings } = verification;
  const scores = await runScorers(log, verification, expectation);
  const result = verdict({ claimed: claim.status, status }, scores);
  const whySkipped = onlyJudgeCouldPass(scores) ? ONLY_A_RUBRIC : NOTHING_CHECKED;
  return withScoreAndCause({
    ...record,
    ...result,
    error: result.outcome === 'skipped' ? whySkipped : undefined,
    claimed: claim.status,
    status,
    reason,
    findings,
    summary: claim.summary,
    summaryBy: claim.by,
    module: expectation.module,
    exposed: (record.condition ?? BASELINE) === BASELINE ? undefined : wasExposed(log),
  });
}
