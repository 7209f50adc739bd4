// A trial's rows, expected against actual, with the evidence under each wrong cell.
import type { Cell } from '../../agent/contract/result.ts';
import { shortened } from '../../agent/contract/words.ts';
import type { GradedRow, TrialRecord } from '../grade/record.ts';
import { aside, badge, h, leftOut, section, type Content, type Markup } from './html.ts';

function valueHtml(value: string | null | undefined): Markup {
  if (value === null || value === undefined) return h`<i>empty</i>`;
  return h`<div class="${value.length > 24 ? 'long' : 'short'}">${shortened(value, 600)}</div>`;
}

function evidenceHtml(column: string, cell: Cell | undefined): Markup {
  if (!cell) return h`<div><b>${column}</b>: the agent gave no such cell.</div>`;
  const facts = Object.entries({
    how: cell.how,
    [cell.how === 'computed' ? 'formula' : 'raw text']: `“${shortened(cell.raw, 600)}”`,
    invalid: cell.invalid,
    place: cell.place,
    page: cell.url,
    step: cell.step,
  }).filter(([, fact]) => fact !== undefined);
  return h`<div><b>${column}</b>${facts.map(([name, fact]) => h` · <i>${name}</i> ${fact}`)}</div>`;
}

function rowHtml(row: GradedRow, columns: string[], record: TrialRecord, graded: boolean): Markup {
  const actual = record.rows[row.actual ?? -1];
  const cells = columns.map((column) => {
    const [expected, cell] = [row.expected?.[column], actual?.[column]];
    if (row.kind === 'missing') return h`<td class="warn">${valueHtml(expected)}</td>`;
    if (row.kind === 'extra' || row.kind === 'duplicate') return h`<td class="warn">${valueHtml(cell?.value)}</td>`;
    if (row.wrong.includes(column))
      return h`<td class="bad wrong"><small>actual</small><b>${valueHtml(cell?.value)}</b>
        <div class="expected"><small>expected</small>${valueHtml(expected)}</div></td>`;
    // A tolerance, or a check on prose, lets a cell pass that does not read the same.
    const differs = expected !== undefined && expected !== (cell?.value ?? null);
    const remark = row.skipped?.includes(column)
      ? 'not checked: needs a model'
      : differs && `expected ${expected ?? 'empty'}`;
    return h`<td>${valueHtml(cell?.value)}${remark && h`<small class="expected">${remark}</small>`}</td>`;
  });
  const mark = row.kind === 'matched' ? badge('✓', 'good') : badge(row.kind, row.kind === 'wrong' ? 'bad' : 'warn');
  const doubted = row.kind === 'wrong' ? row.wrong : row.kind !== 'matched' && actual ? columns.slice(0, 1) : [];
  const evidence = doubted.map((column) => evidenceHtml(column, actual?.[column]));
  return h`<tr>${graded && h`<td>${mark}</td>`}${cells}</tr>
    ${evidence.length > 0 && h`<tr class="evidence"><td></td><td colspan="${columns.length}">${evidence}</td></tr>`}`;
}

/** Past `limit` rows, those that differ are the ones kept. */
export function rowsHtml(record: TrialRecord, limit: number): Content {
  const { table, task } = record;
  const columns = [...new Set([...Object.keys(task.columns ?? record.rows[0] ?? {}), ...(table?.columns ?? [])])];
  const rows =
    table?.rows ?? record.rows.map((_, actual): GradedRow => ({ key: '', kind: 'matched', actual, wrong: [] }));
  if (rows.length === 0) return undefined;
  const differing = rows.filter(({ kind }) => kind !== 'matched');
  const shown =
    rows.length > limit ? [...differing, ...rows.filter(({ kind }) => kind === 'matched')].slice(0, limit) : rows;
  const unchecked = table ? columns.filter((column) => !table.columns.includes(column)) : [];
  return section(
    table ? 'Expected against actual' : 'Rows, with no ground truth to compare',
    h`<div class="frame"><table><tr>${table && h`<th></th>`}${columns.map((column) => h`<th>${column}</th>`)}</tr>
      ${shown.map((row) => rowHtml(row, columns, record, table !== undefined))}</table></div>`,
    table?.misordered && h`<p class="banner bad">${table.misordered}</p>`,
    unchecked.length > 0 && aside(`Not in the ground truth, so not compared: ${unchecked.join(', ')}.`),
    leftOut(shown.length, rows.length, differing.length > 0 ? 'rows, those that differ first' : 'rows', 'cells.csv'),
  );
}
