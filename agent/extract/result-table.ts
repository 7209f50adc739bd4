// Holds the table that a trial has collected, journals every change to it, and appends or joins new rows.
import type { Journal } from '../contract/events.ts';
import type { Cell, Row } from '../contract/result.ts';
import type { Columns } from '../contract/task.ts';
import { mergeRows, valueAt, type WorkingRow } from './cells.ts';
import { labelKey } from './match.ts';

const EMPTY: Cell = { value: null, raw: '', how: 'read' };

export class ResultTable {
  readonly columns: Columns;
  readonly #journal: Journal;
  // Only `set` may change these three, because it journals the change.
  workingRows: readonly WorkingRow[] = [];
  rows: readonly Row[] = [];
  /** The names of the task's columns. If the task declares none, these are the keys collected so far. */
  names: readonly string[];

  constructor(columns: Columns, journal: Journal) {
    this.columns = columns;
    this.#journal = journal;
    this.names = Object.keys(columns);
  }

  /** Rows are never changed in place, so leading rows that are still the same objects are not journalled again. */
  set(workingRows: readonly WorkingRow[]): void {
    let from = 0;
    while (from < workingRows.length && workingRows[from] === this.workingRows[from]) from++;
    if (from === workingRows.length && from === this.workingRows.length) return;
    if (Object.keys(this.columns).length === 0) {
      const names = new Set(from > 0 ? this.names : []);
      for (const { cells } of workingRows.slice(from)) for (const key of cells.keys()) names.add(key);
      if (names.size !== this.names.length) from = 0;
      this.names = [...names];
    }
    const rows = workingRows
      .slice(from)
      .map(({ cells }): Row => Object.fromEntries(this.names.map((name) => [name, cells.get(name) ?? EMPTY])));
    this.workingRows = workingRows;
    this.rows = this.rows.slice(0, from).concat(rows);
    this.#journal.emit({ type: 'rows', from, rows });
  }
}

/** Makes a function that appends rows to `earlier`. A row that is read again is merged, and not added twice. */
export function createAppender(earlier: readonly WorkingRow[]) {
  const byOrigin = groupIndices(earlier, ({ origin }) => origin);
  const agree = (a: WorkingRow | undefined, b: WorkingRow): boolean => {
    const shared = [...b.cells].filter(([key, { how }]) => how !== 'computed' && a?.cells.has(key));
    return shared.length > 0 && shared.every(([key, { raw }]) => a?.cells.get(key)?.raw === raw);
  };

  return (fresh: WorkingRow[]) => {
    const rows = [...earlier];
    const matched = new Set<number>();
    for (const row of fresh) {
      const index = byOrigin.get(row.origin)?.find((each) => !matched.has(each) && agree(earlier[each], row)) ?? -1;
      const existing = earlier[index];
      if (!existing) rows.push(row);
      else {
        matched.add(index);
        if ([...row.cells].some(([key, { value }]) => existing.cells.get(key)?.value !== value))
          rows[index] = mergeRows(existing, row);
      }
    }
    return { rows, repeated: matched.size };
  };
}

/** Groups the indices of `rows` by a key. Node 20 has no `Map.groupBy`. */
export function groupIndices<K>(rows: readonly WorkingRow[], toKey: (row: WorkingRow) => K): Map<K, number[]> {
  const groups = new Map<K, number[]>();
  for (const [index, row] of rows.entries()) {
    const group = groups.get(toKey(row));
    if (group) group.push(index);
    else groups.set(toKey(row), [index]);
  }
  return groups;
}

/** Joins on the column `on`, or to the last row if `on` is undefined. `changed` holds the rows that were joined to. */
export function joinRows(earlier: readonly WorkingRow[], fresh: WorkingRow[], on: string | undefined) {
  const joinValue = (row?: WorkingRow): string => (row && on !== undefined && valueAt(row, on)) || '';
  const content = ({ cells }: WorkingRow): string => JSON.stringify([...cells.values()].map(({ value }) => value));
  const additions = new Map<string, WorkingRow>();
  // If several different new rows share a join value, none of them is joined, as that would be a guess.
  const ambiguous = new Set<string>();
  for (const row of fresh) {
    const key = labelKey(joinValue(row));
    const first = additions.get(key);
    if (!first) additions.set(key, row);
    else if (content(first) !== content(row)) ambiguous.add(key);
  }

  const changed = new Set<WorkingRow>();
  const used = new Set<string>();
  const rows = earlier.map((row, index) => {
    const key = labelKey(joinValue(row));
    const canJoin = on === undefined ? index === earlier.length - 1 : key !== '';
    const addition = additions.get(key);
    if (!canJoin || !addition) return row;
    used.add(key);
    if (ambiguous.has(key)) return row;
    const cells = new Map([...addition.cells].filter(([name]) => name !== on));
    const joined = mergeRows(row, { ...addition, cells });
    changed.add(joined);
    return joined;
  });
  const asWritten = (key: string): string => joinValue(additions.get(key));
  const unmatched = [...additions.keys()].filter((key) => !used.has(key)).map(asWritten);
  return { rows, changed, unmatched, ambiguous: [...ambiguous].filter((key) => used.has(key)).map(asWritten) };
}
