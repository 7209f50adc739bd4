// Merges the rows that a `finish` action states into the result table, and reports every repair that this took.
import { pluralize } from '../contract/format.ts';
import { mergeRows, typeRows, valueAt, type RawCell, type TypingContext, type WorkingRow } from './cells.ts';
import { listSome, quote } from './match.ts';
import { groupIndices, type ResultTable } from './result-table.ts';

type StatedRow = Record<string, string | null>;

const withoutSeparators = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** Maps each stated key to a column, so that "Due Date" fills `due_date`. Keys that fit no column are dropped. */
function mapToColumns(stated: StatedRow[], columns: string[], url: string) {
  const dropped = new Set<string>();
  const renamed = new Set<string>();
  const rawRows = stated.map((row) => {
    const rawCells = new Map<string, RawCell>();
    for (const [given, value] of Object.entries(row)) {
      const isExact = columns.length === 0 || columns.includes(given);
      const fits = (name: string) => withoutSeparators(name) === withoutSeparators(given) && !Object.hasOwn(row, name);
      const key = isExact ? given : columns.find(fits);
      if (key === undefined) dropped.add(quote(given));
      else rawCells.set(key, { shown: value ?? '', how: 'stated', url });
      if (key !== undefined && !isExact) renamed.add(`${quote(given)} as ${key}`);
    }
    return { rawCells, origin: 'stated' };
  });
  return { rawRows, dropped, renamed };
}

function conflictingKeys(collected: WorkingRow | undefined, stated: WorkingRow): string[] {
  return [...stated.cells.keys()].filter((key) => {
    const value = collected ? valueAt(collected, key) : null;
    return value !== null && valueAt(stated, key) !== null && value !== valueAt(stated, key);
  });
}

/** Pairs each stated row with a collected row by the first column, and appends the stated rows that have no pair. */
function mergeStated(stated: WorkingRow[], results: ResultTable) {
  const rows = [...results.workingRows];
  const idKey = results.names[0] ?? '';
  const unpaired = groupIndices(rows, (row) => valueAt(row, idKey));
  const overruled: string[] = [];
  const partial: string[] = [];
  for (const [position, row] of stated.entries()) {
    const id = valueAt(row, idKey);
    let candidates = id === null ? [] : (unpaired.get(id) ?? []);
    // If each side has one row and one of them lacks the first column, they can only be the same row.
    if (stated.length === 1 && rows.length === 1 && (id === null || unpaired.has(null))) candidates = [0];
    const agreeing = candidates.slice(0, 100).findIndex((index) => conflictingKeys(rows[index], row).length === 0);
    const [index = -1] = candidates.splice(Math.max(0, agreeing), 1);
    const collected = rows[index];
    if (!collected) {
      rows.push(row);
      const absent = Object.keys(results.columns).filter((name) => !row.cells.has(name));
      if (absent.length > 0) partial.push(`row ${position + 1} lacks ${absent.join(', ')}`);
      continue;
    }
    for (const key of conflictingKeys(collected, row))
      overruled.push(
        `${key} of row ${index + 1} is ${quote(valueAt(collected, key) ?? '')}, not ${quote(valueAt(row, key) ?? '')}`,
      );
    const fillsGap = [...row.cells.keys()].some(
      (key) => valueAt(collected, key) === null && valueAt(row, key) !== null,
    );
    if (fillsGap) rows[index] = { ...mergeRows(row, collected), origin: collected.origin };
  }
  results.set(rows);
  return { overruled, partial };
}

/** Returns a note for each kind of repair that was made. */
export function addStatedRows(stated: StatedRow[], results: ResultTable, typing: TypingContext, url: string): string[] {
  const { rawRows, dropped, renamed } = mapToColumns(stated, Object.keys(results.columns), url);
  const filled = typeRows(rawRows, typing).filter(({ cells }) =>
    [...cells.values()].some(({ value }) => value !== null),
  );
  const { overruled, partial } = mergeStated(filled, results);
  const blank = stated.length - filled.length;
  const list = (items: string[]): string => listSome(items, 5, items.length, '; ');
  return [
    dropped.size > 0 && `Stated keys that are not columns were dropped: ${listSome([...dropped])}.`,
    renamed.size > 0 && `Stated keys were read as columns: ${listSome([...renamed])}.`,
    partial.length > 0 && `Cells missing from stated rows were left empty: ${list(partial)}.`,
    blank > 0 && `Left out ${pluralize(blank, 'stated row')} with no value in any column.`,
    overruled.length > 0 && `Where a stated value differs from the page's, the page's was kept: ${list(overruled)}.`,
  ].filter((note) => note !== false);
}
