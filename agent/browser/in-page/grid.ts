// Writes a table's cells as lines of text, such as `| Oslo | 5 |`.
import { HEADER_RULE } from '../../documents/marks.ts';
import { layOutSpans, MAX_COLUMNS, type Span } from '../../extract/grid/spans.ts';
import { getLayout } from './layout.ts';

export interface GridCell extends Span {
  text: string;
  header: boolean;
}

/** A native rowspan ends with its section of the table, and a rowspan of 0 runs to that end. */
function rowsCovered({ rowSpan, parentElement }: HTMLTableCellElement): number {
  const most = rowSpan || Infinity;
  let rows = 1;
  for (let row = parentElement; rows < most && (row = row?.nextElementSibling as HTMLElement | null);)
    if (!getLayout(row).gone) rows++;
  return rows;
}

/** Reads the rows and columns that a cell declares that it covers. */
export function spanOf(cell: Element): Span {
  if (!cell.hasAttributes()) return { columns: 1, rows: 1, column: undefined };
  const isNative = cell instanceof HTMLTableCellElement;
  const count = (text: string | null): number => Math.min(MAX_COLUMNS, Math.max(0, Math.trunc(Number(text)) || 0));
  const index = count(cell.ariaColIndex);
  return {
    columns: count(cell.ariaColSpan) || (isNative ? cell.colSpan : 1),
    rows: count(cell.ariaRowSpan) || (isNative ? rowsCovered(cell) : 1),
    column: index > 0 ? index - 1 : undefined,
  };
}

/** False for a table that is only used for layout. Such a table reads better as plain text. */
export function isDataTable(table: HTMLTableElement, role: string | null): boolean {
  if (role === 'presentation' || role === 'none') return false;
  const { rows } = table;
  if (table.tHead || table.caption || rows[0]?.querySelector(':scope > th')) return true;
  if (rows.length < 2 || table.querySelector('table, h1, h2, nav, main')) return false;
  return Array.prototype.some.call(rows, (row: HTMLTableRowElement) => row.cells.length > 1);
}

/** Writes each cell in its first slot. A short label is repeated down its span, so that each line can be read alone. */
function slotTexts(rows: GridCell[][]): string[][] {
  return layOutSpans(rows).map((slots, row, grid) =>
    slots.map((cell, at) => {
      if (!cell || (cell.columns > 1 && slots[at - 1] === cell)) return '';
      const isRepeat = cell.rows > 1 && grid[row - 1]?.[at] === cell;
      return isRepeat && (cell.text.length > 40 || /\p{Cc}/u.test(cell.text)) ? '' : cell.text;
    }),
  );
}

/** Says so if the table declares more rows or columns than it has drawn. */
export function undrawnNote(table: Element, rows: GridCell[][]): string {
  const declared: string[] = [];
  const [rowCount, columnCount] = [Number(table.ariaRowCount), Number(table.ariaColCount)];
  const drawn = table.querySelectorAll('tr, [role=row]').length;
  if (rowCount > Math.max(rows.length, drawn)) declared.push(`${rowCount} rows`);
  const isNarrower = (slots: unknown[]): boolean => slots.filter(Boolean).length < columnCount;
  if (columnCount > 0 && layOutSpans(rows).every(isNarrower)) declared.push(`${columnCount} columns`);
  return rows.length > 0 && declared.length > 0 ? `(part of a table of ${declared.join(' and ')})\n` : '';
}

/** Empty rows and columns are spacers, and are left out. */
export function gridText(rows: GridCell[][]): string {
  const grid = slotTexts(rows);
  const used: boolean[] = [];
  for (const cells of grid) for (let at = 0; at < cells.length; at++) if (cells[at]) used[at] = true;
  let text = '';
  let first = true;
  grid.forEach((cells, row) => {
    if (!cells.some(Boolean)) return;
    let line = '\n|';
    for (let at = 0; at < used.length; at++) if (used[at]) line += cells[at] ? ` ${cells[at]} |` : '|';
    text += line;
    if (first && rows[row]!.every((cell) => cell.header || !cell.text)) text += `\n${HEADER_RULE}`;
    first = false;
  });
  return `${text}\n`;
}
