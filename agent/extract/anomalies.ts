// Finds what looks odd in a result table: duplicate identifiers, negative amounts and mixed currencies.
import { pluralize } from '../contract/format.ts';
import type { Cell, Row } from '../contract/result.ts';
import type { Columns } from '../contract/task.ts';
import { parseAmount, type Amount } from '../values/index.ts';
import { listSome, quote } from './match.ts';

const MAX_LISTED = 10;
const IDENTIFIER = /(^|[ _-])(id|no|number|code|sku|ref|reference|key)$/i;

function duplicateNotes(rows: readonly Row[], name: string): string[] {
  const counts = new Map<string, number>();
  for (const row of rows) {
    const value = row[name]?.value;
    if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const repeated = [...counts].filter(([, count]) => count > 1);
  // A column with a few values that each fill many rows is a category, so its repeats are expected.
  if (repeated.length === 0 || (rows.length > 5 && counts.size * 2 < rows.length)) return [];
  const listed = repeated.slice(0, MAX_LISTED).map(([value, count]) => `${quote(value)} is in ${count} rows`);
  return [
    `There is a duplicate identifier in ${name}: ${listSome(listed, MAX_LISTED, repeated.length)}. Every row was kept.`,
  ];
}

function amountInCell(cell: Cell | undefined): Amount | undefined {
  return cell?.value && !cell.invalid ? parseAmount(cell.value) : undefined;
}

function negativeAmountNotes(rows: readonly Row[], name: string, key: string): string[] {
  const found = [...rows.entries()].filter(([, row]) => amountInCell(row[name])?.number.lt(0));
  if (found.length === 0) return [];
  const listed = found.slice(0, MAX_LISTED).map(([index, row]) => {
    const id = key === name ? undefined : row[key]?.value;
    return `${row[name]?.value} for ${id ? quote(id) : `row ${index + 1}`}`;
  });
  const meaning = found.length > 1 ? 'credit notes or refunds' : 'a credit note or a refund';
  const count = pluralize(found.length, 'negative amount');
  return [`${name} has ${count}, which may be ${meaning}: ${listSome(listed, MAX_LISTED, found.length)}.`];
}

function mixedCurrencyNotes(rows: readonly Row[], name: string): string[] {
  const codes = new Set(rows.flatMap((row) => amountInCell(row[name])?.currency ?? []));
  if (codes.size < 2) return [];
  return [`${name} has mixed currencies (${[...codes].sort().join(', ')}), so its amounts cannot be added up.`];
}

export function findAnomalies(rows: readonly Row[], columns: Columns): string[] {
  const [key, ...rest] = Object.keys(rows[0] ?? {});
  if (key === undefined) return [];
  const identifiers = [key, ...rest.filter((name) => IDENTIFIER.test(name))].filter((name) =>
    ['text', 'integer', 'url'].includes(columns[name]?.type ?? 'text'),
  );
  const amounts = Object.keys(columns).filter((name) => columns[name]?.type === 'money');
  return [
    ...identifiers.flatMap((name) => duplicateNotes(rows, name)),
    ...amounts.flatMap((name) => [...negativeAmountNotes(rows, name, key), ...mixedCurrencyNotes(rows, name)]),
  ];
}
