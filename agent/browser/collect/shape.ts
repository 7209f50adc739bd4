// What is done to rows once they are read: formulas, `where`, `sort` and `limit`.
import type { ActionOf } from '../../contract/action.ts';
import type { Cell } from '../../contract/result.ts';
import type { Column, Columns } from '../../contract/task.ts';
import { isNumeric, numberOf, readValue } from '../../values/index.ts';
import { columnFor, type Entry } from './cells.ts';
import { FormulaError, parseFormula, type Amount, type Formula, type Operand } from './formula.ts';
import { quote, some, wholeMatcher } from './words.ts';

export interface Shaper {
  /** Row by row: formulas, then `where`. */
  each(entries: readonly Entry[]): Entry[];
  /** Over all the rows: `sort`, then `limit`. */
  all(entries: Entry[]): Entry[];
}

const COLLATOR = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

function amountIn(value: string): Amount | undefined {
  const number = numberOf(value);
  return number && { number, currency: /^[A-Z]{3}(?= )/.exec(value)?.[0] };
}

/** A key that is kept aside has no type, so it is a number or a date if it plainly reads as one. */
function operandOf(cell: Cell | undefined, key: string, columns: Columns): Operand | null {
  if (!cell || cell.value === null) return null;
  if (cell.invalid) throw new FormulaError(`${key} is invalid`);
  const column = columnFor(columns, key);
  if (column.type === 'boolean' || (cell.how === 'computed' && /^(true|false)$/.test(cell.value)))
    return cell.value === 'true';
  if (isNumeric(column) || cell.how === 'computed') return amountIn(cell.value) ?? cell.value;
  if (Object.hasOwn(columns, key) && column.type !== 'text') return cell.value;
  for (const type of ['date', 'money', 'number'] as const) {
    const reading = /\d/.test(cell.value) ? readValue(cell.value, { type }) : undefined;
    if (reading && 'value' in reading && reading.value !== null) return amountIn(reading.value) ?? reading.value;
  }
  return cell.value;
}

function resultAs(result: Operand | null, column: Column, aside: boolean): Pick<Cell, 'value' | 'invalid'> {
  if (result === null) return { value: null };
  const amount = typeof result === 'object' ? result : undefined;
  const currency = amount?.currency && (column.type === 'money' || aside) ? `${amount.currency} ` : '';
  const text = typeof result === 'object' ? currency + result.number.toFixed() : String(result);
  const reading = readValue(text, { ...column, decimal: '.' });
  return 'invalid' in reading ? { value: text, invalid: reading.invalid } : reading;
}

function matcher(key: string, wanted: string, column: Column): (entry: Entry) => boolean {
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

function sorted(entries: Entry[], sort: string, columns: Columns): Entry[] {
  const key = sort.replace(/^-/, '');
  const direction = sort.startsWith('-') ? -1 : 1;
  const isText = Object.hasOwn(columns, key) && columns[key]?.type === 'text';
  const keyed = entries.map((entry) => {
    const cell = entry.cells.get(key);
    const by = cell?.invalid ? null : operandOf(cell, key, columns);
    return {
      entry,
      by: isText && typeof by === 'object' && by && /\p{L}/u.test(cell?.value ?? '') ? (cell?.value ?? '') : by,
    };
  });
  keyed.sort(({ by: a }, { by: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (typeof a === 'object' && typeof b === 'object') return direction * a.number.cmp(b.number);
    if (typeof a === 'object' || typeof b === 'object') return typeof a === 'object' ? -1 : 1;
    return direction * COLLATOR.compare(String(a), String(b));
  });
  return keyed.map(({ entry }) => entry);
}

/** `given` are the keys that the rows will have. Returns what is wrong with the action, if anything is. */
export function shaperFor(
  action: ActionOf<'collect'>,
  given: string[],
  columns: Columns,
  step: number,
): Shaper | string {
  const known = new Set(given);
  const unknown = (what: string, name: string): string =>
    `${what} uses ${quote(name)}, which has not been collected. There ${known.size > 0 ? `are: ${some([...known], 30)}` : 'is nothing yet'}.`;

  const formulas: [key: string, text: string, Formula][] = [];
  for (const [key, text] of Object.entries(action.formulas ?? {})) {
    try {
      const formula = parseFormula(text);
      const stranger = formula.names.find((name) => !known.has(name));
      if (stranger !== undefined) return unknown(`The formula for ${key}`, stranger);
      formulas.push([key, text, formula]);
      known.add(key);
    } catch (error) {
      if (!(error instanceof FormulaError)) throw error;
      return `The formula for ${key}, ${quote(text)}, cannot be used: ${error.message}.`;
    }
  }
  const where = Object.entries(action.where ?? {});
  for (const [key] of where) if (!known.has(key)) return unknown('`where`', key);
  const { sort, limit } = action;
  if (sort !== undefined && !known.has(sort.replace(/^-/, ''))) return unknown('`sort`', sort.replace(/^-/, ''));
  const filters = where.map(([key, wanted]) => matcher(key, wanted, columnFor(columns, key)));

  const compute = (entry: Entry): Entry => {
    const cells = new Map(entry.cells);
    for (const [key, raw, { evaluate, names }] of formulas) {
      const origin = { raw, how: 'computed', url: cells.get(names[0] ?? '')?.url, step } as const;
      try {
        const result = evaluate((name) => operandOf(cells.get(name), name, columns));
        cells.set(key, { ...resultAs(result, columnFor(columns, key), !Object.hasOwn(columns, key)), ...origin });
      } catch (error) {
        if (!(error instanceof FormulaError)) throw error;
        cells.set(key, { value: raw, invalid: `${quote(raw)} cannot be worked out: ${error.message}`, ...origin });
      }
    }
    return { ...entry, cells };
  };

  return {
    each: (entries) =>
      (formulas.length > 0 ? entries.map(compute) : entries).filter((entry) => filters.every((keep) => keep(entry))),
    all: (entries) => (sort === undefined ? entries : sorted(entries, sort, columns)).slice(0, limit),
  };
}
