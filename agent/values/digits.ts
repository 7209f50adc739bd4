// Digits with grouping and a decimal mark, in any country's style, as an exact decimal.
import Big from 'big.js';

export type Mark = '.' | ',';

const grouped = (separator: string) =>
  `[1-9]\\d{0,2}(?:${separator}\\d{3})+` + (separator === ',' ? '|[1-9]\\d?(?:,\\d\\d)+,\\d{3}' : '');
const shape = (separator: string, mark: string) =>
  new RegExp(`^(\\d*|${[separator, ' ', "['’]"].map(grouped).join('|')})(?:${mark}(\\d+))?$`);
const SHAPES = { '.': shape(',', '\\.'), ',': shape('\\.', ',') };

/** 1.234 and 1,234 are the only shapes whose value depends on the decimal mark. */
export const TWO_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Without needless zeros. Undefined if the digits are not well formed with this mark. */
export function decimalOf(digits: string, mark: Mark): string | undefined {
  const match = SHAPES[mark].exec(digits);
  if (!match) return undefined;
  const whole = (match[1] ?? '').replace(/^0+|\D/g, '') || '0';
  const fraction = match[2]?.replace(/0+$/, '');
  return fraction ? `${whole}.${fraction}` : whole;
}

/** The decimal mark that these digits prove, if they can be read in one way only. */
export function markOf(digits: string): Mark | undefined {
  const [dot, comma] = [SHAPES['.'].test(digits), SHAPES[','].test(digits)];
  return dot === comma ? undefined : dot ? '.' : ',';
}

/** A program's number, which has a decimal point and no grouping, as text that no column can read otherwise. */
export function unmistakable(number: string): string {
  return TWO_WAYS.test(number.replace('-', '')) ? `${number}0` : number;
}

/** The amount in a canonical number or sum of money. */
export function numberOf(value: string): Big | undefined {
  const amount = /^(?:[A-Z]{3} )?(-?\d+(?:\.\d+)?)$/.exec(value)?.[1];
  return amount === undefined ? undefined : new Big(amount);
}
