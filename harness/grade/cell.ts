// Whether one cell is what the ground truth expects.
import Big from 'big.js';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Cell } from '../../agent/contract/result.ts';
import type { Column } from '../../agent/contract/task.ts';
import { isNumeric, numberOf } from '../../agent/values/index.ts';
import { TOLERANCE } from '../spec/schema.ts';
import type { TruthRow } from '../spec/truth.ts';
import { satisfies } from './words.ts';

export type Comparer = (expected: TruthRow[string], cell: Cell | undefined) => boolean;

const currencyIn = (value: string) => /^[A-Z]{3}/.exec(value)?.[0];

function allowanceOf(name: string, column: Column, tolerance: string): (expected: Big) => Big {
  const [, amount, percent] = TOLERANCE.exec(tolerance.trim()) ?? [];
  if (!isNumeric(column))
    throw new HarnessError(
      `The tolerance for "${name}" needs a column of numbers, and this one is of type ${column.type}.`,
    );
  if (amount === undefined)
    throw new HarnessError(
      `The tolerance for "${name}" must be an amount such as 0.01, or a share such as 2%, not "${tolerance}".`,
    );
  return (expected) => (percent ? expected.abs().times(amount).times('0.01') : new Big(amount));
}

export function comparerOf(name: string, column: Column, tolerance?: string): Comparer {
  const allowance = tolerance === undefined ? undefined : allowanceOf(name, column, tolerance);
  return (expected, cell) => {
    const actual = cell?.value ?? null;
    if (cell?.invalid !== undefined) return false;
    if (expected === actual) return true;
    if (expected === null) return false;
    if (typeof expected === 'object') return satisfies(actual ?? '', expected);
    if (actual === null) return false;
    if (column.type === 'prose') return satisfies(actual, { equals: expected });
    const [a, b] = isNumeric(column) ? [numberOf(expected), numberOf(actual)] : [];
    if (!a || !b) return false;
    // Ground truth that names no currency asks for none. One that does must get it, unless the amount is zero.
    const [wanted, given] = [currencyIn(expected), currencyIn(actual)];
    if (wanted !== undefined && wanted !== given && !(given === undefined && b.eq(0))) return false;
    return allowance ? a.minus(b).abs().lte(allowance(a)) : a.eq(b);
  };
}

/** Equal for any two values that match exactly. */
export function hashOf(value: string | null | undefined, column: Column): string {
  if (value === null || value === undefined) return '';
  return isNumeric(column) ? value.replace(/^[A-Z]{3} /, '').replace(/\.0+$|(\.\d*[1-9])0+$/, '$1') : value;
}
