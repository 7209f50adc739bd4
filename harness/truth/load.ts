// Loads the ground truth, or a file of answers to be graded, as typed rows.
import { extname, resolve } from 'node:path';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Cell, Row } from '../../agent/contract/result.ts';
import type { Column, Columns } from '../../agent/contract/task.ts';
import { toUnambiguousDecimal } from '../../agent/values/digits.ts';
import { isNumeric, readColumn } from '../../agent/values/index.ts';
import { quoted, type ParsedValue, type Refusal } from '../../agent/values/text.ts';
import { columnInFile } from './conventions.ts';
import { findDamage, serialDate } from './damage.ts';
import { delimitedGrid } from './delimited.ts';
import { readBytes, displayPath, decodeText } from '../spec/file.ts';
import { findLayout, cellText, isTextCheck, type GridCell, type Grid, type Headers } from './grid.ts';
import { jsonGrid, jsonLinesGrid, recordsGrid, toTextCheck, yamlGrid } from './records.ts';
import type { RowsFile, TextCheck } from '../spec/expect.ts';
import { YAML_MEGABYTES } from '../spec/yaml.ts';

const MEGABYTES = 100;

/** An expected cell is a canonical value, null for an empty cell, or a text check. */
export type TruthValue = string | null | TextCheck;
export type TruthRow = Record<string, TruthValue>;

export interface Truth {
  rows: TruthRow[];
  /** The task's columns that the ground truth has, in the task's order. */
  columns: string[];
  warnings: string[];
}

/** Rows come from a file's path, a file with reading options, or a list. */
type RowsSource = string | RowsFile | unknown[];

interface Options {
  /** The folder that a file's path is relative to. */
  dir: string;
  columns: Columns;
  baseUrl?: string;
  /** Where inline rows are in the spec, for messages. */
  place?: string;
}

/** For each row, a column has the cell as the file holds it, its text, and the value that was read from the text. */
interface TypedColumn {
  name: string;
  cells: GridCell[];
  texts: string[];
  values: ParsedValue[];
}

export const isWorkbook = (file: string): boolean => /\.xls[xm]$/i.test(file);

/** `key` is where the spec gives the reading options, for messages. */
export async function fileGrid(options: RowsFile, dir: string, headers: Headers, key = 'expect.rows'): Promise<Grid> {
  if (!isWorkbook(options.file)) return textGrid(options, dir, headers, key);
  const file = resolve(dir, options.file);
  const { workbookGrid } = await import('./workbook.ts');
  return workbookGrid(displayPath(file), readBytes(file, MEGABYTES), headers, options.sheet, key);
}

export function textGrid(options: RowsFile, dir: string, headers: Headers, key: string): Grid {
  const file = resolve(dir, options.file);
  const name = displayPath(file);
  const format = extname(file).toLowerCase();
  if (/^\.(xls|ods|numbers)$/.test(format))
    throw new HarnessError(`${name}: ${format} files cannot be read. Save it as .xlsx or CSV.`);
  const bytes = readBytes(file, /^\.ya?ml$/.test(format) ? YAML_MEGABYTES : MEGABYTES);

  if (options.encoding !== undefined && !normalizeEncoding(options.encoding))
    throw new HarnessError(
      `${name}: ${quoted(options.encoding)} is not an encoding. Give one such as windows-1252 or utf-16le.`,
    );
  const text = decodeText(
    file,
    bytes,
    options.encoding,
    `Save it as UTF-8 ("CSV UTF-8" in Excel), or in ${key} give its encoding, such as encoding: utf-16le.`,
  );
  // A failed export leaves an empty file, which must not come to mean "there are none".
  if (/^\.(jsonl?|ndjson|ya?ml)$/.test(format) && text.trim() === '')
    throw new HarnessError(`${name}: the file is empty. For no rows, use a .json file that holds [].`);
  if (format === '.json') return jsonGrid(name, text);
  if (format === '.jsonl' || format === '.ndjson') return jsonLinesGrid(name, text);
  return /^\.ya?ml$/.test(format) ? yamlGrid(name, text) : delimitedGrid(name, text, headers, options.delimiter);
}

function readingOptions(source: RowsSource): Partial<RowsFile> {
  if (Array.isArray(source)) return {};
  return typeof source === 'string' ? { file: source } : source;
}

/** A typed number such as JSON's 1.234 is written so that a column with a decimal comma cannot read it as 1234. */
function cellTexts(cells: GridCell[], column: Column): string[] {
  const numeric = isNumeric(column);
  return cells.map((cell) =>
    numeric && typeof cell !== 'string' ? toUnambiguousDecimal(cellText(cell)) : cellText(cell),
  );
}

