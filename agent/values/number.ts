// Reads integers, numbers, percentages and money into exact decimals.
import Big from 'big.js';
import type { Column } from '../contract/task.ts';
import { hasLocalMeaning, resolveCurrency } from './currency.ts';
import { parseDecimal, provenMark, AMBIGUOUS_DIGITS, toUnambiguousDecimal, type Mark } from './digits.ts';
import { writesDecimalComma } from './locale.ts';
import { splitNumber, type Parts } from './number-parts.ts';
import { quoted, type ParsedValue, type Refusal } from './text.ts';

/** What a column's other cells show is worked out only if a cell needs it. */
export interface NumberContext {
  lang?: string;
  marks?: () => Marks;
  labels?: () => Set<string>;
}

/** The countries that use these currencies usually write a decimal comma, so their 1.234 may mean 1234. */
const COMMA_CURRENCIES = /^(EUR|BRL|ARS|CLP|COP|DKK|NOK|SEK|ISK|IDR|TRY|VND|RON|PLN|CZK|HUF)$/;

/** Cells are grouped by currency, because euros and dollars in one column may use different decimal marks. */
const currencyGroup = (parts: Parts, column: Column) => resolveCurrency(parts.currencies, column.currency) ?? '';

/** The decimal mark that the cells prove for each currency, and under `*` for all. It is null if they disagree. */
export type Marks = Map<string, Mark | null>;

export function provenDecimalMarks(texts: string[], column: Column, lang?: string): Marks {
  const marks: Marks = new Map();
  for (const text of texts) {
    const parts = /[.,]/.test(text) ? splitNumber(text, column, lang) : undefined;
    if (!parts || 'invalid' in parts) continue;
    const mark = provenMark(parts.digits);
    if (!mark) continue;
    for (const style of ['*', currencyGroup(parts, column)])
      marks.set(style, marks.has(style) && marks.get(style) !== mark ? null : mark);
  }
  return marks;
}

/** Lists what the cells count, such as "point" for "219 points". */
export function countedThings(texts: string[], column: Column, lang?: string): Set<string> {
  const parts = texts.map((text) => splitNumber(text, column, lang));
  return new Set(parts.flatMap((each) => ('invalid' in each ? [] : (each.label ?? []))));
}

/** True if the text holds a number such as 1.234, whose value depends on the decimal mark. */
export function dependsOnMark(text: string): boolean {
  return /(?<![\d.,'’]|\d )[1-9]\d{0,2}[.,]\d{3}(?![.,]?\d)/.test(text);
}

/** Chooses the decimal mark for digits that can be read in two ways. Returns undefined if that would be a guess. */
function chooseMark(parts: Parts, column: Column, { marks, lang }: NumberContext): Mark | undefined {
  if (column.decimal) return column.decimal;
  const dotted = parts.digits.includes('.');
  const style = currencyGroup(parts, column);
  const proven = marks?.();
  if (proven?.has(style)) return proven.get(style) ?? undefined;
  if (style === '' && proven?.has('*')) return proven.get('*') ?? undefined;
  if (dotted && COMMA_CURRENCIES.test(style)) return proven?.get('*') === ',' ? ',' : undefined;
  if (proven?.get('*') === ',') return undefined;
  // A page in a language with a decimal comma may still hold numbers that a script wrote with a point.
  if (lang && writesDecimalComma(lang)) return undefined;
  return dotted && column.type === 'integer' && !parts.scale ? undefined : '.';
}

function canonical(amount: string, column: Column, currency = column.currency): string {
  // A fourth decimal keeps 1.234 from being read back as 1234, where it could be.
  const safe = column.decimal === ',' || COMMA_CURRENCIES.test(currency ?? '') ? toUnambiguousDecimal(amount) : amount;
  if (column.type !== 'money') return safe;
  const point = safe.indexOf('.');
  const padded = point < 0 ? `${safe}.00` : safe.padEnd(point + 3, '0');
  return currency === undefined ? padded : `${currency} ${padded}`;
}

/** Returns the number without its sign, as a plain decimal. */
function magnitude(parts: Parts, column: Column, context: NumberContext): string | Refusal {
  const { digits, exponent, scale } = parts;
  const mark = exponent === undefined && AMBIGUOUS_DIGITS.test(digits) ? chooseMark(parts, column, context) : null;
  if (mark === undefined)
    return { invalid: `can be read two ways: set the column's decimal to "." or ","`, option: 'decimal' };
  let amount: string | undefined;
  if (exponent === undefined)
    amount = mark ? parseDecimal(digits, mark) : (parseDecimal(digits, '.') ?? parseDecimal(digits, ','));
  else if (/^\d*[.,]?\d+$/.test(digits)) amount = new Big(`${digits.replace(',', '.')}e${exponent}`).toFixed();
  if (amount === undefined) return { invalid: 'is not one well-formed number' };
  return scale ? new Big(`${amount}e${scale}`).toFixed() : amount;
}

/** Gives the reason why a well-formed number does not belong in this column, if there is one. */
function misfit(
  { percent, currencies, label }: Parts,
  { type }: Column,
  { labels }: NumberContext,
): Refusal | undefined {
  if (type === 'percent' && currencies.length > 0) return { invalid: 'is money, not a percentage' };
  if (type === 'money' && percent) return { invalid: 'is a percentage, not money' };
  if (type !== 'percent' && percent)
    return { invalid: `is a percentage: make the column's type percent, or set its unit to "%"`, option: 'unit' };
  if (label && labels && labels().size > 1)
    return {
      invalid: "counts something else than other cells do: list the words as the column's unit",
      option: 'unit',
    };
  return undefined;
}

function currencyOf({ currencies }: Parts, column: Column, lang?: string): string | undefined {
  const currency = resolveCurrency(currencies, column.currency);
  const isDoubtful =
    lang &&
    currency !== column.currency &&
    currencies.length > 0 &&
    currencies.every((sign) => hasLocalMeaning(sign, lang));
  return isDoubtful ? '?' : currency;
}

export function readNumber(text: string, column: Column, context: NumberContext): ParsedValue {
  if (column.type !== 'money' && /^-?[1-9]\d*$/.test(text)) return { value: text };
  const refuse = (why: Refusal): Refusal => ({ ...why, invalid: `${quoted(text)} ${why.invalid}` });
  const parts = splitNumber(text, column, context.lang);
  if ('invalid' in parts) return refuse(parts);
  const unsigned = misfit(parts, column, context) ?? magnitude(parts, column, context);
  if (typeof unsigned !== 'string') return refuse(unsigned);
  if (column.type === 'integer' && unsigned.includes('.')) return refuse({ invalid: 'is not a whole number' });

  const amount = parts.negative && unsigned !== '0' ? `-${unsigned}` : unsigned;
  if (column.type !== 'money') return { value: canonical(amount, column) };
  const currency = currencyOf(parts, column, context.lang);
  if (currency === '?')
    return refuse({ invalid: `does not say which currency it is in: set the column's currency`, option: 'currency' });
  return { value: canonical(amount, column, currency) };
}
