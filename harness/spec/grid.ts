// What every ground-truth format is read into, and how its header row and columns are found.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Column, Columns } from '../../agent/contract/task.ts';
import { quoted } from '../../agent/values/reading.ts';
import type { RowsFile, Words } from './schema.ts';

/** A `number` is one that the format itself typed, so no decimal mark applies to it. */
export type Entry = string | null | { number: string } | Words;

export interface Grid {
  /** The file, or the place in the spec. */
  name: string;
  rows: Entry[][];
  /** The place of a row, for messages. */
  where(row: number): string;
  /** A list of objects: the first row holds its keys, and no row is a title or a blank. */
  records?: boolean;
  /** Separated by semicolons, as in countries that write 1.234 for a thousand and more. */
  semicolons?: boolean;
  /** Rows that a spreadsheet does not show. */
  hiddenRows?: Set<number>;
  /** For a format whose cells give more than `rows` holds, once the column's type is known. */
  readColumn?(position: number, body: number[], column: Column): { entries: Entry[]; warnings: string[] };
}

/** The header that each column has in the file. */
export type Headers = Map<string, string>;

export interface Layout {
  /** Each column's position in a row. */
  positions: Map<string, number>;
  /** Which of the grid's rows hold data. */
  body: number[];
  warnings: string[];
}

export const MAX_TITLE_ROWS = 50;
const MAX_CELLS = 10_000_000;

const loose = (header: Entry | undefined) =>
  textIn(header)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}%#]/gu, '');
const isBlank = (entry: Entry | undefined) => !entry || (typeof entry === 'string' && entry.trim() === '');

export function textIn(entry: Entry | undefined): string {
  return typeof entry === 'string' ? entry : entry && 'number' in entry ? entry.number : '';
}

export function checkSize(name: string, rows: number, columns: number): void {
  if (rows * columns > MAX_CELLS)
    throw new HarnessError(`${name}: there are more cells than the limit of ${MAX_CELLS}.`);
}

/** The first of the rows that hold the most of the headers, and how many it holds. */
export function headerRow(rows: Entry[][], headers: Headers): { row: number; found: number } {
  const counts = rows.slice(0, MAX_TITLE_ROWS).map((row) => {
    const cells = new Set(row.map(loose));
    return [...headers.values()].filter((header) => cells.has(loose(header))).length;
  });
  const found = Math.max(0, ...counts);
  return {
    row:
      found > 0
        ? counts.indexOf(found)
        : Math.max(
            0,
            rows.findIndex((row) => !row.every(isBlank)),
          ),
    found,
  };
}

function positionsOf(cells: Entry[], headers: Headers, place: string): Map<string, number> {
  const positions = new Map<string, number>();
  const all = (same: (cell: Entry) => boolean) => cells.flatMap((cell, i) => (same(cell) ? [i] : []));
  for (const [column, header] of headers) {
    const exact = all((cell) => textIn(cell).trim() === header);
    const [first, second] = exact.length > 0 ? exact : all((cell) => !isBlank(cell) && loose(cell) === loose(header));
    if (second !== undefined)
      throw new HarnessError(`${place}: two columns are headed ${quoted(header)}. Rename or remove one.`);
    if (first !== undefined) positions.set(column, first);
  }
  return positions;
}

export function layoutOf(grid: Grid, headers: Headers, columns: Columns, options: Partial<RowsFile>): Layout {
  const top = grid.records ? 0 : headerRow(grid.rows, headers).row;
  const head = grid.rows[top] ?? [];
  const place = grid.records ? grid.name : grid.where(top);
  if (head.every(isBlank))
    throw new HarnessError(`${grid.name}: there is no header row. For no rows, give the headers alone.`);
  const positions = positionsOf(head, headers, place);

  const taken = new Set(positions.values());
  const spare = head.filter((cell, i) => !taken.has(i) && !isBlank(cell)).map((cell) => quoted(textIn(cell)));
  const warnings: string[] = [];
  for (const [column, header] of headers) {
    const mapped = options.headers?.[column] !== undefined;
    if (positions.has(column) || (columns[column]?.type === 'prose' && !mapped && positions.size > 0)) continue;
    // With no header to spare, the column was left out on purpose, not named in another way.
    if (spare.length === 0 && !mapped)
      warnings.push(`${place}: there is no column ${quoted(column)}, so it is not compared.`);
    else
      throw new HarnessError(
        `${place}: no column is headed ${quoted(header)}. The other headers are ${spare.slice(0, 20).join(', ') || 'none'}. ` +
          `Rename one, or in expect.rows give headers: { ${column}: ITS HEADER }, or ignore: [${column}].`,
      );
  }

  const needed = Math.max(...[...positions].map(([column, i]) => (columns[column]?.optional ? 0 : i + 1)));
  const width = head.findLastIndex((cell) => !isBlank(cell)) + 1;
  const body: number[] = [];
  for (let i = top + 1; i < grid.rows.length; i++) {
    const row = grid.rows[i] ?? [];
    if (!grid.records && (row.every(isBlank) || (width > 1 && head.every((cell, j) => cell === row[j])))) continue;
    const long = row.length > head.length && !row.slice(width).every(isBlank);
    if (long || row.length < needed) {
      const remedy = long
        ? 'Put a cell that holds the delimiter in double quotes.'
        : 'Complete the row, or remove it if it is a note.';
      throw new HarnessError(
        `${grid.where(i)}: this row has ${row.length} ${row.length === 1 ? 'cell' : 'cells'}, and the header has ${width}. ${remedy}`,
      );
    }
    body.push(i);
  }
  const hidden = body.find((i) => grid.hiddenRows?.has(i));
  if (hidden !== undefined)
    warnings.push(
      `${grid.where(hidden)}: hidden rows, such as this one, are read like any other. Delete those that are not expected.`,
    );
  return { positions, body, warnings };
}
