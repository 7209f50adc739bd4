// Rows that come as a list of objects: inline, from a module, or from a JSON or YAML file.
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { isRecord } from '../../agent/contract/json.ts';
import { validate } from '../../agent/contract/validate.ts';
import { checkSize, type Entry, type Grid } from './grid.ts';
import { wordsProblems } from './rules.ts';
import { WordsSchema, type Words } from './schema.ts';
import { parseYaml } from './yaml.ts';

/** An object is left for `wordsIn`, so that a column that nobody compares may hold anything. */
function entryOf(value: unknown): Entry {
  if (value === undefined || value === null) return null;
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return { number: String(value) };
  if (typeof value === 'boolean') return String(value);
  // As JSON has them, because a module's rows are saved in that form and may be graded again.
  if (value instanceof Date || value instanceof URL) return value.toJSON() ?? 'Invalid Date';
  return value as Entry;
}

/** A cell that is not a value must be a check on words. */
export function wordsIn(entry: object, place: () => string): Words {
  const result = validate<Words>(WordsSchema, entry);
  if ('problems' in result)
    throw new HarnessError(`${place()}: a cell must be one value, or a check such as { contains: word }.`);
  for (const { message } of wordsProblems(result.value, [])) throw new HarnessError(`${place()}: this ${message}`);
  return result.value;
}

export function recordsGrid(name: string, list: unknown[], where = (i: number) => `${name}, row ${i + 1}`): Grid {
  if (list.length > 0 && list.every(Array.isArray)) return { name, rows: list.map((row) => row.map(entryOf)), where };
  const keys = new Set<string>();
  const records = list.map((record, i) => {
    if (!isRecord(record)) throw new HarnessError(`${where(i)}: a row must be an object with a key for each column.`);
    for (const key of Object.keys(record)) keys.add(key);
    return record;
  });
  checkSize(name, records.length, keys.size);
  const head = [...keys];
  const rows = records.map((record) => head.map((key) => (Object.hasOwn(record, key) ? entryOf(record[key]) : null)));
  return { name, rows: [head, ...rows], records: true, where: (row) => where(row - 1) };
}

/** The list itself, the `rows` of an object or its only list, or one row alone. */
function listIn(value: unknown, name: string): { list: unknown[]; path: string[] } {
  if (Array.isArray(value)) return { list: value, path: [] };
  if (!isRecord(value)) throw new HarnessError(`${name}: the file must hold a list of rows.`);
  const lists = Object.keys(value).filter((key) => Array.isArray(value[key]) && value[key].every(isRecord));
  const key = Array.isArray(value.rows) ? 'rows' : lists.length === 1 ? lists[0] : undefined;
  if (key !== undefined) return { list: value[key] as unknown[], path: [key] };
  if (lists.length > 1)
    throw new HarnessError(`${name}: the rows could be any of ${lists.join(', ')}. Name their list "rows".`);
  return { list: [value], path: [] };
}

function parseJson(name: string, text: string, line?: number): unknown {
  try {
    JSON.parse(text);
  } catch (error) {
    const position = Number(/at position (\d+)/.exec(messageOf(error))?.[1] ?? NaN);
    const at = line ?? (Number.isNaN(position) ? undefined : text.slice(0, position).split('\n').length);
    throw new HarnessError(
      `${name}${at ? `:${at}` : ''}: this is not JSON: ${messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ')}.`,
    );
  }
  // JSON.parse would round a long number and drop the zero of 1.10.
  return JSON.parse(
    text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (all, number?: string) =>
      number ? `{"number":"${number}"}` : all,
    ),
  );
}

export function jsonGrid(name: string, text: string): Grid {
  return recordsGrid(name, listIn(parseJson(name, text), name).list);
}

export function jsonLinesGrid(name: string, text: string): Grid {
  const lines = text
    .split('\n')
    .flatMap((line, i) => (line.trim() ? [{ line: i + 1, row: parseJson(name, line, i + 1) }] : []));
  return recordsGrid(
    name,
    lines.map(({ row }) => row),
    (i) => `${name}:${lines[i]?.line}`,
  );
}

export function yamlGrid(name: string, text: string): Grid {
  const { value, locate } = parseYaml(name, text);
  const { list, path } = listIn(value, name);
  return recordsGrid(name, list, (i) => `${name}:${locate(...path, i).line}`);
}
