// Splits an eval's trials by case. Trials of one case tend to end alike, so they say less than as many cases would.
import { mean, sum } from './estimate.ts';
import { groupBy } from './group.ts';
import type { Sample } from './sample.ts';
import type { Count } from './significance.ts';

export interface CaseCount extends Count {
  id: string;
}

/** An eval without `cases` is one case. Skipped trials are left out. */
export function groupByCase(samples: Sample[]): [Sample, ...Sample[]][] {
  const attempted = samples.filter(({ outcome }) => outcome !== 'skipped');
  return groupBy(attempted, (sample) => sample.case ?? null);
}

export function countPasses(samples: Sample[]): Count {
  return { passed: samples.filter(({ outcome }) => outcome === 'pass').length, trials: samples.length };
}

/** Averages curves such as pass^k, as far as the shortest one goes. */
export function meanCurve(curves: number[][]): number[] {
  const length = curves.reduce((fewest, curve) => Math.min(fewest, curve.length), curves[0]?.length ?? 0);
  return Array.from({ length }, (_, k) => mean(curves.map((curve) => curve[k] ?? 0)));
}

/**
 * Returns how many trials are worth one independent trial: the variance between cases over the binomial variance.
 * Two cases that always pass and two that always fail are added, as in the Agresti-Coull interval. Without them, a few
 * cases that all pass would show no variance, and their repeats would count as new evidence.
 */
export function designEffect(cases: Count[]): number {
  const size = mean(cases.map(({ trials }) => trials));
  if (cases.length < 2 || size === 1) return 1;
  const all = [...cases, ...[0, 0, size, size].map((passed) => ({ passed, trials: size }))];
  const total = sum(all.map(({ trials }) => trials));
  const rate = sum(all.map(({ passed }) => passed)) / total;
  const between = sum(all.map(({ passed, trials }) => (passed - rate * trials) ** 2));
  return Math.max(1, between / (total * rate * (1 - rate)));
}
