// Applies a spreadsheet's number format, to get the text or the amount that a cell shows.
import Big from 'big.js';
import { format, getFormatFromId, getFormatInfo, isDateFormat, isValidFormat } from 'numfmt';
import { possibleCurrencies } from '../../agent/values/currency.ts';
import { toUnambiguousDecimal } from '../../agent/values/digits.ts';

export const SHORT_DATE = 'yyyy-mm-dd';
/** In these locales, a currency sign does not have its usual meaning. For example, 1009 is Canada, where $ is CAD. */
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

/** A spreadsheet keeps 15 significant digits. Any further digits are floating-point error. */
export const toSheetPrecision = (number: string): Big => new Big(number).prec(15);

/** These built-in formats follow the settings of the computer that opens the file. From 27 up, they are Asian ones. */
function localFormat(id: number): string | undefined {
  if (id === 22 || id === 77) return `${SHORT_DATE} hh:mm`;
  if ([32, 33, 75, 76, 78, 79, 80].includes(id)) return 'h:mm:ss';
  const isDate = id === 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
  return isDate ? SHORT_DATE : undefined;
}

/** Returns undefined for a format that shows the number as it is, or that is neither understood nor a date's. */
export function formatCode(id: number, declared?: string): string | undefined {
  const code = declared ?? localFormat(id) ?? getFormatFromId(id);
  if (!code || /^(General|@)$/i.test(code)) return undefined;
  if (isValidFormat(code)) return code;
  return /dd|yy/i.test(code.replace(/"[^"]*"/g, '')) ? SHORT_DATE : undefined;
}

export function shownText(number: string, code: string): string {
  const value = Number(number);
  if (isDateFormat(code)) return format(code, value).trim();
  // From a tag such as [$€-407], only the sign is kept. A spreadsheet does not take its digit separators from that locale.
  return format(code.replace(/\[\$([^\]-]*)-[^\]]*\]/g, '"$1"'), value).trim();
}

export const showsDay = (code: string): boolean => getFormatInfo(code).type.startsWith('date');

/** Returns the shown amount as unambiguous text. If the format rounds the number, `held` is the unrounded one. */
export function shownAmount(number: string, code: string): { text: string; held?: string } {
  const shown = shownText(number, code);
  if (isDateFormat(code)) return { text: shown };
  const { type, isPercent, scale } = getFormatInfo(code);
  const held = new Big(number).times(isPercent ? 100 : 1);
  const words = shown.match(/[A-Z]{0,2}\p{Sc}|\p{L}+/gu) ?? [];
  const sign = words.find((word) => possibleCurrencies(word).length > 0);
  const currency = LOCAL_SIGNS[/\[\$([^\]]+)\]/.exec(code)?.[1]?.toUpperCase() ?? ''] ?? sign;

  // If the cell shows no plain figure, as with 1.2E+04, 1 1/2, 1.2M or a dash for zero, its stored number is used.
  const figures = shown.replaceAll(',', '').match(/\d*\.?\d+/g) ?? [];
  const abbreviated = scale < 1 && words.some((word) => word !== sign);
  const figure = figures.length === 1 && type !== 'fraction' && !abbreviated ? figures[0] : undefined;
  // A format may show that a number is negative by its colour alone.
  const amount = figure === undefined ? held : new Big(figure).times(held.lt(0) ? -1 : 1);
  const unit = shown.includes('%') ? '%' : '';
  return {
    text: `${currency ? `${currency} ` : ''}${toUnambiguousDecimal(amount.toFixed())}${unit}`,
    held: amount.eq(held) ? undefined : held.toFixed() + unit,
  };
}
