// Grades a table: joins its rows to the ground truth on the key, and compares every cell.
import { HarnessError } from '../../../agent/contract/errors.ts';
import type { Row, Values } from '../../../agent/contract/result.ts';
import type { Source } from '../../../agent/contract/status.ts';
import type { Column, Columns } from '../../../agent/contract/task.ts';
import { isNumeric } from '../../../agent/values/index.ts';
import { unknownColumn } from '../../spec/rules.ts';
import type { Expect } from '../../spec/expect.ts';
import type { GradedRow, TableGrade } from '../../trial/store/record.ts';
import { isTextCheck } from '../../truth/grid.ts';
import type { Truth, TruthRow, TruthValue } from '../../truth/load.ts';
import { describeTextCheck, isPlaybook } from '../text.ts';
import { cellMatcher, comparableText, type CellMatcher } from './cell.ts';
import { pairRows, type Partners } from './pairing.ts';

interface Options extends Pick<Expect, 'key' | 'ordered' | 'tolerance'> {
  columns: Columns;
  source?: Source;
}

interface ComparedColumn {
  name: string;
  column: Column;
  /** Cells may match without being equal, because the column has prose, a tolerance or a text check. */
  inexact: boolean;
  matches: CellMatcher;
}

const expectedText = (value: TruthValue = null) => (isTextCheck(value) ? describeTextCheck(value) : value);

/** Gives a row's value in the named column, so that the same code can read expected and actual rows. */
type ValueLookup = (name: string) => string | null;

function expectedValues(row?: TruthRow): ValueLookup {
  return (name) => expectedText(row?.[name]);
}

function actualValues(row?: Row): ValueLookup {
  return (name) => row?.[name]?.value ?? null;
}

function keyColumns(truth: Truth, { columns, key = [], tolerance = {} }: Options): string[] {
  const given = [key].flat();
  for (const [option, names] of Object.entries({ key: given, tolerance: Object.keys(tolerance) }))
    for (const name of names)
      if (!Object.hasOwn(columns, name)) throw new HarnessError(`The ${option} ${unknownColumn(name, columns)}`);
  const absent = given.find((name) => !truth.columns.includes(name));
  if (absent !== undefined) throw new HarnessError(`The key names "${absent}", which the ground truth does not have.`);
  return given.length > 0 ? given : truth.columns.slice(0, 1);
}

function comparedColumns(truth: Truth, { columns, tolerance = {} }: Options): ComparedColumn[] {
  return truth.columns.map((name) => {
    const column = columns[name] ?? { type: 'text' };
    const inexact = column.type === 'prose' || name in tolerance || truth.rows.some((row) => isTextCheck(row[name]));
    return { name, column, inexact, matches: cellMatcher(name, column, tolerance[name]) };
  });
}

/** Compares the rows of two tables. Throughout, `e` is the index of an expected row and `a` that of an actual row. */
class TableComparison {
  private readonly columns: ComparedColumn[];
  private readonly expected: TruthRow[];
  private readonly actual: Row[];
  private readonly key: string[];
  private readonly joinColumns: ComparedColumn[];
  private readonly skippable: string[];

  constructor(truth: Truth, rows: Row[], options: Options) {
    this.expected = truth.rows;
    this.actual = rows;
    this.key = keyColumns(truth, options);
    this.columns = comparedColumns(truth, options);
    // A single expected row is compared whatever its key is. Rows cannot be joined on an inexact column.
    const needsKey = truth.rows.length !== 1 || options.key !== undefined;
    this.joinColumns = this.columns.filter(({ name, inexact }) => needsKey && this.key.includes(name) && !inexact);
    const prose = this.columns.filter(({ column }) => column.type === 'prose').map(({ name }) => name);
    this.skippable = isPlaybook(options.source) ? prose : [];
  }

  /** A playbook cannot write prose, so its prose cells are compared only if it read them from the page. */
  private skippedColumns(a = -1): string[] {
    return this.skippable.filter((name) => this.actual[a]?.[name]?.how !== 'read');
  }

  private wrongColumns(e: number, a: number): string[] {
    const wrong: string[] = [];
    for (const { name, matches } of this.columns)
      if (!matches(this.expected[e]?.[name] ?? null, this.actual[a]?.[name])) wrong.push(name);
    return this.skippable.length > 0 ? wrong.filter((name) => !this.skippedColumns(a).includes(name)) : wrong;
  }

  private label(values: ValueLookup): string {
    return this.key.map((name) => values(name) ?? '(empty)').join(' / ');
  }

