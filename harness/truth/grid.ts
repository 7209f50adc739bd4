// The grid that every ground-truth format is read into, and how its header row and columns are found.
import { HarnessError } from '../../agent/contract/errors.ts';
import { pluralize } from '../../agent/contract/format.ts';
import type { Column, Columns } from '../../agent/contract/task.ts';
import { quoted } from '../../agent/values/text.ts';
import type { RowsFile, TextCheck } from '../spec/expect.ts';

/** `{ number }` is a cell that the format itself marks as a number, as JSON does. It always has a decimal point. */
export type GridCell = string | null | { number: string } | TextCheck;

export interface Grid {
  /** Messages call the grid by this name, which is a file or a place in the spec. */
  name: string;
  rows: GridCell[][];
  /** Describes where a row is, for messages. */
  where(row: number): string;
  /** The grid came from a list of objects, so its first row holds their keys and every other row is data. */
  records?: boolean;
  /** Whether an object lacks this column's key, which is not the same as holding null. */
  lacks?(row: number, position: number): boolean;
  /** The file is separated by semicolons, which is usual in countries that write 1.234 for 1234. */
  semicolons?: boolean;
  /** Rows that a spreadsheet does not show. */
  hiddenRows?: Set<number>;
  /** Workbooks have this, because a cell's value depends on the column's type. A `url` column reads its link, say. */
  readColumn?(position: number, body: number[], column: Column): { cells: GridCell[]; warnings: string[] };
}

/** The header that each column has in the file. */
export type Headers = Map<string, string>;

export const MAX_TITLE_ROWS = 50;
const MAX_CELLS = 10_000_000;

const foldHeader = (header: GridCell | undefined) =>
  cellText(header)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}%#]/gu, '');
const isBlank = (cell: GridCell | undefined) => !cell || (typeof cell === 'string' && cell.trim() === '');

export function cellText(cell: GridCell | undefined): string {
  if (typeof cell === 'string') return cell;
  return cell && 'number' in cell ? cell.number : '';
}

export const isTextCheck = (cell: GridCell | undefined): cell is TextCheck =>
  typeof cell === 'object' && cell !== null && !('number' in cell);

export function checkSize(name: string, rows: number, columns: number): void {
  if (rows * columns > MAX_CELLS)
    throw new HarnessError(`${name}: there are more cells than the limit of ${MAX_CELLS}.`);
}

/** Finds the first row that has the most headers, and counts them. If no row has any, it takes the first filled row. */
export function headerRow(rows: GridCell[][], headers: Headers): { row: number; found: number } {
  const counts = rows.slice(0, MAX_TITLE_ROWS).map((row) => {
    const cells = new Set(row.map(foldHeader));
    return [...headers.values()].filter((header) => cells.has(foldHeader(header))).length;
  });
  const found = Math.max(0, ...counts);
  const row = found > 0 ? counts.indexOf(found) : rows.findIndex((cells) => !cells.every(isBlank));
  return { row: Math.max(0, row), found };
}

function findColumns(cells: GridCell[], headers: Headers, place: string): Map<string, number> {
  const positions = new Map<string, number>();
  const all = (same: (cell: GridCell) => boolean) => cells.flatMap((cell, i) => (same(cell) ? [i] : []));
  for (const [column, header] of headers) {
    const exact = all((cell) => cellText(cell).trim() === header);
    const [first, second] =
      exact.length > 0 ? exact : all((cell) => !isBlank(cell) && foldHeader(cell) === foldHeader(header));
    if (second !== undefined)
      throw new HarnessError(`${place}: two columns are headed ${quoted(header)}. Rename or remove one.`);
    if (first !== undefined) positions.set(column, first);
  }
  return positions;
}

/** Skips blank rows and repeats of the header. A row with too many or too few cells is an error. */
function findDataRows(grid: Grid, top: number, minWidth: number): number[] {
  const head = grid.rows[top] ?? [];
  const width = head.findLastIndex((cell) => !isBlank(cell)) + 1;
  const repeatsHeader = (row: GridCell[]) => width > 1 && head.every((cell, i) => cell === row[i]);
  const body: number[] = [];
  for (let i = top + 1; i < grid.rows.length; i++) {
    const row = grid.rows[i] ?? [];
    if (!grid.records && (row.every(isBlank) || repeatsHeader(row))) continue;
    const tooLong = row.length > head.length && !row.slice(width).every(isBlank);
    if (tooLong || row.length < minWidth) {
      const remedy = tooLong
        ? 'Put a cell that holds the delimiter in double quotes.'
        : 'Complete the row, or remove it if it is a note.';
      const count = pluralize(row.length, 'cell');
      throw new HarnessError(`${grid.where(i)}: this row has ${count}, and the header has ${width}. ${remedy}`);
    }
    body.push(i);
  }
  return body;
}

/** `positions` gives each column's position in a row, and `body` the indexes of the rows that hold data. */
export function findLayout(grid: Grid, headers: Headers, columns: Columns, options: Partial<RowsFile>) {
  const top = grid.records ? 0 : headerRow(grid.rows, headers).row;
  const head = grid.rows[top] ?? [];
  const place = grid.records ? grid.name : grid.where(top);
  if (head.every(isBlank))
    throw new HarnessError(`${grid.name}: there is no header row. For no rows, give the headers alone.`);
  const positions = findColumns(head, headers, place);

  const taken = new Set(positions.values());
  const unused = head.filter((cell, i) => !taken.has(i) && !isBlank(cell)).map((cell) => quoted(cellText(cell)));
  const warnings: string[] = [];
  for (const [column, header] of headers) {
    const mapped = options.headers?.[column] !== undefined;
    if (positions.has(column) || (columns[column]?.type === 'prose' && !mapped && positions.size > 0)) continue;
    // If the file has no unused header, the column cannot be there under another name, so it was left out on purpose.
    if (unused.length === 0 && !mapped)
      warnings.push(`${place}: there is no column ${quoted(column)}, so it is not compared.`);
    else
      throw new HarnessError(
        `${place}: no column is headed ${quoted(header)}. The other headers are ${unused.slice(0, 20).join(', ') || 'none'}. ` +
          `Rename one, or in expect.rows give headers: { ${column}: ITS HEADER }, or ignore: [${column}].`,
      );
  }

  const minWidth = Math.max(...[...positions].map(([column, i]) => (columns[column]?.optional ? 0 : i + 1)));
  const body = findDataRows(grid, top, minWidth);
  const hidden = body.find((i) => grid.hiddenRows?.has(i));
  if (hidden !== undefined)
    warnings.push(
      `${grid.where(hidden)}: hidden rows, such as this one, are read like any other. Delete those that are not expected.`,
    );
  return { positions, body, warnings };
}
