// Ground truth, or a file to be graded, as typed rows.
import { extname, resolve } from 'node:path';
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Cell, Row } from '../../agent/contract/result.ts';
import type { Columns } from '../../agent/contract/task.ts';
import { unmistakable } from '../../agent/values/digits.ts';
import { isNumeric, readColumn } from '../../agent/values/index.ts';
import { quoted, type Reading } from '../../agent/values/reading.ts';
import { conventionOf } from './conventions.ts';
import { damageIn, serialDate } from './damage.ts';
import { delimitedGrid } from './delimited.ts';
import { readBytes, shownPath, textOf } from './file.ts';
import { layoutOf, textIn, type Entry, type Grid, type Headers } from './grid.ts';
import { jsonGrid, jsonLinesGrid, recordsGrid, wordsIn, yamlGrid } from './records.ts';
import type { Expect, RowsFile, Words } from './schema.ts';
import { YAML_MEGABYTES } from './yaml.ts';

const MEGABYTES = 100;

/** Canonical values, or checks on words. */
export type TruthRow = Record<string, string | null | Words>;

export interface Truth {
  rows: TruthRow[];
  /** The task's columns that the ground truth has, in the task's order. */
  columns: string[];
  warnings: string[];
}

interface Options {
  /** What a file's path is relative to. */
  dir: string;
  columns: Columns;
  baseUrl?: string;
  /** Where inline rows stand, for messages. */
  place?: string;
}

interface Typed {
  name: string;
  entries: Entry[];
  texts: string[];
  readings: Reading[];
}

async function fileGrid(options: RowsFile, dir: string, headers: Headers): Promise<Grid> {
  const file = resolve(dir, options.file);
  const name = shownPath(file);
  const format = extname(file).toLowerCase();
  if (/^\.(xls|ods|numbers)$/.test(format))
    throw new HarnessError(`${name}: ${format} files cannot be read. Save it as .xlsx or CSV.`);
  const bytes = readBytes(file, /^\.ya?ml$/.test(format) ? YAML_MEGABYTES : MEGABYTES);
  if (/^\.xls[xm]$/.test(format))
    return (await import('./workbook.ts')).workbookGrid(name, bytes, headers, options.sheet);

  if (options.encoding !== undefined && !normalizeEncoding(options.encoding))
    throw new HarnessError(
      `${name}: ${quoted(options.encoding)} is not an encoding. Give one such as windows-1252 or utf-16le.`,
    );
  const text = textOf(
    file,
    bytes,
    options.encoding,
    'Save it as UTF-8 ("CSV UTF-8" in Excel), or in expect.rows give its encoding, such as encoding: utf-16le.',
  );
  if (format === '.json') return jsonGrid(name, text);
  if (format === '.jsonl' || format === '.ndjson') return jsonLinesGrid(name, text);
  return /^\.ya?ml$/.test(format) ? yamlGrid(name, text) : delimitedGrid(name, text, headers, options.delimiter);
}

