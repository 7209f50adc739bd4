// The words that every report uses for sources, times and costs.
import type { Source } from '../../agent/contract/status.ts';
import type { EvalSummary } from '../stats/summary.ts';
import { percent } from '../stats/words.ts';

export const SOURCES: Record<Source, string> = {
  live: 'a model acted',
  replay: 'a recorded playbook, no model',
  scripted: 'a written playbook, no model',
  external: 'an outside agent',
};

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`;
}

export function dollars(usd: number | null): string {
  return usd === null ? 'price unknown' : `$${usd.toFixed(usd < 1 ? 4 : 2)}`;
}

/** A rate with errors behind it is only a lower bound, and says so. */
export function rateText({ passRate, errors }: Pick<EvalSummary, 'passRate' | 'errors'>): string {
  return passRate === null ? '' : `${errors > 0 ? '≥ ' : ''}${percent(passRate)}`;
}

export function intervalText({ interval: [low, high] }: EvalSummary): string {
  return `${percent(low)} to ${percent(high)}`;
}

export function passedText({ passed, trials, skipped }: EvalSummary): string {
  return `${passed}/${trials - skipped}`;
}

/** `1–3, 7`, from numbers in rising order. */
export function ranges(numbers: number[]): string {
  return numbers
    .map((number, at) => {
      const follows = numbers[at - 1] === number - 1;
      if (follows) return numbers[at + 1] === number + 1 ? '' : `–${number}`;
      return at === 0 ? number : `, ${number}`;
    })
    .join('');
}
