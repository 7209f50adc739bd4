// A value of the same type as a cell's that nobody could call right.
import type { Column } from '../../../agent/contract/task.ts';
import { isNumeric, numberOf } from '../../../agent/values/index.ts';

const DAY_MS = 86_400_000;

/** Undefined when the type has no other value. A number is off by half, so only an absurd tolerance lets it by. */
export function wrongValue(value: string | null, column: Column): string | undefined {
  if (isNumeric(column)) {
    const number = numberOf(value ?? '0');
    const currency = /^[A-Z]{3} /.exec(value ?? '')?.[0] ?? '';
    return currency + (number?.plus(number.abs().div(2).round()).plus(1).toFixed() ?? '1');
  }
  switch (column.type) {
    case 'date':
      return new Date((Date.parse(value ?? '') || 0) + DAY_MS).toISOString().slice(0, 10);
    case 'boolean':
      return String(value !== 'true');
    case 'enum':
      return column.values?.find((other) => other.toLowerCase() !== value?.toLowerCase());
    case 'url':
      return new URL('/somewhere-else', URL.canParse(value ?? '') ? (value ?? '') : 'https://example.test').href;
    default:
      return 'something else';
  }
}
