// Dates as people write them, as YYYY-MM-DD. A time of day is dropped, and the day is never moved to another zone.
import type { Column } from '../contract/task.ts';
import { quoted, type Reading } from './reading.ts';

type Order = NonNullable<Column['order']>;

const TIME =
  /(?:T|,? (?:at |um |à |[-–·] )?|^)(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]\.?m\b\.?)(?: ?(?:Z|Uhr|UTC|[A-Z]{1,4}T)\b)?(?: ?[+-]\d\d?(?::?\d\d)?)?(?: \([A-Za-z ]+\))?/i;
const NUMERIC = /^(\d{1,4}) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{1,4})\.?$/;
const FILLER = /^(st|nd|rd|th|er|of|the|on|de|del|den|am|le)$/;
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];

const names = new Map<string, { months: string[]; weekdays: string[] }>();
const bare = (word: string) => word.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

function namesIn(language: string): { months: string[]; weekdays: string[] } {
  const list = (options: Intl.DateTimeFormatOptions, length: number, date: (i: number) => number) => {
    const format = new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC' });
    return Array.from({ length }, (_, i) => bare(format.format(date(i))));
  };
  const known = names.get(language) ?? {
    months: list({ month: 'long' }, 12, (i) => Date.UTC(2001, i)),
    weekdays: list({ weekday: 'long' }, 7, (i) => Date.UTC(2001, 0, i + 1)),
  };
  names.set(language, known);
  return known;
}

/** From 1; 0 if the word names no month, or could begin two. */
function monthOf(word: string): number {
  if (word.length < 3) return 0;
  for (const language of LANGUAGES) {
    const found = namesIn(language).months.flatMap((name, i) => (name.startsWith(word) ? [i + 1] : []));
    if (found.length === 1) return found[0] ?? 0;
  }
  return 0;
}

const isWeekday = (word: string) =>
  word.length > 1 && LANGUAGES.some((language) => namesIn(language).weekdays.some((name) => name.startsWith(word)));

function dateOf(year: string, month: string | number, day: string): string | undefined {
  if ((year.length !== 2 && year.length !== 4) || day.length > 2 || String(month).length > 2) return undefined;
  // As in POSIX, 69 to 99 are in the twentieth century.
  const y = year.length === 2 ? Number(year) + (Number(year) < 69 ? 2000 : 1900) : Number(year);
  const [m, d] = [Number(month), Number(day)];
  const leap = y % 4 === 0 && (y % 100 !== 0 || y % 400 === 0);
  const days = m === 2 ? (leap ? 29 : 28) : m === 4 || m === 6 || m === 9 || m === 11 ? 30 : 31;
  if (y < 1000 || m < 1 || m > 12 || d < 1 || d > days) return undefined;
  return `${y}-${m < 10 ? '0' : ''}${m}-${d < 10 ? '0' : ''}${d}`;
}

function withoutTime(text: string): string {
  const dashed = text.replace(/[‐‑–−]/g, '-');
  return /:|m\.?\b/i.test(dashed) ? dashed.replace(TIME, '').replace(/^[ ,]+|[ ,]+$/g, '') : dashed;
}

function writtenDate(text: string, order?: Order): string | undefined {
  const asian = /^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]$|^(\d{4})(\d\d)(\d\d)$/
    .exec(text)
    ?.slice(1)
    .filter(Boolean);
  if (asian) return dateOf(asian[0] ?? '', asian[1] ?? '', asian[2] ?? '');
  const [first = '', second = '', ...more] = text.match(/\d+/g) ?? [];
  const words = (bare(text).match(/\p{L}+/gu) ?? []).filter((word) => !FILLER.test(word));
  const month = monthOf(words.at(-1) ?? '');
  if (!month || more.length > 0 || words.length > 2 || !words.slice(0, -1).every(isWeekday)) return undefined;
  // "March 4-26" and "4-5 March" are ranges of days.
  if (/\d ?- ?\d/.test(text) && !/^\p{L}+-/u.test(text)) return undefined;
  const yearFirst = first.length === 4 || (order === 'ymd' && second.length !== 4);
  return yearFirst ? dateOf(first, month, second) : dateOf(second, month, first);
}

/** The order that the cells prove for each separator; null where they disagree. */
export type Orders = Map<string, Order | null>;

export function ordersOf(texts: string[]): Orders {
  const orders: Orders = new Map();
  for (const text of texts) {
    const [, a = '', separator = '', b = '', year = ''] = (text.length < 100 && NUMERIC.exec(withoutTime(text))) || [];
    const [dmy, mdy] = [dateOf(year, b, a), dateOf(year, a, b)];
    if (Boolean(dmy) === Boolean(mdy)) continue;
    const order = dmy ? 'dmy' : 'mdy';
    orders.set(separator, orders.has(separator) && orders.get(separator) !== order ? null : order);
  }
  return orders;
}

export function readDate(text: string, declared?: Order, orders?: () => Orders): Reading {
  const or = (value: string | undefined, why = 'is not a date with a day, a month and a year'): Reading =>
    value === undefined ? { invalid: `${quoted(text)} ${why}` } : { value };
  if (text.length > 100) return or(undefined);
  const day = NUMERIC.test(text) ? text : withoutTime(text);
  const numeric = NUMERIC.exec(
    day.replace(/^\p{L}{2,10}\.?,? /u, (word) =>
      monthOf(bare(word).replace(/\W/g, '')) || !isWeekday(bare(word).replace(/\W/g, '')) ? word : '',
    ),
  );
  if (!numeric) return or(writtenDate(day, declared));

  const [, a = '', separator = '', b = '', c = ''] = numeric;
  if (a.length === 4 || (declared === 'ymd' && c.length < 4))
    return or(dateOf(a, b, c), 'is not a day in the calendar');
  const both = { dmy: dateOf(c, b, a), mdy: dateOf(c, a, b) };
  if (declared === 'dmy' || declared === 'mdy')
    return or(both[declared], `is not a date in the column's order, ${declared}`);
  if (!both.dmy || !both.mdy || both.dmy === both.mdy) return or(both.dmy ?? both.mdy, 'is not a day in the calendar');
  const order = orders?.().get(separator);
  return or(
    order === 'dmy' || order === 'mdy' ? both[order] : undefined,
    `could be ${both.dmy} or ${both.mdy}: set the column's order to dmy or mdy`,
  );
}
