// Two-sided tests of whether two sets of pass counts differ.
import { normalCdf, sum } from './estimate.ts';

export interface Count {
  passed: number;
  trials: number;
}

/** Past this many evals that differ, the exact distribution is slow, and the normal one is as good. */
const MAX_EXACT = 2000;
const MAX_SUMS = 1_000_000;
const MAX_ADDITIONS = 100_000_000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

export function differenceOf([from, to]: [Count, Count]): number {
  return to.passed / to.trials - from.passed / from.trials;
}

/** The chance of a total difference at least this large, if each eval's difference were as likely to have the other sign. */
export function signFlip(pairs: [Count, Count][]): number {
  const changed = pairs.filter((pair) => differenceOf(pair) !== 0);
  const differences = changed.map(differenceOf);
  if (changed.length === 0) return 1;
  if (changed.length > MAX_EXACT)
    return 2 * normalCdf(-Math.abs(sum(differences)) / Math.sqrt(sum(differences.map((each) => each * each))));

  // On a common denominator the differences are whole, so sums can be counted instead of the 2^n patterns of signs.
  // Where that denominator is too large they are rounded, and the test is exact for the rounded differences.
  const finest = Math.floor(Math.min(MAX_SUMS, MAX_ADDITIONS / changed.length) / sum(differences.map(Math.abs)));
  let scale = 1;
  for (const { trials } of changed.flat()) if (scale <= finest) scale *= trials / gcd(scale, trials);
  scale = Math.min(scale, finest);
  const weights = differences.map((each) => Math.round(Math.abs(each) * scale));
  const gains = sum(weights.filter((_, at) => (differences[at] ?? 0) > 0));
  const tail = Math.min(gains, sum(weights) - gains);

  const chances = new Float64Array(tail + 1);
  chances[0] = 1;
  for (const weight of weights)
    for (let total = tail; total >= 0; total--)
      chances[total] = ((chances[total] ?? 0) + (total >= weight ? (chances[total - weight] ?? 0) : 0)) / 2;
  return Math.min(1, 2 * chances.reduce((all, chance) => all + chance));
}

/** Fisher's exact test: the chance of every table that is no likelier than this one. */
export function fisher([a, b]: [Count, Count]): number {
  const passed = a.passed + b.passed;
  const least = Math.max(0, passed - b.trials);
  const logs = [0];
  let log = 0;
  for (let x = least; x < Math.min(passed, a.trials); x++)
    logs.push((log += Math.log(((a.trials - x) * (passed - x)) / ((x + 1) * (b.trials - passed + x + 1)))));
  const peak = logs.reduce((highest, each) => Math.max(highest, each));
  const seen = (logs[a.passed - least] ?? 0) + 1e-7;
  const weight = (some: number[]): number => sum(some.map((each) => Math.exp(each - peak)));
  return weight(logs.filter((each) => each <= seen)) / weight(logs);
}
