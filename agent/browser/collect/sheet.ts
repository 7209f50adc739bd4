// The table that a trial has collected. Every change to it is journalled as it happens.
import type { Journal } from '../../contract/events.ts';
import type { Cell, Row } from '../../contract/result.ts';
import type { Columns } from '../../contract/task.ts';
import { merged, type Entry } from './cells.ts';

const EMPTY: Cell = { value: null, raw: '', how: 'read' };

export class Sheet {
  readonly columns: Columns;
  readonly #journal: Journal;
  #entries: readonly Entry[] = [];
  #rows: Row[] = [];
  #names: string[];

  constructor(columns: Columns, journal: Journal) {
    this.columns = columns;
    this.#journal = journal;
    this.#names = Object.keys(columns);
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get rows(): readonly Row[] {
    return this.#rows;
  }

  /** The task's columns or, if it has none, the keys given so far. */
  get names(): readonly string[] {
    return this.#names;
  }

  /** Entries are never changed in place, so those that are the same objects as before need no new event. */
  set(entries: readonly Entry[]): void {
    let from = 0;
    while (from < entries.length && entries[from] === this.#entries[from]) from++;
    if (from === entries.length && from === this.#entries.length) return;
    if (Object.keys(this.columns).length === 0) {
      const names = new Set(from > 0 ? this.#names : []);
      for (const { cells } of entries.slice(from)) for (const key of cells.keys()) names.add(key);
      if (names.size !== this.#names.length) from = 0;
      this.#names = [...names];
    }
    const rows = entries
      .slice(from)
      .map(({ cells }): Row => Object.fromEntries(this.#names.map((name) => [name, cells.get(name) ?? EMPTY])));
    this.#entries = entries;
    this.#rows = this.#rows.slice(0, from).concat(rows);
    this.#journal.emit({ type: 'rows', from, rows });
  }
}

/** Adds rows to earlier ones. A row read again from the same place adds only the columns that it brings. */
export function appender(earlier: readonly Entry[]): (fresh: Entry[]) => { entries: Entry[]; repeated: number } {
  const byOrigin = new Map<string, number[]>();
  for (const [index, { origin }] of earlier.entries()) {
    const indices = byOrigin.get(origin);
    if (indices) indices.push(index);
    else byOrigin.set(origin, [index]);
  }
  const agree = (a: Entry | undefined, b: Entry): boolean => {
    const shared = [...b.cells].filter(([key, { how }]) => how !== 'computed' && a?.cells.has(key));
    return shared.length > 0 && shared.every(([key, { raw }]) => a?.cells.get(key)?.raw === raw);
  };

  return (fresh) => {
    const entries = [...earlier];
    const matched = new Set<number>();
    for (const entry of fresh) {
      const index = byOrigin.get(entry.origin)?.find((each) => !matched.has(each) && agree(earlier[each], entry)) ?? -1;
      const twin = earlier[index];
      if (!twin) entries.push(entry);
      else {
        matched.add(index);
        if ([...entry.cells].some(([key, { value }]) => twin.cells.get(key)?.value !== value))
          entries[index] = merged(twin, entry);
      }
    }
    return { entries, repeated: matched.size };
  };
}
