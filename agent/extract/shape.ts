// Applies a step's `formulas`, `where`, `sort` and `limit` to rows that have been read.
import type { ActionOf } from '../contract/action.ts';
import { errorMessage } from '../contract/errors.ts';
import type { Cell } from '../contract/result.ts';
import type { Column, Columns } from '../contract/task.ts';
import { monthNumber } from '../values/calendar.ts';
import { durationSeconds } from '../values/duration.ts';
import { isNumeric, parseAmount, readValue } from '../values/index.ts';
import { columnFor, type WorkingRow } from './cells.ts';
import { FormulaError, parseFormula, type Formula, type Operand } from './formula.ts';
import { listSome, quote, wholeMatcher } from './match.ts';

export type Shaper = Exclude<ReturnType<typeof createShaper>, string>;

const FIGURE = /(?:^[-−])?\d(?:[\d.,]*\d)?/;
const COLLATOR = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

/** Converts a cell for formulas and sorting. Text counts as a date or a number if it can be read as one. */
function toOperand(cell: Cell | undefined, key: string, columns: Columns): Operand | null {
  if (!cell || cell.value === null) return null;
  if (cell.invalid) throw new FormulaError(`${key} is invalid`);
  const column = columnFor(columns, key);
  if (column.type === 'boolean' || (cell.how === 'computed' && /^(true|false)$/.test(cell.value)))
    return cell.value === 'true';
  if (isNumeric(column) || cell.how === 'computed') return parseAmount(cell.value) ?? cell.value;
  if (Object.hasOwn(columns, key) && column.type !== 'text') return cell.value;
  for (const type of ['date', 'money', 'number', 'percent'] as const) {
    const reading = /\d/.test(cell.value) ? readValue(cell.value, { type }) : undefined;
    if (reading && 'value' in reading && reading.value !== null) return parseAmount(reading.value) ?? reading.value;
  }
  return cell.value;
}

function toTypedValue(result: Operand | null, column: Column, isExtraKey: boolean): Pick<Cell, 'value' | 'invalid'> {
  if (result === null) return { value: null };
  const amount = typeof result === 'object' ? result : undefined;
  const currency = amount?.currency && (column.type === 'money' || isExtraKey) ? `${amount.currency} ` : '';
  const text = typeof result === 'object' ? currency + result.number.toFixed() : String(result);
  const reading = readValue(text, { ...column, decimal: '.' });
  return 'invalid' in reading ? { value: text, invalid: reading.invalid } : reading;
}

function whereFilter(key: string, wanted: string, column: Column): (row: WorkingRow) => boolean {
  const negated = wanted.startsWith('!');
  const text = negated ? wanted.slice(1) : wanted;
  const matches = wholeMatcher(text);
  const reading = readValue(text, column);
  const typed = 'value' in reading && !text.includes('*') ? reading.value : undefined;
  return ({ cells }) => {
    const { value = null, raw = '', how } = cells.get(key) ?? {};
    return negated !== (value === typed || matches(value ?? '') || (how !== 'computed' && matches(raw)));
  };
}

/** A duration sorts by its length and a month by its place in the year, which their text does not give. */
function sortOperand(cell: Cell | undefined, key: string, columns: Columns): Operand | null {
  const column = columnFor(columns, key);
  if (cell?.value && column.type === 'duration') return { number: durationSeconds(cell.value) };
  if (cell?.value && column.type === 'month') return String(monthNumber(cell.value.toLowerCase()) || cell.value);
  return toOperand(cell, key, columns);
}

/** If every cell of an untyped key has the same words around its figure, as with "900 kg", they are its unit. */
function unitRemover(rows: WorkingRow[], key: string, columns: Columns): (cell?: Cell) => Cell | undefined {
  const shapes = new Set(rows.flatMap(({ cells }) => cells.get(key)?.value?.replace(FIGURE, '#') ?? []));
  if (Object.hasOwn(columns, key) || shapes.size !== 1 || ![...shapes][0]?.startsWith('# ')) return (cell) => cell;
  return (cell) => cell && { ...cell, value: FIGURE.exec(cell.value ?? '')?.[0] ?? cell.value };
}

