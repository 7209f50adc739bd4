// Reads digits with grouping and a decimal mark, in any country's style, into an exact decimal.
import Big from 'big.js';

export type Mark = '.' | ',';

const grouped = (separator: string) =>
  `[1-9]\\d{0,2}(?:${separator}\\d{3})+` + (separator === ',' ? '|[1-9]\\d?(?:,\\d\\d)+,\\d{3}' : '');
const shape = (separator: string, mark: string) =>
  new RegExp(`^(\\d*|${[separator, ' ', "['’]"].map(grouped).join('|')})(?:${mark}(\\d+))?$`);
const SHAPES = { '.': shape(',', '\\.'), ',': shape('\\.', ',') };

/** Matches numbers such as 1.234 and 1,234, the only ones whose value depends on which mark is the decimal mark. */
export const AMBIGUOUS_DIGITS = /^[1-9]\d{0,2}[.,]\d{3}$/;

const DIGIT = /\p{Nd}/u;

/** Unicode keeps each script's digits in a run from zero to nine, and some runs follow one another. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let value = 0;
  while (DIGIT.test(String.fromCodePoint(code - value - 1))) value++;
  return String(value % 10);
}

/** Rewrites any script's digits, Arabic separators and full-width signs in ASCII. */
export function toAsciiDigits(text: string): string {
  if (!/[\u0600-\uffff]/.test(text)) return text;
  return text
    .replace(/[！-～]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replace(/٫(\d{3})(?!\d)/g, (_, decimals: string) => `.${decimals}0`)
    .replace(/[٫٬٪]/g, (sign) => ".'%".charAt('٫٬٪'.indexOf(sign)));
}

/** Returns the plain decimal without needless zeros, or undefined if the digits are malformed for this decimal mark. */
export function parseDecimal(digits: string, mark: Mark): string | undefined {
  const match = SHAPES[mark].exec(digits);
  if (!match) return undefined;
  const whole = (match[1] ?? '').replace(/^0+|\D/g, '') || '0';
  const fraction = match[2]?.replace(/0+$/, '');
  return fraction ? `${whole}.${fraction}` : whole;
}

/** Returns the decimal mark that these digits prove, if they can be read in only one way. */
export function provenMark(digits: string): Mark | undefined {
  const fitsDot = SHAPES['.'].test(digits);
  if (fitsDot === SHAPES[','].test(digits)) return undefined;
  return fitsDot ? '.' : ',';
}

/** Adds a zero to a plain decimal such as 1.234, so that no column can read its point as a thousands separator. */
export function toUnambiguousDecimal(number: string): string {
  return AMBIGUOUS_DIGITS.test(number.replace('-', '')) ? `${number}0` : number;
}

export interface Amount {
  number: Big;
  currency?: string;
}

/** Splits a canonical number or amount, such as `-12.5` or `EUR 12.50`. Returns undefined for any other text. */
export function parseAmount(value: string): Amount | undefined {
  const [, currency, digits] = /^(?:([A-Z]{3}) )?(-?\d+(?:\.\d+)?)$/.exec(value) ?? [];
  return digits === undefined ? undefined : { number: new Big(digits), currency };
}

export function parseNumber(value: string): Big | undefined {
  return parseAmount(value)?.number;
}