  pair(): Partners {
    const joinKey = (values: ValueLookup) =>
      this.joinColumns.map(({ name, column }) => comparableText(values(name), column)).join('\n');
    const sortColumns = this.columns.filter(({ column }) => column.type !== 'prose');
    sortColumns.sort((a, b) => Number(a.inexact) - Number(b.inexact));
    const sortKey = (values: ValueLookup) =>
      sortColumns.map(({ name, column }) => {
        const text = comparableText(values(name), column);
        return isNumeric(column) ? Number(text) || 0 : text;
      });
    const expectedKeys = this.expected.map((row) => joinKey(expectedValues(row)));
    const actualKeys = this.actual.map((row) => joinKey(actualValues(row)));
    return pairRows(expectedKeys, actualKeys, {
      distance: (e, a) => this.wrongColumns(e, a).length,
      expectedSortKey: (e) => sortKey(expectedValues(this.expected[e])),
      actualSortKey: (a) => sortKey(actualValues(this.actual[a])),
    });
  }

  gradeExpectedRows(partners: Partners): { graded: GradedRow[]; cells: TableGrade['cells'] } {
    const cells = { total: 0, matched: 0 };
    const mayHaveChecks = this.columns.some(({ inexact }) => inexact);
    const describe = (row: TruthRow) =>
      Object.fromEntries(this.columns.map(({ name }) => [name, expectedText(row[name])]));
    const graded = this.expected.map((row, e): GradedRow => {
      const key = this.label(expectedValues(row));
      const expected = mayHaveChecks ? describe(row) : (row as Values);
      const actual = partners[e];
      const skipped = this.skippedColumns(actual);
      const compared = this.columns.length - skipped.length;
      cells.total += compared;
      if (actual === undefined) return { key, kind: 'missing', expected, wrong: [] };
      const wrong = this.wrongColumns(e, actual);
      cells.matched += compared - wrong.length;
      const result: GradedRow = { key, kind: wrong.length > 0 ? 'wrong' : 'matched', expected, actual, wrong };
      return skipped.length > 0 ? { ...result, skipped } : result;
    });
    return { graded, cells };
  }

  /** An actual row with no partner is a duplicate if a paired row has the same key, and otherwise it is extra. */
  gradeUnpairedRows(partners: Partners): GradedRow[] {
    const paired = partners.filter((a) => a !== undefined);
    if (paired.length === this.actual.length) return [];
    const labels = this.actual.map((row) => this.label(actualValues(row)));
    const pairedRows = new Set(paired);
    const pairedLabels = new Set(paired.map((a) => labels[a]));
    return labels.flatMap((key, actual) =>
      pairedRows.has(actual) ? [] : { key, kind: pairedLabels.has(key) ? 'duplicate' : 'extra', actual, wrong: [] },
    );
  }

  /** Describes the first row that is out of order. Two equal rows that are swapped do not count. */
  findMisordered(partners: Partners): string | undefined {
    const places = partners.filter((a) => a !== undefined).sort((a, b) => a - b);
    let next = 0;
    for (const [e, a] of partners.entries()) {
      if (a === undefined) continue;
      const place = places[next++] ?? 0;
      if (place !== a && this.wrongColumns(e, place).length > 0)
        return `"${this.label(expectedValues(this.expected[e]))}" should be row ${place + 1}, and is row ${a + 1}`;
    }
    return undefined;
  }
}

/** If a spreadsheet dropped the leading zeros of a whole column, only the agent's values can reveal it. */
function lostZerosWarning(failures: GradedRow[], rows: Row[]): string[] {
  const padded = new Map<string, string>();
  for (const { actual = -1 } of failures)
    for (const [name, { value }] of Object.entries(rows[actual] ?? {}))
      if (value && /^0\d+$/.test(value)) padded.set(`${name}\n${value.replace(/^0+/, '')}`, value);
  if (padded.size === 0) return [];
  for (const { expected = {} } of failures)
    for (const [name, value] of Object.entries(expected)) {
      const whole = padded.get(`${name}\n${value}`);
      const difference = `The ground truth has ${name} "${value}" where the answer has "${whole}".`;
      if (whole) return [`${difference} A spreadsheet may have dropped its leading zeros.`];
    }
  return [];
}

export function gradeTable(truth: Truth, rows: Row[], options: Options): TableGrade {
  const comparison = new TableComparison(truth, rows, options);
  const partners = comparison.pair();
  const { graded, cells } = comparison.gradeExpectedRows(partners);
  const allRows = graded.concat(comparison.gradeUnpairedRows(partners));
  const failures = allRows.filter(({ kind }) => kind !== 'matched');
  const misordered = options.ordered ? comparison.findMisordered(partners) : undefined;
  const warnings = [...truth.warnings, ...lostZerosWarning(failures, rows)];
  return {
    passed: misordered === undefined && failures.length === 0,
    columns: truth.columns,
    cells,
    rows: allRows,
    ...(misordered && { misordered }),
    ...(warnings.length > 0 && { warnings }),
  };
}