function sortRows(rows: WorkingRow[], sort: string, columns: Columns): WorkingRow[] {
  const key = sort.replace(/^-/, '');
  const direction = sort.startsWith('-') ? -1 : 1;
  const isText = Object.hasOwn(columns, key) && columns[key]?.type === 'text';
  const withoutUnit = unitRemover(rows, key, columns);
  const keyed = rows.map((row) => {
    const cell = withoutUnit(row.cells.get(key));
    const by = cell?.invalid ? null : sortOperand(cell, key, columns);
    const text = cell?.value ?? '';
    // In a text column, a value with letters such as "5 apples" sorts as text, although it can be read as a number.
    const sortsAsText = isText && by !== null && typeof by === 'object' && /\p{L}/u.test(text);
    return { row, by: sortsAsText ? text : by };
  });
  keyed.sort(({ by: a }, { by: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === 'object' && typeof b === 'object') return direction * a.number.cmp(b.number);
    if (typeof a === 'object' || typeof b === 'object') return typeof a === 'object' ? -1 : 1;
    return direction * COLLATOR.compare(String(a), String(b));
  });
  return keyed.map(({ row }) => row);
}

/** `given` lists the keys that the rows will have. Returns a message if the action cannot be applied to them. */
export function createShaper(action: ActionOf<'collect'>, given: string[], columns: Columns, step: number) {
  const known = new Set(given);
  const unknown = (what: string, name: string): string =>
    `${what} uses ${quote(name)}, which has not been collected. There ${known.size > 0 ? `are: ${listSome([...known], 30)}` : 'is nothing yet'}.`;

  const formulas: [key: string, text: string, Formula][] = [];
  for (const [key, text] of Object.entries(action.formulas ?? {})) {
    try {
      const formula = parseFormula(text);
      const unknownName = formula.names.find((name) => !known.has(name));
      if (unknownName !== undefined) return unknown(`The formula for ${key}`, unknownName);
      formulas.push([key, text, formula]);
      known.add(key);
    } catch (error) {
      return `The formula for ${key}, ${quote(text)}, cannot be used: ${errorMessage(error)}.`;
    }
  }
  const where = Object.entries(action.where ?? {});
  for (const [key] of where) if (!known.has(key)) return unknown('`where`', key);
  const { sort, limit } = action;
  if (sort !== undefined && !known.has(sort.replace(/^-/, ''))) return unknown('`sort`', sort.replace(/^-/, ''));
  const filters = where.map(([key, wanted]) => whereFilter(key, wanted, columnFor(columns, key)));

  const compute = (row: WorkingRow): WorkingRow => {
    const cells = new Map(row.cells);
    for (const [key, raw, { evaluate, names }] of formulas) {
      const origin = { raw, how: 'computed', url: cells.get(names[0] ?? '')?.url, step } as const;
      try {
        const result = evaluate((name) => toOperand(cells.get(name), name, columns));
        cells.set(key, { ...toTypedValue(result, columnFor(columns, key), !Object.hasOwn(columns, key)), ...origin });
      } catch (error) {
        if (!(error instanceof FormulaError)) throw error;
        cells.set(key, { value: raw, invalid: `${quote(raw)} cannot be worked out: ${error.message}`, ...origin });
      }
    }
    return { ...row, cells };
  };

  return {
    /** Applies `formulas` and then `where`. It works row by row, so it can run on each page as it arrives. */
    computeAndFilter: (rows: readonly WorkingRow[]) =>
      (formulas.length > 0 ? rows.map(compute) : rows).filter((row) => filters.every((keep) => keep(row))),
    /** Applies `sort` and then `limit`. It needs all the rows. */
    sortAndLimit: (rows: WorkingRow[]) => (sort === undefined ? rows : sortRows(rows, sort, columns)).slice(0, limit),
    /** Reading may stop after this many rows are kept. A step that sorts has no limit, as it must see every row. */
    readLimit: sort === undefined ? limit : undefined,
    hasFilter: filters.length > 0,
  };
}
