// Summarises the result table for the planner: a few of its rows, and the cells that need attention.
import { pluralize } from '../contract/format.ts';
import { findAnomalies } from './anomalies.ts';
import { listSome, quote } from './match.ts';
import type { ResultTable } from './result-table.ts';

const FIRST_ROWS = 5;
/** Up to this many new rows are all shown, so that the planner can comment on them without another read. */
const FEW_ROWS = 20;
const MAX_COLUMNS = 20;

/** `from` is the index of the first row that the step added. */
export function previewTable({ rows, names, columns }: ResultTable, from: number): string[] {
  if (rows.length === 0) return ['The table is empty.'];
  const start = from < rows.length ? from : 0;
  const shown = names.slice(0, MAX_COLUMNS);
  const line = (index: number): string => {
    const values = shown.map((name) => rows[index]?.[name]?.value ?? null);
    return `${index + 1}. ${values.map((value) => (value === null ? '(empty)' : quote(value, 80))).join(' | ')}`;
  };
  const lines = [`The table has ${pluralize(rows.length, 'row')}: ${shown.join(' | ')}`];
  const end = rows.length - start <= FEW_ROWS ? rows.length : start + FIRST_ROWS;
  for (let index = start; index < end; index++) lines.push(line(index));
  if (end < rows.length) lines.push('…', line(rows.length - 1));

  const empty: string[] = [];
  for (const name of shown) {
    const blank: string[] = [];
    const invalid: string[] = [];
    for (const [index, row] of rows.entries()) {
      if (row[name]?.invalid) invalid.push(`row ${index + 1}: ${row[name].invalid.slice(0, 200)}`);
      else if (row[name]?.value === null) blank.push(String(index + 1));
    }
    if (invalid.length > 0) lines.push(`Invalid in ${name}: ${listSome(invalid, 2, invalid.length, '; ')}.`);
    const optional = columns[name]?.optional ? ', which is allowed' : '';
    if (blank.length > 0)
      empty.push(`${name} in ${blank.length === rows.length ? 'every row' : `row ${listSome(blank, 3)}`}${optional}`);
  }
  if (empty.length > 0) lines.push(`Still empty: ${empty.join('; ')}.`);
  return [...lines, ...findAnomalies(rows, columns)];
}
