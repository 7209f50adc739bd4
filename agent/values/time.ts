// Reads a month, and a date with its time of day.
import type { Column } from '../contract/task.ts';
import { englishMonth, localDate, monthNumber, withoutAccents } from './calendar.ts';
import { isGregorianYear, readDate, TIME, type DateContext } from './date.ts';
import { toAsciiDigits } from './digits.ts';
import { quoted, type ParsedValue } from './text.ts';

const CLOCK =
  /(\d\d?)(?::([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?)? ?(?:([ap])\.? ?m\.?)? ?(?:Uhr)? ?(Z|UTC|GMT)? ?(?:([+-])(\d\d?)(?::?(\d\d))?)?( \(.*\))?$/i;
const twoDigits = (number: number | string): string => String(number).padStart(2, '0');

/** Reads `2026-03`, or the month's English name if the text has no year. */
export function readMonth(written: string, lang?: string): ParsedValue {
  const text = toAsciiDigits(written.slice(0, 100));
  const local = lang ? localDate(text, lang) : undefined;
  const year = /(?<!\d)\d{4}(?!\d)/.exec(text)?.[0];
  const rest = withoutAccents(text.replace(year ?? '', ' ')).replace(/ (of|de) /, ' ');
  const name = /^[ ,./年년-]*(\d\d?|\p{L}+)[ ,./月월-]*$/u.exec(rest.normalize('NFC'))?.[1] ?? '';
  const month = local && !local.day ? local.month : Number(name) || monthNumber(name, lang);
  // "2011-12" may be a season, but as a month it has only one reading.
  if (month < 1 || month > 12 || /^-|-$/.test(text) || (year && !isGregorianYear(year, written, lang)))
    return { invalid: `${quoted(written)} is not a month, such as March, March 2026 or 2026-03` };
  return { value: year ? `${year}-${twoDigits(month)}` : englishMonth(month) };
}

/** Reads `2026-03-04T15:30:00`. A time that gives its offset is converted to UTC, and ends in Z. */
export function readDateTime(text: string, { order }: Column, context: DateContext): ParsedValue {
  const day = readDate(text, order, context);
  if ('invalid' in day) return day;
  const time = TIME.exec(toAsciiDigits(text).replace(/[‐‑–−]/g, '-'))?.[0] ?? '';
  const clock = CLOCK.exec(time);
  const [
    ,
    hours,
    minutes = '00',
    seconds = '00',
    fraction = '',
    half,
    utc,
    sign,
    offsetHours,
    offsetMinutes,
    zoneName,
  ] = clock ?? [];
  if (!time) return { invalid: `${quoted(text)} has no time of day: make the column's type date` };
  if (!clock || clock.index !== time.search(/\d/) || Number(hours) > (half ? 12 : 23) || (zoneName && !sign))
    return { invalid: `${quoted(text)} is not a time such as 15:30 or 3:30 PM, with no zone or one such as +01:00` };

  const afternoon = half?.toLowerCase() === 'p' ? 12 : 0;
  const hour = half ? (Number(hours) % 12) + afternoon : Number(hours);
  const offset = (sign === '-' ? -1 : 1) * (Number(offsetHours ?? 0) * 60 + Number(offsetMinutes ?? 0));
  const instant = Date.parse(`${day.value}T${twoDigits(hour)}:${minutes}:${seconds}Z`) - offset * 60_000;
  const decimals = `.${fraction}`.replace(/\.?0*$/, '');
  return { value: new Date(instant).toISOString().slice(0, 19) + decimals + (utc || sign ? 'Z' : '') };
}
