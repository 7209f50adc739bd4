// Intervals for the difference and the ratio of two pass rates, and for the mean of a few numbers.
import { mean, standardError, type Interval } from './estimate.ts';

export interface Estimate {
  rate: number;
  interval: Interval;
}

/** Newcombe's interval for `to` minus `from`, which is made from the two rates' own intervals. */
export function differenceInterval(from: Estimate, to: Estimate): Interval {
  const difference = to.rate - from.rate;
  return [
    difference - Math.hypot(to.rate - to.interval[0], from.interval[1] - from.rate),
    difference + Math.hypot(to.interval[1] - to.rate, from.rate - from.interval[0]),
  ];
}

/** The same method for a ratio (MOVER-R). The rate of `bottom` must be above 0. */
export function ratioInterval(top: Estimate, bottom: Estimate): Interval {
  const product = top.rate * bottom.rate;
  const term = ({ rate, interval }: Estimate, end: 0 | 1): number => interval[end] * (2 * rate - interval[end]);
  const root = (terms: number): number => product + Math.sqrt(Math.max(0, product ** 2 - terms));
  const low = top.rate === 0 ? 0 : term(top, 0) / root(term(top, 0) * term(bottom, 1));
  return [low, root(term(top, 1) * term(bottom, 0)) / term(bottom, 0)];
}

/** The chance that Student's t lies within ±√freedom × tan(angle). See Abramowitz and Stegun, 26.7.3 and 26.7.4. */
function studentWithin(angle: number, freedom: number): number {
  const isOdd = freedom % 2 === 1;
  let term = isOdd ? Math.cos(angle) : 1;
  let series = 0;
  for (let power = freedom % 2; power <= freedom - 2; power += 2) {
    series += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

/** Student's 95% interval for the mean, or undefined if there are fewer than two values. */
export function studentInterval(values: number[]): Interval | undefined {
  const error = standardError(values);
  if (error === null) return undefined;
  const freedom = values.length - 1;
  let angle = Math.PI / 4;
  for (let step = angle / 2; step > 1e-14; step /= 2) angle += studentWithin(angle, freedom) < 0.95 ? step : -step;
  const half = Math.sqrt(freedom) * Math.tan(angle) * error;
  return [mean(values) - half, mean(values) + half];
}
