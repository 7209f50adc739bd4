// Estimates pass rates from counts, and summarises lists of numbers.

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function meanOfKnown(values: readonly (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number');
  return known.length > 0 ? mean(known) : null;
}

/** Returns the chance that k trials all pass, for each k from 1 to `trials`. A running product avoids huge binomials. */
export function passHatK(passed: number, trials: number): number[] {
  let chance = 1;
  return Array.from({ length: trials }, (_, k) => (chance *= Math.max(0, passed - k) / (trials - k)));
}

/** Returns the chance that at least one of k trials passes, for each k from 1 to `trials`. */
export function passAtK(passed: number, trials: number): number[] {
  return passHatK(trials - passed, trials).map((allMiss) => 1 - allMiss);
}

/** Computes the standard normal distribution function by its Taylor series. */
export function normalCdf(z: number): number {
  if (Math.abs(z) > 8) return z > 0 ? 1 : 0;
  let total = 0;
  let term = z;
  for (let odd = 3; total + term !== total; odd += 2) {
    total += term;
    term *= (z * z) / odd;
  }
  return 0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

/** Finds the z of a two-sided interval by bisection. For example, a confidence of 0.95 gives 1.96. */
export function zScore(confidence: number): number {
  let z = 4;
  for (let step = 2; step > 1e-13; step /= 2) z += normalCdf(z) < (1 + confidence) / 2 ? step : -step;
  return z;
}

const Z_95 = zScore(0.95);

export type Interval = [low: number, high: number];

/** Returns the Wilson score interval of a pass rate, which stays sensible for few trials and for rates near 0 or 1. */
export function wilson(passed: number, trials: number, z = Z_95): Interval {
  if (trials === 0) return [0, 1];
  const centre = (passed + (z * z) / 2) / (trials + z * z);
  const half = (z * Math.sqrt((passed * (trials - passed)) / trials + (z * z) / 4)) / (trials + z * z);
  return [passed === 0 ? 0 : centre - half, passed === trials ? 1 : centre + half];
}

/** Returns the standard error of the mean, or null if there are fewer than two values. */
export function standardError(values: readonly number[]): number | null {
  if (values.length < 2) return null;
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length);
}

export interface Spread {
  median: number;
  p95: number;
}

/** Quantiles are interpolated between neighbours, as R and NumPy do by default. */
export function medianAndP95(values: readonly number[]): Spread | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const quantile = (share: number): number => {
    const at = share * (sorted.length - 1);
    const below = sorted[Math.floor(at)] ?? 0;
    return below + ((sorted[Math.ceil(at)] ?? 0) - below) * (at % 1);
  };
  return { median: quantile(0.5), p95: quantile(0.95) };
}

/** It never rounds up to 1000 or down to 0, which would hide a trial. */
const thousandths = (share: number): number =>
  share > 0 && share < 1 ? Math.min(999, Math.max(1, Math.round(share * 1000))) : Math.round(share * 1000);

export function percent(share: number): string {
  return `${thousandths(share) / 10}%`;
}

export function scoreText(score: number): string {
  return String(thousandths(score) / 1000);
}
