// Reads a list of objects into a grid. The list may be inline, from a module, or in a JSON or YAML file.
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { isRecord } from '../../agent/contract/json.ts';
import { validate } from '../../agent/contract/validate.ts';
import { checkSize, type GridCell, type Grid } from './grid.ts';
import { textCheckProblems } from '../spec/rules.ts';
import { TextCheckSchema, type TextCheck } from '../spec/expect.ts';
import { parseYaml } from '../spec/yaml.ts';

/** An object is not validated here but in `toTextCheck`, so that a column that is never compared may hold anything. */
function toGridCell(value: unknown): GridCell {
  if (value === undefined || value === null) return null;
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return { number: String(value) };
  if (typeof value === 'boolean') return String(value);
  // A module's rows are saved as JSON. Using the JSON form now gives the same grade when the saved rows are graded again.
  if (value instanceof Date || value instanceof URL) return value.toJSON() ?? 'Invalid Date';
  return value as GridCell;
}

/** A cell that holds an object must be a valid text check, such as { contains: word }. */
export function toTextCheck(cell: object, place: () => string): TextCheck {
  const result = validate<TextCheck>(TextCheckSchema, cell);
  if ('problems' in result)
    throw new HarnessError(`${place()}: a cell must be one value, or a check such as { contains: word }.`);
  for (const { message } of textCheckProblems(result.value, [])) throw new HarnessError(`${place()}: this ${message}`);
  return result.value;
}

export function recordsGrid(name: string, list: unknown[], where = (i: number) => `${name}, row ${i + 1}`): Grid {
  if (list.length > 0 && list.every(Array.isArray))
    return { name, rows: list.map((row) => row.map(toGridCell)), where };
  const keys = new Set<string>();
  const records = list.map((record, i) => {
    if (!isRecord(record)) throw new HarnessError(`${where(i)}: a row must be an object with a key for each column.`);
    for (const key of Object.keys(record)) keys.add(key);
    return record;
  });
  checkSize(name, records.length, keys.size);
  const head = [...keys];
  const rows = records.map((record) =>
    head.map((key) => (Object.hasOwn(record, key) ? toGridCell(record[key]) : null)),
  );
  const lacks = (row: number, position: number) => !Object.hasOwn(records[row - 1] ?? {}, head[position] ?? '');
  return { name, rows: [head, ...rows], records: true, lacks, where: (row) => where(row - 1) };
}

/** A file may hold a list of rows, an object with the list under `rows` or as its only list, or a single row. */
function findRows(value: unknown, name: string): { list: unknown[]; path: string[] } {
  if (Array.isArray(value)) return { list: value, path: [] };
  if (!isRecord(value)) throw new HarnessError(`${name}: the file must hold a list of rows.`);
  const lists = Object.keys(value).filter((key) => Array.isArray(value[key]) && value[key].every(isRecord));
  if (Array.isArray(value.rows)) return { list: value.rows, path: ['rows'] };
  if (lists.length > 1)
    throw new HarnessError(`${name}: the rows could be any of ${lists.join(', ')}. Name their list "rows".`);
  const [key] = lists;
  return key === undefined ? { list: [value], path: [] } : { list: value[key] as unknown[], path: [key] };
}

function parseJson(name: string, text: string, line?: number): unknown {
  try {
    JSON.parse(text);
  } catch (error) {
    const position = Number(/at position (\d+)/.exec(errorMessage(error))?.[1] ?? NaN);
    const at = line ?? (Number.isNaN(position) ? undefined : text.slice(0, position).split('\n').length);
    throw new HarnessError(
      `${name}${at ? `:${at}` : ''}: this is not JSON: ${errorMessage(error).replace(/[\s\p{Cc}]+/gu, ' ')}.`,
    );
  }
  // Each number is wrapped as text first, because JSON.parse would round a long one and drop the zero of 1.10.
  return JSON.parse(
    text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (all, number?: string) =>
      number ? `{"number":"${number}"}` : all,
    ),
  );
}

export function jsonGrid(name: string, text: string): Grid {
  return recordsGrid(name, findRows(parseJson(name, text), name).list);
}

export function jsonLinesGrid(name: string, text: string): Grid {
  if (/^\s*\[\s*\{/.test(text))
    throw new HarnessError(`${name}: this is one JSON list, not a row on each line. Rename the file to end in .json.`);
  const lines = text
    .split(/\r\n?|\n/)
    .flatMap((line, i) => (line.trim() ? [{ line: i + 1, row: parseJson(name, line, i + 1) }] : []));
  const rows = lines.map(({ row }) => row);
  return recordsGrid(name, rows, (i) => `${name}:${lines[i]?.line}`);
}

export function yamlGrid(name: string, text: string): Grid {
  const { value, locate } = parseYaml(name, text);
  const { list, path } = findRows(value, name);
  return recordsGrid(name, list, (i) => `${name}:${locate(...path, i).line}`);
}
