// In the page: a table's cells, as lines of text whose columns line up.
import { RULE } from './marks.ts';

export interface GridCell {
  text: string;
  header: boolean;
  columns: number;
  rows: number;
}

/** A table that only arranges things on the page reads better as text. */
export function isDataTable(table: HTMLTableElement, role: string | null): boolean {
  if (role === 'presentation' || role === 'none') return false;
  const { rows } = table;
  if (table.tHead || table.caption || rows[0]?.querySelector(':scope > th')) return true;
  if (rows.length < 2 || table.querySelector('table, h1, h2, nav, main')) return false;
  return Array.prototype.some.call(rows, (row: HTMLTableRowElement) => row.cells.length > 1);
}

function spread(rows: GridCell[][]): string[][] {
  const grid: string[][] = rows.map(() => []);
  rows.forEach((cells, row) => {
    let column = 0;
    for (const { text, columns, rows: height } of cells) {
      while (grid[row]![column] !== undefined) column++;
      // A short label is repeated down its span, so that each line can be read alone.
      const again = height > 1 && text.length <= 40 && !/\p{Cc}/u.test(text) ? text : '';
      for (let down = 0; down < height && row + down < rows.length; down++)
        for (let across = 0; across < columns; across++)
          grid[row + down]![column + across] = across ? '' : down ? again : text;
      column += columns;
    }
  });
  return grid;
}

/** Empty rows and columns are spacers, and are left out. */
export function gridText(rows: GridCell[][]): string {
  const grid = spread(rows);
  const used: boolean[] = [];
  for (const cells of grid) for (let at = 0; at < cells.length; at++) if (cells[at]) used[at] = true;
  let text = '';
  let first = true;
  grid.forEach((cells, row) => {
    if (!cells.some(Boolean)) return;
    let line = '\n|';
    for (let at = 0; at < used.length; at++) if (used[at]) line += cells[at] ? ` ${cells[at]} |` : '|';
    text += line;
    if (first && rows[row]!.every((cell) => cell.header || !cell.text)) text += `\n${RULE}`;
    first = false;
  });
  return `${text}\n`;
}
