// Reads dates as people write them, into YYYY-MM-DD. The time of day is dropped, and time zones are not converted.
import type { Column } from '../contract/task.ts';
import { conventionsIn, isWeekday, isWeekdayOrAge, localDate, monthNumber, withoutAccents } from './calendar.ts';
import { toAsciiDigits } from './digits.ts';
import { quoted, type ParsedValue } from './text.ts';

type Order = NonNullable<Column['order']>;

export interface DateContext {
  lang?: string;
  /** The orders that the column's cells prove. They are worked out only if a cell needs them. */
  orders?: () => Orders;
}

export const TIME =
  /(?:T|,? (?:at |um |à |[-–·] )?|^)(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.? ?m\b\.?)?|\d\d? ?[ap]\.?m\b\.?)(?: ?(?:Z|Uhr|UTC|[A-Z]{1,4}T)\b)?(?: ?[+-]\d\d?(?::?\d\d)?)?(?: \([A-Za-z ]+\))?/i;
/** Most dates are written this way, which reads the same in every language. */
const MODERN_ISO = /^((?:1[89]|2[0-3])\d\d)-(\d\d)-(\d\d)$/;
const NUMERIC = /^(\d{1,4}) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{1,4})\.?$/;
const FILLER = /^(st|nd|rd|th|er|of|the|on|de|del|den|am|le)$/;
const ADDITION = / ?\(([^()]{1,20})\)|,? (\p{L}+\.?)$/gu;

function toIsoDate(year: string, month: string | number, day: string): string | undefined {
  if ((year.length !== 2 && year.length !== 4) || day.length > 2 || String(month).length > 2) return undefined;
  // As in POSIX, 69 to 99 are in the twentieth century.
  const y = year.length === 2 ? Number(year) + (Number(year) < 69 ? 2000 : 1900) : Number(year);
  const m = Number(month);
  const d = Number(day);
  const daysInMonth = new Date(Date.UTC(y, m, 0)).getUTCDate();
  if (y < 1000 || m < 1 || m > 12 || d < 1 || d > daysInMonth) return undefined;
  return `${y}-${String(m).padStart(2, '0')}-${String(d).padStart(2, '0')}`;
}

function withoutTime(text: string): string {
  const dashed = text.replace(/[‐‑–−]/g, '-');
  return /:|m\.?\b/i.test(dashed) ? dashed.replace(TIME, '').replace(/^[ ,]+|[ ,]+$/g, '') : dashed;
}

/** Removes a weekday or an age that follows the date. A month such as "mar" is kept, though it may also be a weekday. */
function withoutAdditions(text: string, lang?: string): string {
  return text.replace(ADDITION, (all, bracketed?: string, last: string = '') => {
    const isMonth = bracketed === undefined && monthNumber(withoutAccents(last).replace('.', ''), lang) > 0;
    return !isMonth && isWeekdayOrAge(bracketed ?? last, lang) ? '' : all;
  });
}

/** Thai years are about 2570 and Persian ones about 1400, and neither says that it is not Gregorian. */
export function isGregorianYear(year: string, text: string, lang?: string): boolean {
  const mayBeOther = (lang !== undefined && !conventionsIn(lang).isGregorian) || /(?![0-9])\p{Nd}/u.test(text);
  if (!mayBeOther) return Number(year) < 2400 || Number(year) > 2700;
  return Number(year) >= 1800 && Number(year) < 2400 && toAsciiDigits(text).includes(year);
}

