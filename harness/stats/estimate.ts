// Estimates from counts of passes, and summaries of lists of numbers.

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** C(c,k) / C(n,k) for k = 1 to n, as a running product, which cannot overflow. */
export function passHatK(passed: number, trials: number): number[] {
  let chance = 1;
  return Array.from({ length: trials }, (_, k) => (chance *= Math.max(0, passed - k) / (trials - k)));
}

/** 1 - C(n-c,k) / C(n,k) for k = 1 to n. */
export function passAtK(passed: number, trials: number): number[] {
  return passHatK(trials - passed, trials).map((allMiss) => 1 - allMiss);
}

/** The standard normal distribution function, by its Taylor series. */
export function normalCdf(z: number): number {
  if (Math.abs(z) > 8) return z > 0 ? 1 : 0;
  let total = 0;
  for (let term = z, odd = 3; total + term !== total; term *= (z * z) / odd, odd += 2) total += term;
  return 0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

/** The z of a two-sided interval: 1.96 for 0.95. */
export function zOf(confidence: number): number {
  let z = 4;
  for (let step = 2; step > 1e-13; step /= 2) z += normalCdf(z) < (1 + confidence) / 2 ? step : -step;
  return z;
}

const Z_95 = zOf(0.95);

export type Interval = [low: number, high: number];

export function wilson(passed: number, trials: number, z = Z_95): Interval {
  if (trials === 0) return [0, 1];
  const centre = (passed + (z * z) / 2) / (trials + z * z);
  const half = (z * Math.sqrt((passed * (trials - passed)) / trials + (z * z) / 4)) / (trials + z * z);
  return [passed === 0 ? 0 : centre - half, passed === trials ? 1 : centre + half];
}

/** Of the mean, from the sample standard deviation. One value has none. */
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
export function spreadOf(values: readonly number[]): Spread | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const quantile = (share: number): number => {
    const at = share * (sorted.length - 1);
    const below = sorted[Math.floor(at)] ?? 0;
    return below + ((sorted[Math.ceil(at)] ?? 0) - below) * (at % 1);
  };
  return { median: quantile(0.5), p95: quantile(0.95) };
}
