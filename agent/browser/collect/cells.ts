// Turns text from the page or the planner into typed cells that say where they came from.
import type { Cell } from '../../contract/result.ts';
import type { Column, Columns } from '../../contract/task.ts';
import { readColumn, readValue } from '../../values/index.ts';
import { textOf, type Shown } from './messages.ts';

/** A cell before it is typed. */
export interface Draft {
  shown: Shown;
  how: 'read' | 'stated';
  url: string;
  place?: string;
}

/** A row with the keys that are kept aside, the links behind its cells, and which row of which page it is. */
export interface Entry {
  cells: Map<string, Cell>;
  links: Map<string, string>;
  origin: string;
}

export interface Drafted {
  drafts: Map<string, Draft>;
  origin: string;
}

export interface Typing {
  columns: Columns;
  step: number;
  redact(text: string): string;
}

export function columnFor(columns: Columns, key: string): Column {
  return (Object.hasOwn(columns, key) ? columns[key] : undefined) ?? { type: 'text' };
}

function rawOf({ shown }: Draft, { type }: Column): string {
  const text = textOf(shown);
  return type === 'url' && typeof shown !== 'string' ? shown[1] || text : text;
}

function typeColumn(drafts: Draft[], column: Column, typing: Typing): Cell[] {
  const raws = drafts.map((draft) => typing.redact(rawOf(draft, column)));
  const readings = column.type === 'url' ? [] : readColumn(raws, column);
  return drafts.map(({ shown, how, url, place }, index) => {
    let raw = raws[index] ?? '';
    let reading = readings[index] ?? readValue(raw, column, { baseUrl: url });
    // A word such as "Pending" in a column of links is no address, though it would resolve as one.
    if (column.type === 'url' && how === 'read' && 'value' in reading && reading.value && !/[/.:?#]/.test(raw))
      reading = { value: null };
    if ('invalid' in reading && column.type === 'date' && typeof shown !== 'string' && shown[2]) {
      // "3 days ago" has its date in the markup.
      raw = typing.redact(shown[2]);
      reading = readValue(raw, column);
    }
    const rest = { raw, how, url, place, step: typing.step };
    return 'invalid' in reading ? { value: raw, invalid: reading.invalid, ...rest } : { value: reading.value, ...rest };
  });
}

/** Column by column, since a column's other cells may settle how one is read. */
export function typeRows(rows: Drafted[], typing: Typing): Entry[] {
  const entries = rows.map(({ origin }): Entry => ({ cells: new Map(), links: new Map(), origin }));
  const keys = new Set<string>();
  for (const { drafts } of rows) for (const key of drafts.keys()) keys.add(key);
  for (const key of keys) {
    const holders: Entry[] = [];
    const drafts: Draft[] = [];
    for (const [index, row] of rows.entries()) {
      const [draft, entry] = [row.drafts.get(key), entries[index]];
      if (!draft || !entry) continue;
      holders.push(entry);
      drafts.push(draft);
      if (typeof draft.shown !== 'string' && draft.shown[1]) entry.links.set(key, draft.shown[1]);
    }
    for (const [index, cell] of typeColumn(drafts, columnFor(typing.columns, key), typing).entries())
      holders[index]?.cells.set(key, cell);
  }
  return entries;
}

export function valueAt(entry: Entry, key: string): string | null {
  return entry.cells.get(key)?.value ?? null;
}

/** A copy of `entry` with the other's cells. An empty cell never wipes out a value. */
export function merged(entry: Entry, other: Entry): Entry {
  const cells = new Map(entry.cells);
  for (const [key, cell] of other.cells) if (cell.value !== null || valueAt(entry, key) === null) cells.set(key, cell);
  return { cells, links: new Map([...entry.links, ...other.links]), origin: entry.origin };
}
