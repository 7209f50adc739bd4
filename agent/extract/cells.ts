// Turns text from the page or the planner into typed cells that say where they came from.
import type { Cell } from '../contract/result.ts';
import type { Column, Columns } from '../contract/task.ts';
import { hasDay, readColumn, readValue } from '../values/index.ts';
import type { ParsedValue } from '../values/text.ts';
import { doubtFinder, type CellDetails } from './details.ts';
import { cellText, type ShownValue } from './messages.ts';

/** A cell before it is typed. */
export interface RawCell {
  shown: ShownValue;
  how: 'read' | 'stated';
  url: string;
  place?: string;
}

/** A row while it is being collected. Unlike a result row, it may have keys that are not among the task's columns. */
export interface WorkingRow {
  cells: Map<string, Cell>;
  /** The address that each cell links to. */
  links: Map<string, string>;
  /** Says which row of which page this is, so that a row that is read twice can be recognised. */
  origin: string;
}

export interface RawRow {
  rawCells: Map<string, RawCell>;
  origin: string;
}

export interface TypingContext {
  columns: Columns;
  step: number;
  redact(text: string): string;
}

export function columnFor(columns: Columns, key: string): Column {
  return (Object.hasOwn(columns, key) ? columns[key] : undefined) ?? { type: 'text' };
}

function rawText({ shown }: RawCell, { type }: Column): string {
  const text = cellText(shown);
  return type === 'url' && typeof shown !== 'string' ? shown[1] || text : text;
}

const detailsOf = ({ shown }: RawCell): CellDetails | undefined => (typeof shown === 'string' ? undefined : shown[3]);

/** Reads the column once for each language in it, and takes each cell from the reading in its own language. */
function readInLanguages(raws: string[], details: (CellDetails | undefined)[], column: Column): ParsedValue[] {
  const languages = new Set(details.map((each) => each?.lang));
  // A cell carries no language if its reading needs none.
  if (languages.size > 1) languages.delete(undefined);
  const [first] = languages;
  const readings = new Map([...languages].map((lang) => [lang, readColumn(raws, column, { lang })]));
  return raws.map((_, index) => readings.get(details[index]?.lang ?? first)?.[index] ?? { value: null });
}

function typeColumn(rawCells: RawCell[], column: Column, typing: TypingContext): Cell[] {
  const raws = rawCells.map((rawCell) => typing.redact(rawText(rawCell, column)));
  const details = rawCells.map(detailsOf);
  const readings = column.type === 'url' ? [] : readInLanguages(raws, details, column);
  const findDoubt = doubtFinder(raws, details, column);
  return rawCells.map(({ shown, how, url, place }, index) => {
    let raw = raws[index] ?? '';
    let reading = findDoubt(index) ?? readings[index] ?? readValue(raw, column, { baseUrl: url });
    // A word such as "Pending" would resolve as a relative address, but in a column of links it means "no link".
    if (column.type === 'url' && how === 'read' && 'value' in reading && reading.value && !/[/.:?#]/.test(raw))
      reading = { value: null };
    if (
      'invalid' in reading &&
      (hasDay(column) || column.type === 'month' || column.type === 'duration') &&
      typeof shown !== 'string' &&
      shown[2]
    ) {
      // Text such as "3 days ago" is not a date, but the element's `datetime` attribute is.
      raw = typing.redact(shown[2]);
      reading = readValue(raw, column);
    }
    const rest = { raw, how, url, place, step: typing.step };
    return 'invalid' in reading ? { value: raw, invalid: reading.invalid, ...rest } : { value: reading.value, ...rest };
  });
}

export function keysInRows(cellsByRow: Map<string, unknown>[]): string[] {
  const keys = new Set<string>();
  for (const cells of cellsByRow) for (const key of cells.keys()) keys.add(key);
  return [...keys];
}

/** Types one column at a time, because the other cells of a column may show how a date or a number is meant. */
export function typeRows(rawRows: RawRow[], typing: TypingContext): WorkingRow[] {
  const rows = rawRows.map(({ origin }): WorkingRow => ({ cells: new Map(), links: new Map(), origin }));
  for (const key of keysInRows(rawRows.map(({ rawCells }) => rawCells))) {
    const owners: WorkingRow[] = [];
    const column: RawCell[] = [];
    for (const [index, row] of rows.entries()) {
      const rawCell = rawRows[index]?.rawCells.get(key);
      if (!rawCell) continue;
      owners.push(row);
      column.push(rawCell);
      if (typeof rawCell.shown !== 'string' && rawCell.shown[1]) row.links.set(key, rawCell.shown[1]);
    }
    for (const [index, cell] of typeColumn(column, columnFor(typing.columns, key), typing).entries())
      owners[index]?.cells.set(key, cell);
  }
  return rows;
}

export const typeRow = (rawRow: RawRow, typing: TypingContext): WorkingRow =>
  typeRows([rawRow], typing)[0] as WorkingRow;

export function valueAt(row: WorkingRow, key: string): string | null {
  return row.cells.get(key)?.value ?? null;
}

/** Returns a copy of `row` with the cells of `other` added. An empty cell never replaces a value. */
export function mergeRows(row: WorkingRow, other: WorkingRow): WorkingRow {
  const cells = new Map(row.cells);
  for (const [key, cell] of other.cells) if (cell.value !== null || valueAt(row, key) === null) cells.set(key, cell);
  return { cells, links: new Map([...row.links, ...other.links]), origin: row.origin };
}
