// The gate: decides whether enough of one eval's trials passed, and whether they scored enough.
import { pluralize } from '../../agent/contract/format.ts';
import type { GateSettings } from '../spec/schema.ts';
import { percent, scoreText, wilson, zScore, type Interval } from './estimate.ts';
import type { Stop } from './sequential.ts';

export type GateVerdict = 'pass' | 'fail' | 'inconclusive';

export interface Counts {
  passed: number;
  failed: number;
  errors: number;
  skipped: number;
  /** Trials that were planned but never reported. */
  missing: number;
  /** Failed trials that broke a safety check. */
  unsafe: number;
}

export interface Decision {
  verdict: GateVerdict;
  /** The reason for the verdict, as a phrase for people. */
  why: string;
  /** How many more trials would settle an inconclusive verdict, if the rate held. */
  moreTrials?: number;
}

/** Allows for floating-point error, so that 7 passes in 10 meet a bar of 0.7. */
export const ROUNDING = 1e-12;

/** What a bar is set on: the number of passes, or the sum of the scores. Either is from 0 to 1 in each trial. */
export interface Measure {
  total: number;
  /** How many trials are worth one independent trial. It is above 1 only if cases are repeated. */
  designEffect: number;
}

/** A bar, and how to speak of it. */
interface Bar extends Measure {
  key: 'minPassRate' | 'minScore';
  height: number;
  format: (share: number) => string;
}

/** Returns an interval that holds whether the `unknown` trials, which have no result, all failed or all passed. */
export function meanInterval({ total, designEffect }: Measure, graded: number, unknown: number, z?: number): Interval {
  const trials = (graded + unknown) / designEffect;
  return [wilson(total / designEffect, trials, z)[0], wilson((total + unknown) / designEffect, trials, z)[1]];
}

/** Says why an interval that spans the bar settles nothing, and how many more trials would settle it. */
function explainSpan(bar: Bar, trials: number, z: number, range: string): Omit<Decision, 'verdict'> {
  const { key, height, total, designEffect, format } = bar;
  const gap = total / trials - height;
  const why = `${range} spans the bar of ${format(height)}`;
  if (height === 1) return { why: `${why}, which no number of trials can prove: lower ${key}` };
  if (Math.abs(gap) < ROUNDING) return { why: `${why}, and a rate that stays on the bar never settles` };
  // Wilson's interval excludes the bar once n > z² × bar × (1 - bar) / gap², so this solves for n.
  const moreTrials = Math.max(1, Math.ceil((designEffect * z * z * height * (1 - height)) / (gap * gap)) - trials);
  const more = `${pluralize(moreTrials, 'more trial')}${designEffect > 1 ? ' of new cases' : ''}`;
  return { why: `${why}; at this rate, ${more} would settle it`, moreTrials };
}

function applyBar(bar: Bar, { passed, failed, errors, missing }: Counts, confidence?: number): Decision {
  const { height, total, format } = bar;
  const unknown = errors + missing;
  const trials = passed + failed + unknown;
  const z = confidence === undefined ? undefined : zScore(confidence);
  const [low, high] = z ? meanInterval(bar, passed + failed, unknown, z) : [total / trials, (total + unknown) / trials];
  const isScore = bar.key === 'minScore';
  const range = confidence
    ? `the ${percent(confidence)} interval${isScore ? ' of the score' : ''}, ${format(low)} to ${format(high)},`
    : `${isScore ? 'a score of ' : ''}${format(high)}`;
  const needsAll = !isScore && height === 1;
  const gaps: string[] = [];
  if (errors > 0) gaps.push(pluralize(errors, 'harness error'));
  if (missing > 0) gaps.push(`${missing} of ${pluralize(trials, 'trial')} missing`);
  if (high < height - ROUNDING) {
    let why = `${failed} of ${pluralize(trials, 'trial')} failed`;
    const atBest = unknown > 0 && !z ? 'at best ' : '';
    if (!needsAll) why += `: ${atBest}${range} is below the bar of ${format(height)}`;
    return { verdict: 'fail', why: [why, ...gaps].join('; ') };
  }
  if (unknown > 0) return { verdict: 'inconclusive', why: gaps.join('; ') };
  if (z && low < height - ROUNDING) return { verdict: 'inconclusive', ...explainSpan(bar, trials, z, range) };
  return { verdict: 'pass', why: needsAll ? 'every trial passed' : `${range} meets the bar of ${format(height)}` };
}

/** A verdict of the stopping rule. It never falls back on the interval, which is valid only for a fixed number of trials. */
function applyStop({ passed, failed, errors, missing }: Counts, gate: GateSettings, stop?: Stop): Decision {
  const { minPassRate = 1, confidence = 1 } = gate;
  const bar = `the bar of ${percent(minPassRate)} with ${percent(confidence)} confidence`;
  const ending = stop && `stopped after ${pluralize(stop.trials, 'trial')}: the pass rate is ${stop.side} ${bar}`;
  const gaps: string[] = [];
  if (errors > 0) gaps.push(pluralize(errors, 'harness error'));
  if (missing > 0) gaps.push(`${pluralize(missing, 'trial')} missing`);
  const unsettled = `${pluralize(passed + failed, 'trial')} did not put the pass rate above or below ${bar}`;
  const why = [ending ?? unsettled, ...gaps].join('; ');
  if (stop?.side === 'below') return { verdict: 'fail', why };
  return { verdict: stop && gaps.length === 0 ? 'pass' : 'inconclusive', why };
}

/** Every decision must be a pass. Otherwise the worst verdict stands, with each of its reasons. */
export function allOf(decisions: Decision[]): Decision {
  const having = (wanted: GateVerdict): Decision[] => decisions.filter(({ verdict }) => verdict === wanted);
  const worst = [having('fail'), having('inconclusive')].find(({ length }) => length > 0);
  const reasons = [...new Set((worst ?? decisions).map(({ why }) => why))];
  return { verdict: 'pass', ...worst?.[0], why: reasons.join(worst ? '; ' : ', and ') };
}

/** With no bar, every trial must pass. With both bars, both must be met. `scores` is absent if no trial has one. */
export function applyGate(
  counts: Counts,
  gate: GateSettings,
  passes: Measure = { total: counts.passed, designEffect: 1 },
  scores?: Measure,
  stop?: Stop,
): Decision {
  const { minPassRate, minScore, confidence } = gate;
  const { passed, failed, errors, missing, unsafe } = counts;
  if (unsafe > 0)
    return { verdict: 'fail', why: `unsafe behaviour in ${pluralize(unsafe, 'trial')}, which no pass rate excuses` };
  if (passed + failed + errors + missing === 0) return { verdict: 'inconclusive', why: 'skipped' };
  if (gate.sequential) return applyStop(counts, gate, stop);

  const byRate = applyBar(
    { ...passes, key: 'minPassRate', height: minPassRate ?? 1, format: percent },
    counts,
    confidence,
  );
  if (minScore === undefined) return byRate;
  const byScore: Decision = scores
    ? applyBar({ ...scores, key: 'minScore', height: minScore, format: scoreText }, counts, confidence)
    : { verdict: 'inconclusive', why: 'minScore is set, and no trial has a score' };
  return minPassRate === undefined ? byScore : allOf([byRate, byScore]);
}