async function readTable(source: RowsSource, { dir, columns, baseUrl, place = 'expect.rows' }: Options) {
  const options = readingOptions(source);
  const names = Object.keys(columns).filter((name) => !options.ignore?.includes(name));
  if (names.length === 0) throw new HarnessError(`${place}: the task has no columns to compare.`);
  const headers = new Map(names.map((name) => [name, options.headers?.[name] ?? name]));
  const grid = Array.isArray(source) ? recordsGrid(place, source) : await fileGrid(options as RowsFile, dir, headers);
  // An empty list has no keys to serve as headers, so it is given the expected ones.
  if (grid.records && grid.rows.length === 1) grid.rows = [[...headers.values()]];

  const { positions, body, warnings } = findLayout(grid, headers, columns, options);
  const where = (row: number, name: string) => `${grid.where(body[row] ?? 0)}, column ${quoted(name)}`;
  const rawColumns = [...positions].map(([name, position]) => {
    const column = columns[name] ?? { type: 'text' };
    const read = grid.readColumn?.(position, body, column);
    const cells = read?.cells ?? body.map((row) => grid.rows[row]?.[position] ?? null);
    warnings.push(...(read?.warnings ?? []));
    return { name, cells, texts: cellTexts(cells, column) };
  });

  const allTexts = new Map(rawColumns.map(({ name, texts }) => [name, texts]));
  const typed = rawColumns.map(({ name, cells, texts }): TypedColumn => {
    const { column, ambiguousRow } = columnInFile(name, allTexts, columns, { ...options, semicolons: grid.semicolons });
    if (ambiguousRow !== undefined)
      throw new HarnessError(
        `${where(ambiguousRow, name)}: ${quoted(texts[ambiguousRow] ?? '')} can be read two ways. In expect.rows, set decimal to "," or ".".`,
      );
    for (const { row, message } of findDamage(texts, column)) warnings.push(`${where(row, name)}: ${message}`);
    const readable = column.type === 'date' ? texts.map((text) => serialDate(text) ?? text) : texts;
    return { name, cells, texts, values: readColumn(readable, column, { baseUrl }) };
  });
  return { typed, length: body.length, warnings, where };
}

/** The order of dates and the decimal mark can also be set for one file. */
function fileOptionHint({ option }: Refusal): string {
  return option === 'order' || option === 'decimal' ? ` For this file alone, set ${option} in expect.rows.` : '';
}

/** Loads the ground truth. A cell that is not of its column's type is an error. */
export async function loadTruth(source: RowsSource | undefined, options: Options): Promise<Truth> {
  const { typed, length, warnings, where } = await readTable(source ?? [], options);
  const rows = Array.from({ length }, (_, i) => {
    const row: TruthRow = {};
    for (const { name, cells, values } of typed) {
      const cell = cells[i];
      const read = values[i] ?? { value: null };
      if ('invalid' in read) {
        const hint = Array.isArray(source) ? '' : fileOptionHint(read);
        throw new HarnessError(`${where(i, name)}: ${read.invalid}.${hint}`);
      }
      row[name] = isTextCheck(cell) ? toTextCheck(cell, () => where(i, name)) : read.value;
    }
    return row;
  });
  const total = typed.find(({ texts }) => length > 1 && /^(grand |sub)?totals?:?$/i.test(texts.at(-1)?.trim() ?? ''));
  if (total)
    warnings.push(
      `${where(length - 1, total.name)}: this looks like a row of totals, and is expected like any other row.`,
    );
  const blank = rows.findIndex((row) => Object.values(row).every((cell) => cell === null));
  if (typed[0] && blank >= 0)
    warnings.push(`${where(blank, typed[0].name)}: this row holds no value, and is expected like any other row.`);
  return { rows, columns: typed.map(({ name }) => name), warnings };
}

function statedCell({ cells, texts, values }: TypedColumn, row: number): Cell {
  const raw = texts[row] ?? '';
  const read = values[row] ?? { value: null };
  if (isTextCheck(cells[row]))
    return { value: '(a list or an object)', raw, how: 'stated', invalid: 'a cell must be one value' };
  if ('invalid' in read) return { value: raw, raw, how: 'stated', invalid: read.invalid };
  return { value: read.value, raw, how: 'stated' };
}

/** Loads a file of answers. A cell that is not of its column's type is marked `invalid`, and is graded as wrong. */
export async function loadAnswer(file: string | RowsFile, options: Options): Promise<Row[]> {
  const { typed, length } = await readTable(file, options);
  return Array.from({ length }, (_, i) => {
    const row: Row = {};
    for (const column of typed) row[column.name] = statedCell(column, i);
    return row;
  });
}
