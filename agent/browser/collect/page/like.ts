// Turns one example row into a description of all the rows like it, which holds none of its values.
import { textOf, type Answer, type Example, type RowSource } from '../messages.ts';
import { byHeaders, headerOf } from './by-headers.ts';
import { shownIn, textIn } from './content.ts';
import { locate, type Spot } from './example.ts';
import { pathTo } from './field-path.ts';
import { layOut, layoutsOf } from './grid.ts';
import { pathReader, printPath } from './path.ts';
import { rowsAround, selectorFor } from './peers.ts';
import { findTables, titlesOf } from './table.ts';

/** Rows enough to tell what varies from what does not. */
const SAMPLE = 60;
const ROW = 'tr, [role=row]';

/** An example made of a table's whole cells is better read by that table's headers. */
function asHeaders(keys: string[], spots: Spot[], urls: string[]): RowSource | undefined {
  // A grid with pinned columns draws one row in several parts.
  const isRow = (parts: Element[]): boolean =>
    spots.every((spot) => parts.includes(spot.element.closest(ROW) as Element));
  const table = spots[0]?.element.closest(ROW) && findTables().find(({ rows }) => rows.some(isRow));
  if (!table) return undefined;
  const [layout] = layoutsOf(table.top);
  const upTo = table.rows.findIndex(isRow) + 1;
  const element = table.rows[upTo - 1]?.[0];
  const row = layOut(table.rows.slice(Math.max(0, upTo - 200), upTo)).at(-1);
  if (!layout || !row || !(layout.declared || layout.columns[0]?.labels.length === 0)) return undefined;

  const headers: Record<string, string> = {};
  for (const [index, spot] of spots.entries()) {
    const key = keys[index] ?? '';
    const slot = row.slots.findIndex((each) => each?.element.contains(spot.element));
    const cell = row.slots[slot];
    const column = layout.columns.find(({ from, to }) => slot < to && slot + (cell?.span ?? 0) > from);
    if (!cell || !column || spot.part) return undefined;
    const [, link] = shownIn([cell.element], ' ');
    const same = spot.attribute
      ? urls.includes(key) && spot.element instanceof HTMLAnchorElement && spot.element.href === link
      : textIn(spot.element) === cell.text;
    if (!same) return undefined;
    headers[key] = headerOf(column);
  }
  return [undefined, ...titlesOf(table)]
    .map((title) => ({ headers, table: title }))
    .find((source) => {
      const answer = byHeaders(headers, source.table)((other) => other !== element);
      return 'found' in answer && answer.found.rows[0]?.element === element;
    });
}

export function generalise(given: Example): Answer<RowSource> {
  const { example, urls } = given;
  const spots = locate(given);
  if (!Array.isArray(spots)) return spots;
  const keys = Object.keys(example);
  const table = asHeaders(keys, spots, urls);
  if (table) return { found: table, rank: 0 };

  const readings = rowsAround(spots.map(({ element }) => element)).map((rows) => {
    const all = new Set(rows.peers);
    const stride = Math.ceil(rows.peers.length / SAMPLE);
    const sample = [...new Set([...rows.run.slice(0, 1), ...rows.peers.filter((_, index) => index % stride === 0)])];
    const fields = spots.map((spot) => pathTo(spot, rows.run, sample, all, spots));
    const readers = fields.map(({ path }) => pathReader(path, all));
    const fitting = sample.filter((row) => readers.filter((read) => textOf(read(row))).length * 2 > readers.length);
    return { rows, fields, repeats: fitting.length > 1 };
  });
  const chosen = readings.find(({ repeats }) => repeats) ?? readings.at(-1);
  const uncut = keys.find((_, index) => {
    const path = chosen?.fields[index]?.path;
    return spots[index]?.part && !path?.template && path?.attribute !== 'own';
  });
  if (!chosen || uncut)
    return {
      kind: 'ambiguous',
      problem: `Nothing sets the example's ${uncut} apart from the text around it. Give that text whole.`,
    };

  const leads = chosen.fields.filter(({ path }) => path.offset === 0).map(({ exact }) => exact);
  const lead = leads.sort((a, b) => b.length - a.length)[0] ?? '';
  const fields = Object.fromEntries(chosen.fields.map(({ path }, index) => [keys[index] ?? '', printPath(path)]));
  return { found: { pattern: { rows: selectorFor(chosen.rows, lead), fields } }, rank: chosen.repeats ? 0 : 1 };
}
