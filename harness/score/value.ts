// Applies a check on words, or on one typed value, to an answer or to a field of a request.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Column } from '../../agent/contract/task.ts';
import { readValue } from '../../agent/values/index.ts';
import type { ValueCheck } from '../spec/expect.ts';
import { cellMatcher } from './table/cell.ts';
import { describeTextCheck, satisfies } from './text.ts';

function columnOf({ equals: _equals, oneOf: _oneOf, tolerance: _tolerance, type, ...options }: ValueCheck) {
  return type && ({ ...options, type } satisfies Column);
}

/** The text may be a sentence of one value, so it is also read without a last full stop. */
function readingsOf(text: string, column: Column, baseUrl?: string) {
  return [text, text.trim().replace(/(?<!\.)[.。]$/, '')].map((each) => readValue(each, column, { baseUrl }));
}

export function describeValueCheck(check: ValueCheck): string {
  const margin = check.tolerance && `, within ${check.tolerance}`;
  return describeTextCheck(check) + (check.type ? ` as ${check.type}${margin ?? ''}` : '');
}

export function meetsValueCheck(text: string, check: ValueCheck, baseUrl?: string): boolean {
  const column = columnOf(check);
  if (!column) return satisfies(text, check);
  const matches = cellMatcher('answer', column, check.tolerance);
  const values = readingsOf(text, column, baseUrl).flatMap((read) => ('value' in read ? [read.value] : []));
  return [check.equals ?? [], check.oneOf ?? []].flat().some((written) => {
    const expected = readValue(written, column, { baseUrl });
    if ('invalid' in expected)
      throw new HarnessError(`The spec expects what is not a value of the type ${column.type}: ${expected.invalid}.`);
    return values.some((value) => matches(expected.value, { value, raw: text, how: 'stated' }));
  });
}

/** Why the text is not one value of the check's type, if it is not. */
export function whyUnreadable(text: string, check: ValueCheck, baseUrl?: string): string | undefined {
  const column = columnOf(check);
  const read = column && readingsOf(text, column, baseUrl).at(-1);
  return read && 'invalid' in read ? read.invalid : undefined;
}
