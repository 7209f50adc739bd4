// Compares an eval's trials under each condition with its baseline, and gates on that.
import { pluralize } from '../../agent/contract/format.ts';
import type { GateSettings } from '../spec/schema.ts';
import { isGraded } from '../trial/store/record.ts';
import { countPasses, designEffect, groupByCase } from './cases.ts';
import { percent, sum, wilson, zScore, type Interval } from './estimate.ts';
import { ROUNDING, type Decision } from './gate.ts';
import { groupBy } from './group.ts';
import { ratioInterval, type Estimate } from './intervals.ts';
import type { Sample } from './sample.ts';

export interface ConditionSummary {
  name: string;
  /** These three count every trial that was not skipped, whether or not it was exposed. */
  trials: number;
  passed: number;
  errors: number;
  /** The graded trials in which the condition took effect. Only they count towards the figures below. */
  exposed: number;
  passRate: number | null;
  /** The baseline's pass rate in the cases that were exposed. */
  baselineRate: number | null;
  /** `passRate` divided by `baselineRate`. It is null if no trial was exposed, or if the baseline never passed. */
  robustness: number | null;
  /** The 95% interval of `robustness`. */
  interval: Interval | null;
}

/** A file from another tool may not say whether a trial was exposed. It is then taken to have been. */
const isExposed = (sample: Sample): boolean => isGraded(sample) && sample.exposed !== false;

function estimateRate(graded: Sample[], z?: number): Estimate | undefined {
  if (graded.length === 0) return undefined;
  const { passed, trials } = countPasses(graded);
  const effect = designEffect(groupByCase(graded).map(countPasses));
  return { rate: passed / trials, interval: wilson(passed / effect, trials / effect, z) };
}

/** The baseline's graded trials of the exposed cases. Hard cases that the condition never touched would hide a loss. */
function comparableBaseline(baseline: Sample[], exposed: Sample[]): Sample[] {
  const cases = new Set(exposed.map((sample) => sample.case));
  return baseline.filter((sample) => isGraded(sample) && cases.has(sample.case));
}

/** `samples` are the trials under conditions. The intervals are at 95% unless `confidence` is given. */
export function summariseConditions(samples: Sample[], baseline: Sample[], confidence?: number): ConditionSummary[] {
  const attempted = samples.filter(({ outcome }) => outcome !== 'skipped');
  if (attempted.length === 0) return [];
  const z = confidence && zScore(confidence);
  return groupBy(attempted, ({ condition }) => condition).map((same) => {
    const exposed = same.filter(isExposed);
    const under = estimateRate(exposed, z);
    const plain = estimateRate(comparableBaseline(baseline, exposed), z);
    const isKnown = under !== undefined && plain !== undefined && plain.rate > 0;
    return {
      name: same[0].condition ?? '',
      ...countPasses(same),
      errors: same.filter(({ outcome }) => outcome === 'error').length,
      exposed: exposed.length,
      passRate: under?.rate ?? null,
      baselineRate: plain?.rate ?? null,
      robustness: isKnown ? under.rate / plain.rate : null,
      interval: isKnown ? ratioInterval(under, plain) : null,
    };
  });
}

export function conditionErrors(conditions: ConditionSummary[]): number {
  return sum(conditions.map(({ errors }) => errors));
}

function applyBar({ name, exposed, robustness, interval }: ConditionSummary, bar: number, confidence = 0): Decision {
  if (exposed === 0) return { verdict: 'inconclusive', why: `no trial was exposed to ${name}` };
  if (robustness === null || interval === null)
    return { verdict: 'inconclusive', why: `robustness under ${name} needs a baseline that passes` };
  const [low, high] = confidence ? interval : [robustness, robustness];
  const figure = confidence
    ? `the ${percent(confidence)} interval of robustness under ${name}, ${percent(low)} to ${percent(high)},`
    : `a robustness of ${percent(robustness)} under ${name}`;
  if (high < bar - ROUNDING) return { verdict: 'fail', why: `${figure} is below the bar of ${percent(bar)}` };
  if (low < bar - ROUNDING) return { verdict: 'inconclusive', why: `${figure} spans the bar of ${percent(bar)}` };
  return { verdict: 'pass', why: `${figure} meets the bar of ${percent(bar)}` };
}

/** Each condition is gated on its own. A gate with no bar at all needs every trial to pass, under conditions too. */
export function gateConditions(samples: Sample[], baseline: Sample[], gate: GateSettings): Decision[] {
  const { minPassRate, minScore, minRobustness, confidence } = gate;
  const conditions = summariseConditions(samples, baseline, confidence);
  if (minRobustness !== undefined && conditions.length === 0)
    return [{ verdict: 'inconclusive', why: 'minRobustness is set, and no trial ran under a condition' }];
  return conditions.flatMap((each): Decision | [] => {
    const { name, trials, passed, errors } = each;
    const failed = trials - passed - errors;
    if (failed > 0 && (minPassRate ?? minScore ?? minRobustness) === undefined)
      return { verdict: 'fail', why: `${failed} of ${pluralize(trials, 'trial')} failed under ${name}` };
    if (errors > 0) return { verdict: 'inconclusive', why: `${pluralize(errors, 'harness error')} under ${name}` };
    return minRobustness === undefined ? [] : applyBar(each, minRobustness, confidence);
  });
}
