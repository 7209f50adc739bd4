// One agent's reliability profile: how alike its repeats are, how it bears conditions, and whether it knows when it is right.
import { distance } from 'fastest-levenshtein';
import { isGraded } from '../trial/store/record.ts';
import { countPasses, groupByCase } from './cases.ts';
import type { ConditionSummary } from './conditions.ts';
import { mean, meanOfKnown, standardError, sum } from './estimate.ts';
import { groupBy } from './group.ts';
import type { Sample } from './sample.ts';

/** Each figure is from 0 to 1, or null if it cannot be known. Lower is better for `brier` and `calibrationError`. */
export type Reliability = Record<
  'outcome' | 'trajectory' | 'resource' | 'robustness' | 'brier' | 'calibrationError' | 'auroc',
  number | null
>;

/** One eval's baseline trials, and its figures under conditions. */
export interface ProfiledEval {
  baseline: Sample[];
  conditions: ConditionSummary[];
}

/** Every pair of routes is compared, so a case with more different routes than this is judged on its first trials. */
const MAX_ROUTES = 200;
const BINS = 10;

function passRate(samples: Sample[]): number {
  const { passed, trials } = countPasses(samples);
  return passed / trials;
}

function trajectoryConsistency(trials: Sample[]): number | null {
  const all = trials.flatMap(({ outcome, route }) => (outcome === 'pass' && route?.length ? [route] : []));
  if (all.length < 2) return null;
  const routes = groupBy(all, (route) => route).length > MAX_ROUTES ? all.slice(0, MAX_ROUTES) : all;
  // The library measures strings, so each action becomes one character.
  const letters = new Map([...new Set(routes.flat())].map((action, at) => [action, String.fromCharCode(at)]));
  const spelled = routes.map((route) => route.map((action) => letters.get(action)).join(''));
  const distinct = groupBy(spelled, (word) => word);
  let unlike = 0;
  for (const [at, a] of distinct.entries())
    for (const b of distinct.slice(0, at))
      unlike += (a.length * b.length * distance(a[0], b[0])) / Math.max(a[0].length, b[0].length);
  return 1 - unlike / ((routes.length * (routes.length - 1)) / 2);
}

/** The sample standard deviation divided by the mean. A resource that no trial used has none. */
function variation(values: number[]): number | null {
  const error = standardError(values);
  return error === null || sum(values) === 0 ? null : (error * Math.sqrt(values.length)) / mean(values);
}

function resourceConsistency(trials: Sample[]): number | null {
  const resources = (['ms', 'steps', 'usd'] as const).map((name) => trials.flatMap((trial) => trial[name] ?? []));
  const average = meanOfKnown(resources.map(variation));
  return average === null ? null : Math.exp(-average);
}

/** Each condition is capped at 1 before the mean is taken, so that luck under one cannot hide a loss under another. */
function overallRobustness(evals: ProfiledEval[]): number | null {
  const rates = evals
    .flatMap(({ conditions }) => conditions)
    .flatMap(({ name, passRate: under, baselineRate: plain }) =>
      under === null || plain === null ? [] : { name, under, plain },
    );
  const byCondition = groupBy(rates, ({ name }) => name).map((same) => {
    const plain = sum(same.map((each) => each.plain));
    return plain > 0 ? Math.min(1, sum(same.map(({ under }) => under)) / plain) : null;
  });
  return meanOfKnown(byCondition);
}

const confidenceOf = ({ confidence = 0 }: Sample): number => confidence;
const overconfidence = (trial: Sample): number => confidenceOf(trial) - Number(trial.outcome === 'pass');

/** The chance that a pass has a higher confidence than a failure. A tie counts as half. */
function areaUnderCurve(trials: Sample[]): number | null {
  const confidences = (wanted: string): Float64Array =>
    Float64Array.from(trials.filter(({ outcome }) => outcome === wanted).map(confidenceOf)).sort();
  const passes = confidences('pass');
  const failures = confidences('fail');
  if (passes.length === 0 || failures.length === 0) return null;
  let lower = 0;
  let notHigher = 0;
  let wins = 0;
  for (const confidence of passes) {
    while ((failures[lower] ?? Infinity) < confidence) lower++;
    while ((failures[notHigher] ?? Infinity) <= confidence) notHigher++;
    wins += (lower + notHigher) / 2;
  }
  return wins / (passes.length * failures.length);
}

function calibration(trials: Sample[]): Pick<Reliability, 'brier' | 'calibrationError' | 'auroc'> {
  if (trials.length === 0) return { brier: null, calibrationError: null, auroc: null };
  const bins = groupBy(trials, (trial) => Math.min(BINS - 1, Math.floor(confidenceOf(trial) * BINS)));
  return {
    brier: mean(trials.map((trial) => overconfidence(trial) ** 2)),
    calibrationError: sum(bins.map((bin) => Math.abs(sum(bin.map(overconfidence))))) / trials.length,
    auroc: areaUnderCurve(trials),
  };
}

/** Only graded trials count. A case that ran once says nothing about consistency, so it is left out of those figures. */
export function measureReliability(evals: ProfiledEval[]): Reliability {
  const repeated = evals.flatMap(({ baseline }) =>
    groupByCase(baseline.filter(isGraded)).filter(({ length }) => length > 1),
  );
  const confident = evals.flatMap(({ baseline }) =>
    baseline.filter((trial) => isGraded(trial) && trial.confidence !== undefined),
  );
  return {
    outcome: meanOfKnown(repeated.map((trials) => (2 * passRate(trials) - 1) ** 2)),
    trajectory: meanOfKnown(repeated.map(trajectoryConsistency)),
    resource: meanOfKnown(repeated.map(resourceConsistency)),
    robustness: overallRobustness(evals),
    ...calibration(confident),
  };
}
