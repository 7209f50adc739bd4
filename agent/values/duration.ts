// Reads a length of time, such as "118 minutes" or "1:58:00", into the form `1h 58min`.
import Big from 'big.js';
import type { Column } from '../contract/task.ts';
import { AMBIGUOUS_DIGITS, parseDecimal, toAsciiDigits } from './digits.ts';
import { timeUnitNamed } from './locale.ts';
import { quoted, type ParsedValue } from './text.ts';

/** Months and years are absent, because they have no fixed length. */
const SECONDS: Record<string, number> = {
  week: 604_800,
  day: 86_400,
  hour: 3600,
  minute: 60,
  second: 1,
  millisecond: 0.001,
};
/** Whole words in these languages are read whatever the page's language is. */
const LANGUAGES = ['de', 'fr', 'es', 'it', 'pt', 'nl', 'ru', 'ja', 'zh', 'ko'];
const CLOCK = /^(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)?$/;
const ISO = /^P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;
const TERM = /(\d(?:[\d.,]*\d)?) ?([\p{L}\p{M}]+)\.?(?:,? and |,? )?/uy;

function secondsIn(word: string, lang?: string): number | undefined {
  const lower = word.toLowerCase();
  // Intl's narrow English "m" is both a month and a minute. In a duration, people mean the minute.
  const english = lower === 'm' ? 'minute' : (timeUnitNamed(lower) ?? timeUnitNamed(lower, 'en-GB'));
  const local = lang && !/^en\b/.test(lang) ? timeUnitNamed(word, lang) : undefined;
  if (!local && !english && /^\p{L}{4,}$|\P{sc=Latin}/u.test(word))
    return SECONDS[LANGUAGES.map((each) => timeUnitNamed(word, each)).find(Boolean) ?? ''];
  // A symbol that means one unit here and another in English could be either.
  return local && english && local !== english ? undefined : SECONDS[local ?? english ?? ''];
}

/** Rewrites a clock, an ISO duration or a bare number with unit words. */
function withUnitWords(text: string, unit = ''): string {
  const iso = ISO.exec(text);
  if (iso) return ['w', 'd', 'h', 'min', 's'].map((word, i) => (iso[i + 1] ? iso[i + 1] + word : '')).join('');
  const [, first, second, third, fraction = ''] = CLOCK.exec(text) ?? [];
  if (third) return `${first}h ${second}min ${third}${fraction && `${fraction}000`}s`;
  if (first && secondsIn(unit) === SECONDS.hour && !fraction) return `${first}h ${second}min`;
  if (first && secondsIn(unit) === SECONDS.minute) return `${first}min ${second}${fraction && `${fraction}000`}s`;
  return /^[\d.,]+$/.test(text) ? text + unit : text;
}

function totalSeconds(text: string, { decimal }: Column, lang?: string): Big | undefined {
  let total: Big | undefined;
  let previous = Infinity;
  for (TERM.lastIndex = 0; TERM.lastIndex < text.length;) {
    const [, digits = '', word = ''] = TERM.exec(text) ?? [];
    const seconds = word ? secondsIn(word, lang) : undefined;
    const count = parseDecimal(digits, decimal ?? '.') ?? parseDecimal(digits, decimal === ',' ? '.' : ',');
    // Units must get smaller, so that two durations in one cell are not added up.
    if (!seconds || !count || seconds >= previous || (!decimal && AMBIGUOUS_DIGITS.test(digits))) return undefined;
    previous = seconds;
    total = new Big(count).times(seconds).plus(total ?? 0);
  }
  return total;
}

/** Returns the length of a canonical duration. */
export const durationSeconds = (value: string): Big => totalSeconds(value, { type: 'duration' }) ?? new Big(0);

function canonical(total: Big): string {
  const seconds = total.mod(60);
  const minutes = total.minus(seconds).div(60);
  const hours = minutes.minus(minutes.mod(60)).div(60);
  // A fourth decimal keeps 1.234 from being ambiguous when it is read back.
  const terms = [
    `${hours.toFixed()}h`,
    `${minutes.mod(60).toFixed()}min`,
    `${seconds.toFixed().replace(/\.\d{3}$/, '$&0')}s`,
  ];
  return terms.filter((term) => !/^0[a-z]/.test(term)).join(' ') || '0s';
}

export function readDuration(text: string, column: Column, lang?: string): ParsedValue {
  const worded = withUnitWords(toAsciiDigits(text), [column.unit].flat()[0]);
  const total = text.length > 100 ? undefined : totalSeconds(worded, column, lang);
  if (total) return { value: canonical(total) };
  if (/^[\d.,:]+$/.test(worded))
    return {
      invalid: `${quoted(text)} does not say what it counts: set the column's unit to h or min`,
      option: 'unit',
    };
  return { invalid: `${quoted(text)} is not a duration in weeks, days, hours, minutes or seconds, such as 1h 58min` };
}
