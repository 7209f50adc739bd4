// Two-sided tests of whether two sets of pass counts differ.
import { normalCdf, sum } from './estimate.ts';

export interface Count {
  passed: number;
  trials: number;
}

/** If more evals than this differ, the exact test is slow, and the normal approximation is as good. */
const MAX_EXACT = 2000;
/** The same holds for the stratified test if the total of passes can take more values than this. */
const MAX_TOTALS = 5000;
const MAX_SUMS = 1_000_000;
const MAX_ADDITIONS = 100_000_000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

export function rateDifference([from, to]: [Count, Count]): number {
  return to.passed / to.trials - from.passed / from.trials;
}

/**
 * Returns the p-value of a sign-flip test. The test gives each eval's difference a random sign, and asks how often
 * the total is at least as far from zero as the real total.
 */
export function signFlip(pairs: [Count, Count][]): number {
  const changed = pairs.filter((pair) => rateDifference(pair) !== 0);
  const differences = changed.map(rateDifference);
  if (changed.length === 0) return 1;
  if (changed.length > MAX_EXACT)
    return 2 * normalCdf(-Math.abs(sum(differences)) / Math.sqrt(sum(differences.map((each) => each * each))));

  // Scaling the differences to whole numbers lets us count their possible sums, instead of trying all 2^n signs.
  // If the common denominator is too large, the differences are rounded, and the test is exact for the rounded ones.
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

/** The chance of each number of passes that `to` could have had, from `least` up, if both sides were alike. */
function hypergeometric([from, to]: [Count, Count]): { least: number; chances: number[] } {
  const passed = from.passed + to.passed;
  const least = Math.max(0, passed - from.trials);
  const logs = [0];
  let log = 0;
  for (let x = least; x < Math.min(passed, to.trials); x++) {
    log += Math.log(((to.trials - x) * (passed - x)) / ((x + 1) * (from.trials - passed + x + 1)));
    logs.push(log);
  }
  const peak = logs.reduce((highest, each) => Math.max(highest, each));
  const weights = logs.map((each) => Math.exp(each - peak));
  const total = sum(weights);
  return { least, chances: weights.map((weight) => weight / total) };
}

function convolve(a: number[], b: number[]): number[] {
  const chances = Array.from({ length: a.length + b.length - 1 }, () => 0);
  a.forEach((first, i) => b.forEach((second, j) => (chances[i + j] = (chances[i + j] ?? 0) + first * second)));
  return chances;
}

function moments([from, to]: [Count, Count]): { excess: number; variance: number } {
  const trials = from.trials + to.trials;
  const rate = (from.passed + to.passed) / trials;
  const variance = (from.trials * to.trials * rate * (1 - rate)) / (trials - 1);
  return { excess: to.passed - to.trials * rate, variance };
}

/**
 * The exact Cochran-Mantel-Haenszel test: the chance of every total of passes that is no likelier than the real one,
 * if trials were dealt to the two sides at random within each pair. For one pair, it is Fisher's exact test.
 */
export function stratifiedExact(pairs: [Count, Count][]): { pValue: number; excess: number } {
  const excess = sum(pairs.map((pair) => moments(pair).excess));
  const tables = pairs.map(hypergeometric);
  const varying = tables.map(({ chances }) => chances).filter(({ length }) => length > 1);
  if (varying.length > 1 && sum(varying.map(({ length }) => length - 1)) > MAX_TOTALS) {
    const deviation = Math.sqrt(sum(pairs.map((pair) => moments(pair).variance)));
    return { pValue: Math.min(1, 2 * normalCdf((0.5 - Math.abs(excess)) / deviation)), excess };
  }
  const chances = varying.reduce(convolve, [1]);
  const seen = chances[sum(pairs.map(([, to]) => to.passed)) - sum(tables.map(({ least }) => least))] ?? 0;
  return { pValue: sum(chances.filter((chance) => chance <= seen * (1 + 1e-7))) / sum(chances), excess };
}

export function fisher(pair: [Count, Count]): number {
  return stratifiedExact([pair]).pValue;
}
