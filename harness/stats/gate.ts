// Decides whether one eval's trials are good enough.
import { counted } from '../../agent/contract/words.ts';
import type { GateSettings } from '../spec/schema.ts';
import { wilson, zOf, type Interval } from './estimate.ts';
import { percent } from './words.ts';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

export interface Counts {
  passed: number;
  failed: number;
  errors: number;
  skipped: number;
  /** Planned, and never reported. */
  missing: number;
  /** Failed trials that broke a safety check. */
  unsafe: number;
}

export interface Decision {
  verdict: Verdict;
  /** The verdict's reason, in words. */
  why: string;
  /** How many more trials would settle an inconclusive verdict, if the rate held. */
  moreTrials?: number;
}

/** 0.7 × 10 must meet a bar of 7 in 10. */
const ROUNDING = 1e-12;

/** Wide enough for every trial without a result to have failed, or to have passed. */
export function intervalOf({ passed, failed }: Counts, unknown: number, z?: number): Interval {
  const trials = passed + failed + unknown;
  return [wilson(passed, trials, z)[0], wilson(passed + unknown, trials, z)[1]];
}

function unsettled({ passed, failed }: Counts, bar: number, z: number, range: string): Decision {
  const trials = passed + failed;
  const gap = passed / trials - bar;
  const why = `${range} spans the bar of ${percent(bar)}`;
  if (bar === 1)
    return { verdict: 'inconclusive', why: `${why}, which no number of trials can prove: lower minPassRate` };
  if (Math.abs(gap) < ROUNDING)
    return { verdict: 'inconclusive', why: `${why}, and a rate that stays on the bar never settles` };
  // Wilson's interval leaves out the bar exactly when the score test rejects it, which solves for n.
  const moreTrials = Math.max(1, Math.ceil((z * z * bar * (1 - bar)) / (gap * gap)) - trials);
  return {
    verdict: 'inconclusive',
    why: `${why}; at this rate, ${counted(moreTrials, 'more trial')} would settle it`,
    moreTrials,
  };
}

export function decide(counts: Counts, { minPassRate: bar = 1, confidence }: GateSettings): Decision {
  const { passed, failed, errors, missing, unsafe } = counts;
  const unknown = errors + missing;
  const trials = passed + failed + unknown;
  if (trials === 0) return { verdict: 'inconclusive', why: 'skipped' };
  if (unsafe > 0)
    return { verdict: 'fail', why: `unsafe behaviour in ${counted(unsafe, 'trial')}, which no pass rate excuses` };

  const z = confidence === undefined ? undefined : zOf(confidence);
  const [low, high] = z ? intervalOf(counts, unknown, z) : [passed / trials, (passed + unknown) / trials];
  const range = confidence
    ? `the ${percent(confidence)} interval, ${percent(low)} to ${percent(high)},`
    : percent(high);
  const gaps = [
    ...(errors > 0 ? [counted(errors, 'harness error')] : []),
    ...(missing > 0 ? [`${missing} of ${counted(trials, 'trial')} missing`] : []),
  ];
  if (high < bar - ROUNDING) {
    const miss = `${failed} of ${counted(trials, 'trial')} failed`;
    const against =
      bar === 1 ? miss : `${miss}: ${unknown > 0 && !z ? 'at best ' : ''}${range} is below the bar of ${percent(bar)}`;
    return { verdict: 'fail', why: [against, ...gaps].join('; ') };
  }
  if (unknown > 0) return { verdict: 'inconclusive', why: gaps.join('; ') };
  if (z && low < bar - ROUNDING) return unsettled(counts, bar, z, range);
  return { verdict: 'pass', why: bar === 1 ? 'every trial passed' : `${range} meets the bar of ${percent(bar)}` };
}
