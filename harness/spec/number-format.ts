// A spreadsheet's number as its format shows it: as text, and as an amount.
import Big from 'big.js';
import { format, getFormatFromId, getFormatInfo, isDateFormat, isValidFormat } from 'numfmt';
import { currenciesOf } from '../../agent/values/currency.ts';
import { unmistakable } from '../../agent/values/digits.ts';

const DAYS_TO_1904 = 1462;
/** These built-in formats follow the settings of the computer that opens the file. */
const LOCAL_DATES: Record<number, string> = { 14: 'yyyy-mm-dd', 22: 'yyyy-mm-dd hh:mm' };
/** Signs that a format's locale gives to another currency than the usual one. */
const LOCAL_SIGNS: Record<string, string> = {
  '$-1009': 'CAD',
  '$-C0C': 'CAD',
  '$-C09': 'AUD',
  '$-1409': 'NZD',
  '$-1004': 'SGD',
  '$-4809': 'SGD',
  '$-80A': 'MXN',
  '¥-804': 'CNY',
};

/** A spreadsheet holds 15 digits. Any more are the noise of binary fractions. */
export const exact = (number: string): Big => new Big(number).prec(15);

/** Undefined for a format that shows a number as it is, or that is not understood. */
export function formatCode(id: number, declared?: string): string | undefined {
  const code = declared ?? LOCAL_DATES[id] ?? getFormatFromId(id);
  return code && !/^(General|@)$/i.test(code) && isValidFormat(code) ? code : undefined;
}

export function shownText(number: string, code: string, from1904 = false): string {
  const value = exact(number).toNumber();
  if (isDateFormat(code))
    return format(code, value + (from1904 && getFormatInfo(code).type !== 'time' ? DAYS_TO_1904 : 0)).trim();
  // A locale names the currency. The marks between digits are the computer's own.
  return format(code.replace(/\[\$([^\]-]*)-[^\]]*\]/g, '"$1"'), value).trim();
}

export const showsDay = (code: string): boolean => getFormatInfo(code).type.startsWith('date');

/** The amount in a form that any column reads one way. `held` is the cell's own number, if the format changes it. */
export function shownAmount(number: string, code: string): { text: string; held?: string } {
  const shown = shownText(number, code);
  if (isDateFormat(code)) return { text: shown };
  const { type, isPercent, scale } = getFormatInfo(code);
  const held = exact(number).times(isPercent ? 100 : 1);
  const words = shown.match(/[A-Z]{0,2}\p{Sc}|\p{L}+/gu) ?? [];
  const sign = words.find((word) => currenciesOf(word).length > 0);
  const currency = LOCAL_SIGNS[/\[\$([^\]]+)\]/.exec(code)?.[1]?.toUpperCase() ?? ''] ?? sign;

  // 1.2E+04, 1 1/2, 1.2M and the dash that stands for zero are no plain figure, so the cell's own number is taken.
  const figures = shown.replaceAll(',', '').match(/\d*\.?\d+/g) ?? [];
  const abbreviated = scale < 1 && words.some((word) => word !== sign);
  const figure = figures.length === 1 && type !== 'fraction' && !abbreviated ? figures[0] : undefined;
  // A format may show that a number is negative by its colour alone.
  const amount = figure === undefined ? held : new Big(figure).times(held.lt(0) ? -1 : 1);
  const unit = shown.includes('%') ? '%' : '';
  return {
    text: `${currency ? `${currency} ` : ''}${unmistakable(amount.toFixed())}${unit}`,
    held: amount.eq(held) ? undefined : held.toFixed() + unit,
  };
}
