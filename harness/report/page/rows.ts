// Shows a trial's rows against the expected ones, with the evidence under each wrong cell.
import type { Cell } from '../../../agent/contract/result.ts';
import { truncate } from '../../../agent/contract/format.ts';
import type { GradedRow, TrialRecord } from '../../trial/store/record.ts';
import { gradedRows } from '../format.ts';
import { aside, badge, h, leftOut, section, type Content, type Markup } from '../html.ts';

function valueHtml(value: string | null | undefined): Markup {
  if (value === null || value === undefined) return h`<i>empty</i>`;
  return h`<div class="${value.length > 24 ? 'long' : 'short'}">${truncate(value, 600)}</div>`;
}

function evidenceHtml(column: string, cell: Cell | undefined): Markup {
  if (!cell) return h`<div><b>${column}</b>: the agent gave no such cell.</div>`;
  const facts = Object.entries({
    how: cell.how,
    [cell.how === 'computed' ? 'formula' : 'raw text']: `“${truncate(cell.raw, 600)}”`,
    invalid: cell.invalid,
    place: cell.place,
    page: cell.url,
    step: cell.step,
  }).filter(([, fact]) => fact !== undefined);
  return h`<div><b>${column}</b>${facts.map(([name, fact]) => h` · <i>${name}</i> ${fact}`)}</div>`;
}

function rowHtml(row: GradedRow, columns: string[], record: TrialRecord): Markup {
  const actual = record.rows[row.actual ?? -1];
  const isSurplus = row.kind === 'extra' || row.kind === 'duplicate';
  const cells = columns.map((column) => {
    const expected = row.expected?.[column];
    const cell = actual?.[column];
    if (row.kind === 'missing') return h`<td class="warn">${valueHtml(expected)}</td>`;
    if (isSurplus) return h`<td class="warn">${valueHtml(cell?.value)}</td>`;
    if (row.wrong.includes(column))
      return h`<td class="bad wrong"><small>actual</small><b>${valueHtml(cell?.value)}</b>
        <div class="expected"><small>expected</small>${valueHtml(expected)}</div></td>`;
    // A cell can pass and still differ from the expected text, for example within a tolerance.
    const differs = expected !== undefined && expected !== (cell?.value ?? null);
    const remark = row.skipped?.includes(column)
      ? 'not checked: needs a model'
      : differs && `expected ${expected ?? 'empty'}`;
    return h`<td>${valueHtml(cell?.value)}${remark && h`<small class="expected">${remark}</small>`}</td>`;
  });
  const mark = row.kind === 'matched' ? badge('✓', 'good') : badge(row.kind, row.kind === 'wrong' ? 'bad' : 'warn');
  // An extra or duplicate row has no wrong cell, so the evidence of its first cell shows where it came from.
  const explained = actual && isSurplus ? columns.slice(0, 1) : row.wrong;
  const evidence = explained.map((column) => evidenceHtml(column, actual?.[column]));
  return h`<tr>${record.table && h`<td>${mark}</td>`}${cells}</tr>
    ${evidence.length > 0 && h`<tr class="evidence"><td></td><td colspan="${columns.length}">${evidence}</td></tr>`}`;
}

function tableHtml(record: TrialRecord, rows: GradedRow[]): Markup {
  const { table, task } = record;
  const columns = [...new Set([...Object.keys(task.columns ?? record.rows[0] ?? {}), ...(table?.columns ?? [])])];
  return h`<div class="frame" tabindex="0"><table><tr>${table && h`<th>Row</th>`}${columns.map((column) => h`<th>${column}</th>`)}</tr>
    ${rows.map((row) => rowHtml(row, columns, record))}</table></div>`;
}

function orderHtml({ table }: TrialRecord): Content {
  if (!table?.misordered) return undefined;
  const returned = table.rows.filter(({ actual }) => actual !== undefined);
  const keys = (rows: GradedRow[]): string => truncate(rows.map(({ key }) => key).join(', '), 600);
  const expected = table.rows.filter((row) => row.expected);
  const actual = returned.sort((a, b) => (a.actual ?? 0) - (b.actual ?? 0));
  return h`<p class="banner bad"><b>Wrong order:</b> ${table.misordered}<br>Expected: ${keys(expected)}<br>Actual: ${keys(actual)}</p>`;
}

export function differingRowsHtml(record: TrialRecord, limit: number): Content {
  const differing = gradedRows(record).filter(({ kind }) => kind !== 'matched');
  return [
    differing.length > 0 && tableHtml(record, differing.slice(0, limit)),
    leftOut(limit, differing.length, 'rows that differ', 'cells.csv'),
    orderHtml(record),
  ];
}

/** If there are more than `limit` rows, those that differ from the ground truth are shown first. */
export function rowsHtml(record: TrialRecord, limit: number): Content {
  const { table, task } = record;
  const rows = gradedRows(record);
  if (rows.length === 0) return undefined;
  const differing = rows.filter(({ kind }) => kind !== 'matched');
  const shown =
    rows.length > limit ? [...differing, ...rows.filter(({ kind }) => kind === 'matched')].slice(0, limit) : rows;
  const unchecked = Object.keys(task.columns ?? {}).filter((column) => table && !table.columns.includes(column));
  return section(
    table ? 'Expected against actual' : 'Rows, with no ground truth to compare',
    tableHtml(record, shown),
    table?.misordered && aside('The rows are listed in the expected order, which is not the order that they came in.'),
    unchecked.length > 0 && aside(`Not in the ground truth, so not compared: ${unchecked.join(', ')}.`),
    leftOut(shown.length, rows.length, differing.length > 0 ? 'rows, those that differ first' : 'rows', 'cells.csv'),
  );
}
