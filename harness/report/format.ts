// Formats the sources, times, costs and rates that several reports show, so that they all use the same words.
import { pluralize } from '../../agent/contract/format.ts';
import type { ConditionSummary } from '../stats/conditions.ts';
import type { EvalSummary } from '../stats/summary.ts';
import type { GradedRow, TrialRecord } from '../trial/store/record.ts';
import { percent, scoreText, sum } from '../stats/estimate.ts';
import { groupBy } from '../stats/group.ts';

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`;
}

export function dollars(usd: number | null): string {
  return usd === null ? 'price unknown' : `$${usd.toFixed(usd < 1 ? 4 : 2)}`;
}

/** Follows a cost. Proofrun counts only its own calls to a model, so an external agent's cost is that agent's word. */
export const selfReportedMark = (source: string): string => (source === 'external' ? ' (self-reported)' : '');

/** If some trials were harness errors, the rate is only a lower bound, and is shown as "≥ 20%". */
export function rateText({ passRate, errors }: Pick<EvalSummary, 'passRate' | 'errors'>): string {
  return passRate === null ? '' : `${errors > 0 ? '≥ ' : ''}${percent(passRate)}`;
}

/** A rate that the stopping rule cut short leans away from the bar, so it is marked wherever it is shown. */
export function stoppedMark({ stoppedAt }: EvalSummary): string {
  return stoppedAt === null ? '' : ' (stopped early)';
}

/** Such as "3/4 (75%)": the exposed trials that passed, and the robustness. */
export function conditionText({ trials, errors, exposed, passRate, robustness }: ConditionSummary): string {
  const passes = `${Math.round((passRate ?? 0) * exposed)}/${exposed}`;
  const parts = exposed > 0 ? [robustness === null ? passes : `${passes} (${percent(robustness)})`] : [];
  if (exposed + errors < trials) parts.push(`${trials - errors - exposed} not exposed`);
  if (errors > 0) parts.push(pluralize(errors, 'harness error'));
  return parts.join(', ');
}

export function meanScoreText({ score, errors }: Pick<EvalSummary, 'score' | 'errors'>): string {
  return score === null ? '' : `${errors > 0 ? '≥ ' : ''}${scoreText(score)}`;
}

/** Counts the causes of these evals' failures, commonest first: "3 wrong value, 1 gave up". */
export function causesText(evals: EvalSummary[]): string {
  const entries = evals.flatMap(({ causes }) => Object.entries(causes));
  return groupBy(entries, ([cause]) => cause)
    .map((same) => ({ cause: same[0][0], trials: sum(same.map(([, trials]) => trials)) }))
    .sort((a, b) => b.trials - a.trials)
    .map(({ cause, trials }) => `${trials} ${cause}`)
    .join(', ');
}

/** The cases in which some trial did not pass, worst first. */
export function missedCases({ cases }: EvalSummary): EvalSummary['cases'] {
  return cases
    .filter(({ passed, trials }) => passed < trials)
    .sort((a, b) => a.passed / a.trials - b.passed / b.trials);
}

export function intervalText({ interval: [low, high] }: EvalSummary): string {
  return `${percent(low)} to ${percent(high)}`;
}

export function passedText({ passed, trials, skipped }: EvalSummary): string {
  return `${passed}/${trials - skipped}`;
}

/** Shortens a rising list of numbers: [1, 2, 3, 7] becomes "1–3, 7". */
export function ranges(numbers: number[]): string {
  const runs: { first: number; last: number }[] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.last === number - 1) run.last = number;
    else runs.push({ first: number, last: number });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}–${last}`)).join(', ');
}

/** Returns the rows to show for a trial. With no ground truth, each row is shown as it is, with nothing marked wrong. */
export function gradedRows({ table, rows }: TrialRecord): GradedRow[] {
  return table?.rows ?? rows.map((_, actual) => ({ key: '', kind: 'matched', actual, wrong: [] }));
}
