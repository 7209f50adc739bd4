// Says whether one cell is what the ground truth expects.
import Big from 'big.js';
import { HarnessError } from '../../../agent/contract/errors.ts';
import type { Cell } from '../../../agent/contract/result.ts';
import type { Column } from '../../../agent/contract/task.ts';
import { isNumeric, parseAmount } from '../../../agent/values/index.ts';
import { foldLoosely } from '../../../agent/values/text.ts';
import { comparableUrl } from '../../../agent/values/url.ts';
import { TOLERANCE } from '../../spec/expect.ts';
import type { TruthValue } from '../../truth/load.ts';
import { satisfies } from '../text.ts';

export type CellMatcher = (expected: TruthValue, cell: Cell | undefined) => boolean;

/** Gives the largest difference from the expected number that still counts as a match. */
type Margin = (expected: Big) => Big;

function parseTolerance(name: string, column: Column, tolerance: string): Margin {
  const [, amount, percent] = TOLERANCE.exec(tolerance.trim()) ?? [];
  const refuse = (why: string) => new HarnessError(`The tolerance for "${name}" ${why}.`);
  if (!isNumeric(column)) throw refuse(`needs a column of numbers, and this one is of type ${column.type}`);
  if (amount === undefined) throw refuse(`must be an amount such as 0.01, or a share such as 2%, not "${tolerance}"`);
  return (expected) => (percent ? expected.abs().times(amount).times('0.01') : new Big(amount));
}

function amountsMatch(expectedText: string, actualText: string, margin?: Margin): boolean {
  const expected = parseAmount(expectedText);
  const actual = parseAmount(actualText);
  if (!expected || !actual) return false;
  // If the ground truth names a currency, the cell must have the same one. Only a zero may leave it out.
  const isBareZero = actual.currency === undefined && actual.number.eq(0);
  if (expected.currency !== undefined && expected.currency !== actual.currency && !isBareZero) return false;
  if (!margin) return expected.number.eq(actual.number);
  return expected.number.minus(actual.number).abs().lte(margin(expected.number));
}

export function cellMatcher(name: string, column: Column, tolerance?: string): CellMatcher {
  const margin = tolerance === undefined ? undefined : parseTolerance(name, column, tolerance);
  return (expected, cell) => {
    const actual = cell?.value ?? null;
    if (cell?.invalid !== undefined) return false;
    if (expected === actual) return true;
    if (expected === null) return false;
    if (typeof expected === 'object') return satisfies(actual ?? '', expected, column.loose);
    if (actual === null) return false;
    if (column.type === 'prose') return satisfies(actual, { equals: expected }, column.loose);
    if (isNumeric(column)) return amountsMatch(expected, actual, margin);
    return comparableText(expected, column) === comparableText(actual, column);
  };
}

/** Returns the same text for any two values that match exactly. For example, `EUR 12.50` and `12.5` both give `12.5`. */
export function comparableText(value: string | null, column: Column): string {
  if (value === null) return '';
  if (column.loose) return foldLoosely(value);
  if (column.type === 'url') return comparableUrl(value);
  return (isNumeric(column) && parseAmount(value)?.number.toFixed()) || value;
}
