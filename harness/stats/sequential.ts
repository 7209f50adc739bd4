// The stopping rule: a test of the pass rate that stays valid although it is looked at after every trial.
import type { Outcome } from '../../agent/contract/events.ts';
import type { GateSettings } from '../spec/schema.ts';

/** Where the rule ended an eval, and on which side of the bar. */
export interface Stop {
  trials: number;
  side: 'above' | 'below';
}

/**
 * Whether the likelihood ratio against `bar`, averaged over all higher rates, reaches `needed`. For an agent at or
 * below the bar, the chance that it ever does is at most 1 / `needed` (Ville's inequality). The average is an
 * incomplete beta function, which is summed here as the tail of a binomial distribution.
 */
function provesAbove(bar: number, hits: number, misses: number, needed: number): boolean {
  let term = 1 / (misses + 1);
  let ratio = term;
  for (let k = hits; k > 0 && ratio < needed && term > ratio * Number.EPSILON; k--) {
    term *= (k * (1 - bar)) / ((hits + misses + 2 - k) * bar);
    ratio += term;
  }
  return ratio >= needed;
}

/** A trial that neither passed nor failed counts against both sides, so no result that it might have had is wrong. */
export function settledSide(
  { passed, failed, trials }: { passed: number; failed: number; trials: number },
  { minPassRate = 1, confidence = 1 }: GateSettings,
): Stop['side'] | undefined {
  const needed = 2 / (1 - confidence);
  if (provesAbove(minPassRate, passed, trials - passed, needed)) return 'above';
  return provesAbove(1 - minPassRate, failed, trials - failed, needed) ? 'below' : undefined;
}

/**
 * `cases` holds each case's outcomes in trial order. The rule is applied only when every case has had the same number
 * of trials, because the first cases of a file may be the easy ones.
 */
export function findStop(cases: Outcome[][], gate: GateSettings): Stop | undefined {
  const rounds = cases.reduce((fewest, { length }) => Math.min(fewest, length), cases[0]?.length ?? 0);
  const counts = { passed: 0, failed: 0, trials: 0 };
  for (let round = 0; round < rounds; round++) {
    counts.passed += cases.filter((outcomes) => outcomes[round] === 'pass').length;
    counts.failed += cases.filter((outcomes) => outcomes[round] === 'fail').length;
    counts.trials += cases.length;
    const side = settledSide(counts, gate);
    if (side) return { trials: counts.trials, side };
  }
  return undefined;
}