function writtenDate(text: string, order?: Order, lang?: string): string | undefined {
  const asian = /^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]$|^(\d{4})(\d\d)(\d\d)$/
    .exec(text)
    ?.slice(1)
    .filter(Boolean);
  if (asian) return toIsoDate(asian[0] ?? '', asian[1] ?? '', asian[2] ?? '');
  if (/[^\p{L}\p{M}\d ,./'’-]|^-|-$/u.test(text)) return undefined;
  const [first = '', second = '', ...more] = text.match(/\d+/g) ?? [];
  const words = (withoutAccents(text).match(/\p{L}+/gu) ?? []).filter((word) => !FILLER.test(word));
  const month = monthNumber(words.at(-1) ?? '', lang);
  if (!month || more.length > 0 || words.length > 2 || !words.slice(0, -1).every(isWeekday)) return undefined;
  // "March 4-26" and "4-5 March" are ranges of days.
  if (/\d ?- ?\d/.test(text) && !/^\p{L}+-/u.test(text)) return undefined;
  const yearFirst = first.length === 4 || (order === 'ymd' && second.length !== 4);
  if (!order && lang && conventionsIn(lang).yearFirst && first.length + second.length < 5) return undefined;
  return yearFirst ? toIsoDate(first, month, second) : toIsoDate(second, month, first);
}

/** For each separator, the order of day and month that a column's cells prove. It is null if they disagree. */
export type Orders = Map<string, Order | null>;

export function provenDateOrders(texts: string[]): Orders {
  const orders: Orders = new Map();
  for (const text of texts) {
    const [, a = '', separator = '', b = '', year = ''] =
      (text.length < 100 && NUMERIC.exec(withoutAdditions(withoutTime(toAsciiDigits(text))))) || [];
    const dmy = toIsoDate(year, b, a);
    const mdy = toIsoDate(year, a, b);
    if (Boolean(dmy) === Boolean(mdy)) continue;
    const order = dmy ? 'dmy' : 'mdy';
    orders.set(separator, orders.has(separator) && orders.get(separator) !== order ? null : order);
  }
  return orders;
}

function readDay(written: string, declared: Order | undefined, { lang, orders }: DateContext): ParsedValue {
  const valueOrInvalid = (
    value: string | undefined,
    why = 'is not a date with a day, a month and a year',
  ): ParsedValue => (value === undefined ? { invalid: `${quoted(written)} ${why}` } : { value });
  if (written.length > 100) return valueOrInvalid(undefined);
  const text = toAsciiDigits(written);
  const isNumeric = NUMERIC.test(text);
  const day = isNumeric ? text : withoutAdditions(withoutTime(text), lang);
  const local = lang && !isNumeric ? (localDate(text, lang) ?? localDate(day, lang)) : undefined;
  if (local?.day) return valueOrInvalid(toIsoDate(local.year, local.month, local.day), 'is not a day in the calendar');
  const isWeekdayOnly = (word: string): boolean => !monthNumber(word) && isWeekday(word);
  const dropWeekday = (word: string): string => (isWeekdayOnly(withoutAccents(word).replace(/\W/g, '')) ? '' : word);
  const numeric = NUMERIC.exec(day.replace(/^\p{L}{2,10}\.?,? /u, dropWeekday));
  if (!numeric) return valueOrInvalid(writtenDate(day, declared, lang));

  const [, a = '', separator = '', b = '', c = ''] = numeric;
  if (a.length === 4 || (declared === 'ymd' && c.length < 4))
    return valueOrInvalid(toIsoDate(a, b, c), 'is not a day in the calendar');
  const both = { dmy: toIsoDate(c, b, a), mdy: toIsoDate(c, a, b) };
  if (declared === 'dmy' || declared === 'mdy')
    return valueOrInvalid(both[declared], `is not a date in the column's order, ${declared}`);
  if (lang && c.length < 4 && conventionsIn(lang).yearFirst)
    return { invalid: `${quoted(written)} may start with its year: set the column's order`, option: 'order' };
  if (!both.dmy || !both.mdy || both.dmy === both.mdy)
    return valueOrInvalid(both.dmy ?? both.mdy, 'is not a day in the calendar');
  const order = orders?.().get(separator);
  if (order === 'dmy' || order === 'mdy') return valueOrInvalid(both[order]);
  const advice = "set the column's order to dmy or mdy";
  return { invalid: `${quoted(written)} could be ${both.dmy} or ${both.mdy}: ${advice}`, option: 'order' };
}

export function readDate(text: string, declared?: Order, context: DateContext = {}): ParsedValue {
  const [, year, month = '', day = ''] = MODERN_ISO.exec(text) ?? [];
  const iso = year && toIsoDate(year, month, day);
  if (iso) return { value: iso };
  const date = readDay(text, declared, context);
  if ('invalid' in date || isGregorianYear(date.value?.slice(0, 4) ?? '', text, context.lang)) return date;
  return { invalid: `${quoted(text)} may not be in the Gregorian calendar: make the column text to keep it` };
}
