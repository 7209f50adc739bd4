// Takes figures, and sets one beside another as a row of the table.
import { Bench } from 'tinybench';

export function figure(unit, ...samples) {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return { value: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2, unit, samples };
}

/**
 * The median time of each contender: a function, or `{ before, run }` where `before` is not timed.
 * They take turns, so that a change in the machine's load falls on all alike.
 */
export async function inTurn(contenders, { rounds, warmups = 1 }) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -warmups; round < rounds; round++) {
    const bench = new Bench({ iterations: 1, time: 0, warmup: false, throws: true });
    for (const [name, each] of Object.entries(contenders))
      bench.add(name, each.run ?? each, { async: true, beforeEach: each.before });
    for (const { name, result } of await bench.run()) if (round >= 0) samples[name].push(result.latency.mean);
  }
  return Object.fromEntries(Object.entries(samples).map(([name, times]) => [name, figure('ms', ...times)]));
}

/** The target is `atMost` times the other figure, or `faster` times faster than it. With neither, the row only informs. */
export function beside(work, ours, name, other, { atMost, faster } = {}) {
  const ratio = faster ? other.value / ours.value : ours.value / other.value;
  const met = faster ? ratio >= faster : atMost && ratio <= atMost;
  return { work, ours, peer: { name, ...other }, ratio, atMost, faster, met };
}

/** A figure whose target is a bound in its own unit. */
export function below(work, ours, under) {
  return { work, ours, under, met: ours.value < under };
}

export function skipped(work, why) {
  return { work, skipped: why };
}
