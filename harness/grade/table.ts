// Grades a table: joins its rows to the ground truth on the key, and compares every cell.
import { HarnessError } from '../../agent/contract/errors.ts';
import { valuesOf, type Row, type Values } from '../../agent/contract/result.ts';
import type { Source } from '../../agent/contract/status.ts';
import type { Column, Columns } from '../../agent/contract/task.ts';
import { isNumeric } from '../../agent/values/index.ts';
import { unknownColumn } from '../spec/rules.ts';
import type { Truth, TruthRow } from '../spec/truth.ts';
import { comparerOf, hashOf } from './cell.ts';
import { pairUp, type Rivals } from './pairing.ts';
import type { GradedRow, TableGrade } from './record.ts';
import { describeWords, isPlaybook } from './words.ts';

interface Options {
  columns: Columns;
  key?: string | string[];
  ordered?: boolean;
  tolerance?: Record<string, string>;
  source?: Source;
}

const TEXT: Column = { type: 'text' };
const isCheck = (value: TruthRow[string] | undefined) => typeof value === 'object' && value !== null;
const plain = (value: TruthRow[string] | undefined) => (isCheck(value) ? describeWords(value) : (value ?? null));

function keyOf(truth: Truth, { columns, key = [], tolerance = {} }: Options): string[] {
  const given = [key].flat();
  for (const [option, names] of Object.entries({ key: given, tolerance: Object.keys(tolerance) }))
    for (const name of names)
      if (!Object.hasOwn(columns, name)) throw new HarnessError(`The ${option} ${unknownColumn(name, columns)}`);
  const absent = given.find((name) => !truth.columns.includes(name));
  if (absent !== undefined) throw new HarnessError(`The key names "${absent}", which the ground truth does not have.`);
  return given.length > 0 ? given : truth.columns.slice(0, 1);
}

/** For each expected row, the actual row that it is compared with. */
function join(expectedKeys: string[], actualKeys: string[], rivals: Rivals): (number | undefined)[] {
  const groups = new Map<string, { expected: number[]; actual: number[] }>();
  expectedKeys.forEach((key, i) => groups.get(key)?.expected.push(i) ?? groups.set(key, { expected: [i], actual: [] }));
  actualKeys.forEach((key, i) => groups.get(key)?.actual.push(i));
  const partners = Array.from<number | undefined>({ length: expectedKeys.length });
  for (const { expected, actual } of groups.values()) {
    if (expected.length === 1 && actual.length <= 1) partners[expected[0] ?? 0] = actual[0];
    else for (const [e, a] of pairUp(expected, actual, rivals)) partners[e] = a;
  }
  return partners;
}

/** Ground truth that has lost every leading zero looks whole until it meets the page's values. */
function lostZeros(graded: GradedRow[], rows: Row[]): string[] {
  const faults = graded.filter(({ kind }) => kind !== 'matched');
  const padded = new Map<string, string>();
  for (const { actual = -1 } of faults)
    for (const [name, { value }] of Object.entries(rows[actual] ?? {}))
      if (value && /^0\d+$/.test(value)) padded.set(`${name}\n${value.replace(/^0+/, '')}`, value);
  for (const { expected = {} } of padded.size > 0 ? faults : [])
    for (const [name, value] of Object.entries(expected)) {
      const whole = padded.get(`${name}\n${value}`);
      if (whole)
        return [
          `The ground truth has ${name} "${value}" where the answer has "${whole}". A spreadsheet may have dropped its leading zeros.`,
        ];
    }
  return [];
}