async function readTable(
  source: string | RowsFile | unknown[],
  { dir, columns, baseUrl, place = 'expect.rows' }: Options,
) {
  const options: Partial<RowsFile> = Array.isArray(source)
    ? {}
    : typeof source === 'string'
      ? { file: source }
      : source;
  const names = Object.keys(columns).filter((name) => !options.ignore?.includes(name));
  if (names.length === 0) throw new HarnessError(`${place}: the task has no columns to compare.`);
  const headers = new Map(names.map((name) => [name, options.headers?.[name] ?? name]));
  const grid = Array.isArray(source) ? recordsGrid(place, source) : await fileGrid(options as RowsFile, dir, headers);
  if (grid.records && grid.rows.length === 1) grid.rows = [[...headers.values()]];

  const { positions, body, warnings } = layoutOf(grid, headers, columns, options);
  const where = (row: number, name: string) => `${grid.where(body[row] ?? 0)}, column ${quoted(name)}`;
  const entries = new Map<string, Entry[]>();
  for (const [name, i] of positions) {
    const read = grid.readColumn?.(i, body, columns[name] ?? { type: 'text' });
    entries.set(name, read?.entries ?? body.map((row) => grid.rows[row]?.[i] ?? null));
    warnings.push(...(read?.warnings ?? []));
  }
  const texts = new Map<string, string[]>();
  for (const [name, cells] of entries) {
    const numeric = isNumeric(columns[name] ?? { type: 'text' });
    texts.set(
      name,
      cells.map((cell) => (typeof cell === 'string' ? cell : numeric ? unmistakable(textIn(cell)) : textIn(cell))),
    );
  }

  const typed = [...texts].map(([name, own]): Typed => {
    const { column, unsettled } = conventionOf(name, texts, columns, { ...options, semicolons: grid.semicolons });
    if (unsettled !== undefined)
      throw new HarnessError(
        `${where(unsettled, name)}: ${quoted(own[unsettled] ?? '')} can be read two ways. In expect.rows, set decimal to "," or ".".`,
      );
    for (const { row, message } of damageIn(own, column)) warnings.push(`${where(row, name)}: ${message}`);
    const readings = readColumn(column.type === 'date' ? own.map((text) => serialDate(text) ?? text) : own, column, {
      baseUrl,
    });
    return { name, entries: entries.get(name) ?? [], texts: own, readings };
  });
  return { typed, length: body.length, warnings, where, inFile: !Array.isArray(source) };
}

const isCheck = (entry: Entry | undefined): entry is Words =>
  typeof entry === 'object' && entry !== null && !('number' in entry);

/** A cell that is not of its column's type is an error. */
export async function loadTruth(source: Expect['rows'] | unknown[], options: Options): Promise<Truth> {
  const { typed, length, warnings, where, inFile } = await readTable(source ?? [], options);
  const rows = Array.from({ length }, (_, i) => {
    const row: TruthRow = {};
    for (const { name, entries, readings } of typed) {
      const [entry, reading = { value: null }] = [entries[i], readings[i]];
      if ('invalid' in reading) {
        const option = inFile ? /column's (order|decimal)/.exec(reading.invalid)?.[1] : undefined;
        throw new HarnessError(
          `${where(i, name)}: ${reading.invalid}.${option ? ` For this file alone, set ${option} in expect.rows.` : ''}`,
        );
      }
      row[name] = isCheck(entry) ? wordsIn(entry, () => where(i, name)) : reading.value;
    }
    return row;
  });
  const total = typed.find(({ texts }) => length > 1 && /^(grand |sub)?totals?:?$/i.test(texts.at(-1)?.trim() ?? ''));
  if (total)
    warnings.push(
      `${where(length - 1, total.name)}: this looks like a row of totals, and is expected like any other row.`,
    );
  return { rows, columns: typed.map(({ name }) => name), warnings };
}

/** A cell that is not of its column's type is marked `invalid`, and so is graded as wrong. */
export async function loadAnswer(
  file: string | RowsFile,
  options: Omit<Options, 'dir'> & { dir?: string },
): Promise<Row[]> {
  const { typed, length } = await readTable(file, { ...options, dir: options.dir ?? '.' });
  return Array.from({ length }, (_, i) => {
    const row: Row = {};
    for (const { name, entries, texts, readings } of typed)
      row[name] = cellOf(entries[i], texts[i] ?? '', readings[i] ?? { value: null });
    return row;
  });
}

function cellOf(entry: Entry | undefined, raw: string, reading: Reading): Cell {
  if (isCheck(entry))
    return { value: '(a list or an object)', raw, how: 'stated', invalid: 'a cell must be one value' };
  return 'invalid' in reading
    ? { value: raw, raw, how: 'stated', invalid: reading.invalid }
    : { value: reading.value, raw, how: 'stated' };
}
