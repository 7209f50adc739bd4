// What code can see is odd about a table: duplicate identifiers, negative amounts, mixed currencies.
import type { Row } from '../../contract/result.ts';
import type { Columns } from '../../contract/task.ts';
import { counted } from '../../contract/words.ts';
import { quote, some } from './words.ts';

const SHOWN = 10;
const IDENTIFIER = /(^|[ _-])(id|no|number|code|sku|ref|reference|key)$/i;

function duplicates(rows: readonly Row[], name: string): string[] {
  const counts = new Map<string, number>();
  for (const row of rows) {
    const value = row[name]?.value;
    if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const repeated = [...counts].filter(([, count]) => count > 1);
  // A column of a few values, each in many rows, is a category and identifies nothing.
  if (repeated.length === 0 || (rows.length > 5 && counts.size * 2 < rows.length)) return [];
  const listed = repeated.slice(0, SHOWN).map(([value, count]) => `${quote(value)} is in ${count} rows`);
  return [`There is a duplicate identifier in ${name}: ${some(listed, SHOWN, repeated.length)}. Every row was kept.`];
}

function negatives(rows: readonly Row[], name: string, key: string): string[] {
  const found = [...rows.entries()].filter(
    ([, row]) => !row[name]?.invalid && /^([A-Z]{3} )?-/.test(row[name]?.value ?? ''),
  );
  if (found.length === 0) return [];
  const listed = found.slice(0, SHOWN).map(([index, row]) => {
    const id = key === name ? undefined : row[key]?.value;
    return `${row[name]?.value} for ${id ? quote(id) : `row ${index + 1}`}`;
  });
  return [
    `${name} has ${counted(found.length, 'negative amount')}, which may be ${found.length > 1 ? 'credit notes or refunds' : 'a credit note or a refund'}: ${some(listed, SHOWN, found.length)}.`,
  ];
}

function currencies(rows: readonly Row[], name: string): string[] {
  const codes = new Set(
    rows.flatMap(({ [name]: cell }) => (!cell?.invalid && /^[A-Z]{3}(?= )/.exec(cell?.value ?? '')?.[0]) || []),
  );
  return codes.size > 1
    ? [`${name} has mixed currencies (${[...codes].sort().join(', ')}), so its amounts cannot be added up.`]
    : [];
}

export function anomaliesIn(rows: readonly Row[], columns: Columns): string[] {
  const [key, ...rest] = Object.keys(rows[0] ?? {});
  if (key === undefined) return [];
  const identifiers = [key, ...rest.filter((name) => IDENTIFIER.test(name))].filter((name) =>
    ['text', 'integer', 'url'].includes(columns[name]?.type ?? 'text'),
  );
  const amounts = Object.keys(columns).filter((name) => columns[name]?.type === 'money');
  return [
    ...identifiers.flatMap((name) => duplicates(rows, name)),
    ...amounts.flatMap((name) => [...negatives(rows, name, key), ...currencies(rows, name)]),
  ];
}