export function gradeTable(truth: Truth, rows: Row[], options: Options): TableGrade {
  const { columns, tolerance = {} } = options;
  const key = keyOf(truth, options);
  const fields = truth.columns.map((name) => {
    const column = columns[name] ?? TEXT;
    const loose = column.type === 'prose' || name in tolerance || truth.rows.some((row) => isCheck(row[name]));
    return { name, column, loose, matches: comparerOf(name, column, tolerance[name]) };
  });
  const needModel = isPlaybook(options.source) ? fields.filter(({ column }) => column.type === 'prose') : [];
  const skippedIn = (a: number) =>
    needModel.filter(({ name }) => rows[a]?.[name]?.how !== 'read').map(({ name }) => name);
  function wrongIn(e: number, a: number): string[] {
    const wrong: string[] = [];
    for (const { name, matches } of fields)
      if (!matches(truth.rows[e]?.[name] ?? null, rows[a]?.[name])) wrong.push(name);
    return needModel.length > 0 ? wrong.filter((name) => !skippedIn(a).includes(name)) : wrong;
  }

  type Get = (name: string) => string | null | undefined;
  const expectedAt =
    (e: number): Get =>
    (name) =>
      plain(truth.rows[e]?.[name]);
  const actualAt =
    (a: number): Get =>
    (name) =>
      rows[a]?.[name]?.value;
  // A lone row needs no key, and a column that need not match exactly cannot be joined on.
  const joined =
    truth.rows.length === 1 && options.key === undefined
      ? []
      : fields.filter(({ name, loose }) => key.includes(name) && !loose);
  const hash = (get: Get) => joined.map(({ name, column }) => hashOf(get(name), column)).join('\n');
  const label = (get: Get) => key.map((name) => get(name) ?? '(empty)').join(' / ');
  const ranked = fields
    .filter(({ column }) => column.type !== 'prose')
    .sort((a, b) => Number(a.loose) - Number(b.loose));
  const rank = (get: Get) =>
    ranked.map(({ name, column }) => (isNumeric(column) ? Number(hashOf(get(name), column)) || 0 : (get(name) ?? '')));

  const partners = join(
    truth.rows.map((_, e) => hash(expectedAt(e))),
    rows.map((_, a) => hash(actualAt(a))),
    {
      distance: (e, a) => wrongIn(e, a).length,
      expectedRank: (e) => rank(expectedAt(e)),
      actualRank: (a) => rank(actualAt(a)),
    },
  );

  const cells = { total: 0, matched: 0 };
  const described = fields.some(({ loose }) => loose);
  const graded = truth.rows.map((row, e): GradedRow => {
    const expected = described
      ? Object.fromEntries(fields.map(({ name }) => [name, plain(row[name])]))
      : (row as Values);
    const actual = partners[e];
    const skipped = skippedIn(actual ?? -1);
    cells.total += fields.length - skipped.length;
    if (actual === undefined) return { key: label(expectedAt(e)), kind: 'missing', expected, wrong: [] };
    const wrong = wrongIn(e, actual);
    cells.matched += fields.length - skipped.length - wrong.length;
    const result: GradedRow = {
      key: label(expectedAt(e)),
      kind: wrong.length > 0 ? 'wrong' : 'matched',
      expected,
      actual,
      wrong,
    };
    return skipped.length > 0 ? { ...result, skipped } : result;
  });

  const paired = partners.filter((a) => a !== undefined);
  if (paired.length < rows.length) {
    const used = new Set(paired);
    const seen = new Set(paired.map((a) => label(actualAt(a))));
    for (let actual = 0; actual < rows.length; actual++) {
      const name = label(actualAt(actual));
      if (!used.has(actual))
        graded.push({ key: name, kind: seen.has(name) ? 'duplicate' : 'extra', actual, wrong: [] });
    }
  }

  let misordered: string | undefined;
  const places = options.ordered ? paired.toSorted((a, b) => a - b) : [];
  for (let [e, n] = [0, 0]; n < places.length && misordered === undefined; e++) {
    const actual = partners[e];
    if (actual === undefined) continue;
    const place = places[n++] ?? 0;
    if (place !== actual && wrongIn(e, place).length > 0)
      misordered = `"${graded[e]?.key}" should be row ${place + 1}, and is row ${actual + 1}`;
  }

  const passed = misordered === undefined && graded.every(({ kind }) => kind === 'matched');
  const warnings = [...truth.warnings, ...lostZeros(graded, rows)];
  return {
    passed,
    columns: truth.columns,
    cells,
    rows: graded,
    ...(misordered && { misordered }),
    ...(warnings.length > 0 && { warnings }),
  };
}

interface Differences {
  wrong: { key: string; column: string; expected: string | null; actual: string | null }[];
  missing: Values[];
  /** Duplicates too. */
  extra: Values[];
}

export function differences(table: TableGrade, rows: Row[]): Differences {
  return {
    wrong: table.rows.flatMap(({ key, wrong, expected, actual = -1 }) =>
      wrong.map((column) => ({
        key,
        column,
        expected: expected?.[column] ?? null,
        actual: rows[actual]?.[column]?.value ?? null,
      })),
    ),
    missing: table.rows.flatMap(({ kind, expected = {} }) => (kind === 'missing' ? [expected] : [])),
    extra: table.rows.flatMap(({ expected, actual = -1 }) => (expected ? [] : [valuesOf(rows[actual] ?? {})])),
  };
}
