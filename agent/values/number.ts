// Integers, numbers, percentages and money, with whatever a page writes around them.
import Big from 'big.js';
import type { Column } from '../contract/task.ts';
import { currenciesOf, currencyOf } from './currency.ts';
import { decimalOf, markOf, TWO_WAYS, unmistakable, type Mark } from './digits.ts';
import { quoted, type Reading } from './reading.ts';

interface Parts {
  digits: string;
  exponent?: string;
  negative: boolean;
  percent: boolean;
  currencies: string[];
}

/** Most cells are this simple, and need no search for words. */
const USUAL = /^(?:([A-Z]{3}|[$€£]) ?)?(-?)(\d(?:[\d.,]{0,60}\d)?)$/;
const ONE_NUMBER = /^(\D*?)((?:(?<![\p{L}.])\.)?\d(?:[\d.,'’ ]*\d)?)(?:[eE]([+-]?\d{1,3}))?(\D*)$/u;
const TOKEN = /\$US|[A-Z]{1,2}[$¥]|[\p{L}\p{M}]+|\S/gu;
const SCALE =
  /^(k|m|b|t|mm|mn|bn|tn|mil|mln|bln|mio|mrd|md|tsd|cr|dr|c|p|bps?|cents?|pence|(hundred|thousand|dozen|lakh|lac|crore)s?|(m|b|tr)(ill?[ij][oa]|ill[oó]|ilh[ãõ])\p{L}*|[万萬億亿千百兆만억¢‰]\p{L}*|тыс|млн|млрд)$/iu;
const QUALIFIER =
  /^(minus|negative|down|loss|less|more|over|under|above|below|least|most|about|around|approx|approximately|nearly|almost|up|not|half|[<>≤≥~≈±▼↓])$/i;
/** Countries that use these write 1.234 for a thousand and more. */
const COMMA_CURRENCIES = /^(EUR|BRL|ARS|CLP|COP|DKK|NOK|SEK|ISK|IDR|TRY|VND|RON|PLN|CZK|HUF)$/;

/** The parts of a number, or why the text is not exactly one number. */
function partsOf(text: string, column: Column): Parts | string {
  const usual = USUAL.exec(text);
  if (usual && (!usual[1] || currenciesOf(usual[1]).length > 0))
    return {
      digits: usual[3] ?? '',
      negative: usual[2] === '-',
      percent: false,
      currencies: usual[1] ? [usual[1]] : [],
    };
  if (text.startsWith('#DIV/')) return "is a spreadsheet's error";

  // Beside a price, the same arrow would only say that it has fallen.
  const signed = text.replace(/^[▼▾↓] ?[-−]?(?=\d[\d.,]* ?%$)/, '-');
  const ascii = signed.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')).replace(/[−–—‒‑﹣]/g, '-');
  const match = text.length > 200 ? null : ONE_NUMBER.exec(ascii.replace(/(?<=\d)[.,]-+(?= |$)/, ''));
  if (!match) return /\d/.test(text) ? 'is not one number' : 'is not a number';
  const [, before = '', digits = '', exponent, after = ''] = match;
  const parts: Parts = { digits, exponent, negative: false, percent: false, currencies: [] };
  if (before === '' && after === '') return parts;

  const [lead, tail] = [before.match(TOKEN) ?? [], after.match(TOKEN) ?? []];
  const isCurrency = (word: string) => word === column.currency || currenciesOf(word).length > 0;
  parts.currencies = [...lead, ...tail].filter(isCurrency);
  const [left = [], right = []] = [lead, tail].map((words) => words.filter((word) => !isCurrency(word)));
  const around = [...left, ...right];

  if (
    right.slice(0, 2).some((word, i) => SCALE.test(word) && (i === 0 || !/^[\p{L}/]/u.test(right[0] ?? ''))) ||
    around.some((word) => word.length > 4 && SCALE.test(word))
  )
    return 'is scaled or abbreviated, so it is not an exact number';
  if (around.some((word) => QUALIFIER.test(word)) || right[0] === '+' || /[\p{No}]/u.test(text))
    return 'is a bound, an estimate or a change, not an exact number';
  if (/\p{L}-?$/u.test(before) && !isCurrency(lead.findLast((word) => word !== '-') ?? ''))
    return 'is a name, not a number';
  const mayBeCode = column.type === 'money' && parts.currencies.length === 0;
  if (around.some((word) => /\p{Sc}/u.test(word) || (mayBeCode && /^[A-Z]{3,4}$/.test(word))))
    return 'has a currency that is not known';

  const signs = left.join('');
  const minus = /-\(?$/.test(signs);
  if (/[\p{L}:]/u.test(signs) && minus && /- /.test(before)) return 'has a dash that may or may not be a minus sign';
  const brackets = /^\(-?$/.test(signs) && right.includes(')');
  if (brackets && /^\p{L}/u.test(right[0] ?? '')) return { ...parts, negative: minus };
  if (signs.endsWith('(') && !brackets && !minus && column.type !== 'integer')
    return 'has brackets that may or may not mean a negative';
  parts.negative = minus || brackets || right.join('') === '-';
  parts.percent = around.includes('%');
  return parts;
}

/** Whose style a cell follows: in one column, euros and dollars may each be written in their own. */
const styleOf = (parts: Parts, column: Column) => currencyOf(parts.currencies, column.currency) ?? '';

/** The decimal mark that the cells prove, for each currency and (as `*`) for all; null where they disagree. */
export type Marks = Map<string, Mark | null>;

export function marksOf(texts: string[], column: Column): Marks {
  const marks: Marks = new Map();
  for (const text of texts) {
    const parts = /[.,]/.test(text) ? partsOf(text, column) : '';
    const mark = typeof parts === 'string' ? undefined : markOf(parts.digits);
    if (typeof parts === 'string' || !mark) continue;
    for (const style of ['*', styleOf(parts, column)])
      marks.set(style, marks.has(style) && marks.get(style) !== mark ? null : mark);
  }
  return marks;
}

/** True if the text holds a number such as 1.234, whose value depends on the decimal mark. */
export function dependsOnMark(text: string): boolean {
  return /(?<![\d.,'’]|\d )[1-9]\d{0,2}[.,]\d{3}(?![.,]?\d)/.test(text);
}

/** For digits that can be read two ways. Undefined when choosing would be a guess. */
function chooseMark(parts: Parts, column: Column, marks?: () => Marks): Mark | undefined {
  if (column.decimal) return column.decimal;
  const dotted = parts.digits.includes('.');
  const style = styleOf(parts, column);
  const proven = marks?.();
  if (proven?.has(style)) return proven.get(style) ?? undefined;
  if (style === '' && proven?.has('*')) return proven.get('*') ?? undefined;
  if (dotted && COMMA_CURRENCIES.test(style)) return proven?.get('*') === ',' ? ',' : undefined;
  if (proven?.get('*') === ',') return undefined;
  return dotted && column.type === 'integer' ? undefined : '.';
}

function canonical(amount: string, column: Column, currency = column.currency): string {
  // A fourth decimal keeps 1.234 from being read back as 1234, where it could be.
  const safe = column.decimal === ',' || COMMA_CURRENCIES.test(currency ?? '') ? unmistakable(amount) : amount;
  if (column.type !== 'money') return safe;
  const point = safe.indexOf('.');
  const padded = point < 0 ? `${safe}.00` : safe.padEnd(point + 3, '0');
  return currency === undefined ? padded : `${currency} ${padded}`;
}

export function readNumber(text: string, column: Column, marks?: () => Marks): Reading {
  if (column.type !== 'money' && /^-?[1-9]\d*$/.test(text)) return { value: text };
  const invalid = (why: string) => ({ invalid: `${quoted(text)} ${why}` });
  const parts = partsOf(text, column);
  if (typeof parts === 'string') return invalid(parts);

  const { digits } = parts;
  const mark = parts.exponent === undefined && TWO_WAYS.test(digits) ? chooseMark(parts, column, marks) : null;
  if (mark === undefined) return invalid(`can be read two ways: set the column's decimal to "." or ","`);
  let amount: string | undefined;
  if (parts.exponent === undefined)
    amount = mark ? decimalOf(digits, mark) : (decimalOf(digits, '.') ?? decimalOf(digits, ','));
  else if (/^\d*[.,]?\d+$/.test(digits)) amount = new Big(`${digits.replace(',', '.')}e${parts.exponent}`).toFixed();
  if (amount === undefined) return invalid('is not one well-formed number');
  if (column.type === 'integer' && amount.includes('.')) return invalid('is not a whole number');
  if (parts.negative && amount !== '0') amount = `-${amount}`;

  if (column.type === 'percent' && parts.currencies.length > 0) return invalid('is money, not a percentage');
  if (column.type !== 'money') return { value: canonical(amount, column) };
  if (parts.percent) return invalid('is a percentage, not money');
  const currency = currencyOf(parts.currencies, column.currency);
  if (currency === '?') return invalid(`does not say which currency it is in: set the column's currency`);
  return { value: canonical(amount, column, currency) };
}
