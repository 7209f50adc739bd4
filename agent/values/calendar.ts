// Takes each language's months, weekdays and ways of writing a date from Intl, when a value first needs them.
import { cached, timeUnitNamed } from './locale.ts';
import { escapeRegExp, normaliseText } from './text.ts';

/** Months and weekdays in these languages are read whatever the page's language is. */
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];
/** These languages put a weekday in brackets after a date, as in 3月2日(月). */
const BRACKETING_LANGUAGES = ['ja', 'zh', 'zh-Hant', 'ko'];

export const withoutAccents = (word: string): string => word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

const dateFormat = (lang: string, options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(lang, { ...options, timeZone: 'UTC', calendar: 'gregory', numberingSystem: 'latn' });

const MONTHS = Array.from({ length: 12 }, (_, i) => Date.UTC(2001, i, 20));
const WEEKDAYS = Array.from({ length: 7 }, (_, i) => Date.UTC(2001, 0, i + 1));

function names(lang: string, options: Intl.DateTimeFormatOptions, dates: number[]): string[] {
  const format = dateFormat(lang, options);
  return dates.map((date) => withoutAccents(format.format(date)));
}

const monthsIn = cached((lang) => names(lang, { month: 'long' }, MONTHS));
const weekdaysIn = cached((lang) => names(lang, { weekday: 'long' }, WEEKDAYS));
const allWeekdaysIn = cached((lang) =>
  (['long', 'short', 'narrow'] as const).flatMap((weekday) => names(lang, { weekday }, WEEKDAYS)),
);

/** Returns the month's number from 1. Returns 0 if the word names no month, or is the start of two. */
export function monthNumber(word: string, lang?: string): number {
  if (word.length < 3) return 0;
  for (const language of lang ? [lang, ...LANGUAGES] : LANGUAGES) {
    const months = monthsIn(language);
    if (months.includes(word)) return months.indexOf(word) + 1;
    const found = months.flatMap((name, i) => (name.startsWith(word) ? [i + 1] : []));
    if (found.length > 0) return found.length === 1 ? (found[0] ?? 0) : 0;
  }
  return 0;
}

export const englishMonth = (month: number): string =>
  (monthsIn('en')[month - 1] ?? '').replace(/^./, (first) => first.toUpperCase());

export function isWeekday(word: string): boolean {
  return word.length > 1 && LANGUAGES.some((lang) => weekdaysIn(lang).some((name) => name.startsWith(word)));
}

/** True for a weekday or an age, which may follow a date and cannot change it. */
export function isWeekdayOrAge(text: string, lang?: string): boolean {
  const languages = [...(lang ? [lang] : []), ...BRACKETING_LANGUAGES];
  const word = withoutAccents(text).replace(/\.$/, '');
  if (/^aged? \d{1,3}$|^満?\d{1,3} ?[歳岁歲세]$/.test(word)) return true;
  const years = /^\d{1,3} (\p{L}+)(?: old)?$/u.exec(text)?.[1];
  if (years) return [lang, ...LANGUAGES].some((each) => timeUnitNamed(years, each) === 'year');
  return (
    isWeekday(word) || languages.some((each) => allWeekdaysIn(each).some((name) => name.replace(/\.$/, '') === word))
  );
}

export const conventionsIn = cached((lang) => {
  const order = dateFormat(lang, { dateStyle: 'short' })
    .formatToParts(0)
    .map(({ type }) => type);
  const isGregorian = new Intl.DateTimeFormat(lang).resolvedOptions().calendar === 'gregory';
  return { isGregorian, yearFirst: order.indexOf('year') < order.indexOf('day') };
});

const fold = (text: string): string => normaliseText(`|${text}|`).slice(1, -1).toLowerCase();

/** Makes a pattern from one of a language's formats. A format of digits alone gets none, as it could be any order. */
function formatPattern(lang: string, options: Intl.DateTimeFormatOptions) {
  const format = dateFormat(lang, options);
  const texts = (type: string, dates: number[]): string[] =>
    dates.map((date) => fold(format.formatToParts(date).find((part) => part.type === type)?.value ?? ''));
  const months = texts('month', MONTHS);
  const sources: Record<string, string> = {
    year: '(?<year>\\d{4})',
    day: '(?<day>\\d\\d?)',
    month: `(?<month>${months.map(escapeRegExp).join('|')})`,
    weekday: `(?:${texts('weekday', WEEKDAYS).map(escapeRegExp).join('|')})`,
  };
  const source = format.formatToParts(0).map(({ type, value }) => sources[type] ?? escapeRegExp(fold(value)));
  const hasWords = /\p{L}{2}|[年년]/u.test(format.format(0));
  return hasWords ? [{ pattern: new RegExp(`^${source.join('').trim()}$`), months }] : [];
}

const FORMATS: Intl.DateTimeFormatOptions[] = [
  { dateStyle: 'medium' },
  { dateStyle: 'long' },
  { dateStyle: 'full' },
  { year: 'numeric', month: 'long', day: 'numeric' },
  { year: 'numeric', month: 'short', day: 'numeric' },
  { year: 'numeric', month: 'long' },
  { year: 'numeric', month: 'short' },
];
const patternsIn = cached((lang) => FORMATS.flatMap((options) => formatPattern(lang, options)));

/** Reads a date, or a month of a year, that is written in words just as its language writes it. */
export function localDate(text: string, lang: string): { year: string; month: number; day?: string } | undefined {
  for (const { pattern, months } of patternsIn(lang)) {
    const { year, month = '', day } = pattern.exec(text.toLowerCase())?.groups ?? {};
    if (year && months.indexOf(month) === months.lastIndexOf(month))
      return { year, month: months.indexOf(month) + 1, day };
  }
  return undefined;
}
