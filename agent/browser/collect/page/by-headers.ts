// Finds the table that has the wanted headers, and reads its rows.
import { shownText } from './sight.ts';
import { SECTION, textOf, type Answer, type Problem } from '../messages.ts';
import { bestNamed, partMatcher, quote, some } from '../words.ts';
import { filledCells, layoutsOf, type GridColumn, type GridRow, type Layout } from './grid.ts';
import { Listing, type RowReader } from './listing.ts';
import { isFaded } from './reveal.ts';
import { bodyOf, findTables, titlesOf, valueIn, type Table } from './table.ts';
import { addsUp, saysTotal } from './totals.ts';

interface Fit {
  table: Table;
  layout: Layout;
  /** One for each wanted header, and none for the section. A long table may be set as several blocks, side by side. */
  blocks: (GridColumn | undefined)[][];
  rank: number;
}

export const headerOf = (column: GridColumn): string => column.labels.join(' ');

export function tableName(table: Table): string {
  const [title] = titlesOf(table);
  return title ? `table ${quote(title)}` : 'table';
}

export function describeTable(table: Table, layout = layoutsOf(table.top)[0]): string {
  const headers = layout?.columns.map((column) => quote(headerOf(column), 40)) ?? [];
  const undrawn = headers.length > 0 && Number(table.element.ariaColCount) > (table.top[0]?.slots.length ?? 0) + 1;
  const hint = undrawn ? ` (it draws only some of its ${table.element.ariaColCount} columns: scroll it sideways)` : '';
  return `${tableName(table)} with ${headers.length > 0 ? some(headers, 15) : 'no headers'}${hint}`;
}

/** The tables that `table` names: by a title if any has it, else by what is in them. */
export function tablesNamed<T extends { table: Pick<Table, 'element'> }>(items: T[], words: string | undefined): T[] {
  if (words === undefined) return items;
  const titles = items.flatMap((item) => titlesOf(item.table).map((title) => ({ item, title })));
  const { best } = bestNamed(words, titles, ({ title }) => [title]);
  if (best.length > 0) return [...new Set(best.map(({ item }) => item))];
  const holds = partMatcher(words);
  return items.filter(({ table }) => holds(shownText(table.element)));
}

/** `Amount [2]` is the second of the columns that `Amount` fits. */
function columnsNamed(header: string, { columns }: Layout): { best: (GridColumn | undefined)[]; rank: number } {
  if (header === SECTION) return { best: [undefined], rank: 0 };
  const match = bestNamed(header, columns, ({ labels }) => labels);
  if (header === '') return { ...match, best: match.best.slice(0, 1) };
  const [, name, nth] = /^(.*?) ?\[([1-9]\d*)\]$/.exec(header) ?? [];
  if (match.best.length > 0 || name === undefined) return match;
  const { best, rank } = bestNamed(name, columns, ({ labels }) => labels);
  return { best: best.slice(Number(nth) - 1, Number(nth)), rank };
}

/** How many times the whole run of headers repeats across the table. */
function blockCount({ columns }: Layout): number {
  const headers = columns.map(headerOf).filter(Boolean);
  const width = headers.indexOf(headers[0] ?? '', 1);
  const repeats =
    width > 1 && headers.length % width === 0 && headers.every((header, index) => header === headers[index % width]);
  return repeats && columns.some(({ labels }) => labels.length === 1) ? headers.length / width : 1;
}

function fit(table: Table, wanted: string[]): Fit | (Problem & { table: Table; matched: number }) {
  let nearest: Problem & { matched: number } = { kind: 'missing', problem: '', matched: -1 };
  for (const layout of layoutsOf(table.top)) {
    const matches = wanted.map((header) => columnsNamed(header, layout));
    const count = matches.every(({ best }) => best.length === blockCount(layout)) ? blockCount(layout) : 1;
    const missing = wanted.filter((_, index) => matches[index]?.best.length === 0);
    const unclear = matches.findIndex(({ best }) => best.length > count);
    if (missing.length === 0 && unclear < 0) {
      const rank = Math.max(...matches.map((match) => match.rank)) > 1 ? 2 : 0;
      const blocks = Array.from({ length: count }, (_, block) => matches.map(({ best }) => best[block]));
      return { table, layout, blocks, rank: rank + (layout.declared ? 0 : 1) };
    }
    const matched = wanted.length - missing.length;
    if (matched <= nearest.matched) continue;
    const rivals = (matches[unclear]?.best ?? []).map((column) => quote(column ? headerOf(column) : ''));
    nearest =
      missing.length > 0
        ? { kind: 'missing', matched, problem: `No table has the header ${some(missing.map((each) => quote(each)))}.` }
        : {
            kind: 'ambiguous',
            matched,
            problem: `The header ${quote(wanted[unclear] ?? '')} fits several columns: ${some(rivals, 10)}. Give more of it, or add " [2]" for the second.`,
          };
  }
  return { ...nearest, table };
}

/** A last row that adds up is dropped if it has nothing but figures. If it is only set apart, it is returned in words. */
function unlabelledTotal(listing: Listing, row: GridRow): string[] {
  const cells = filledCells(row);
  const wording = cells.map(({ text }) => text).join(' ');
  const bare = !row.slots[0]?.text && !/\p{L}/u.test(wording) && listing.rows.at(-1)?.cells.includes('');
  const element = cells.at(-1)?.element ?? row.element;
  const bold = Number(getComputedStyle(element.firstElementChild ?? element).fontWeight) >= 600;
  if (!(bare || bold || cells.length < row.slots.length) || !addsUp(listing.rows)) return [];
  if (!bare) return [quote(wording)];
  listing.rows.pop();
  listing.skip(row.element, 'total', wording);
  return [];
}

function readRows({ table, layout, blocks }: Fit, skip?: (row: Element) => boolean): Listing {
  const places = (blocks[0] ?? []).map((column) => `column ${quote(column ? headerOf(column) : SECTION)}`);
  const listing = new Listing(tableName(table), places, table.element);
  const totals: string[] = [];
  let summing = false;
  const body = bodyOf(table, layout, skip);
  if (body.length + layout.depth < table.rows.length) {
    const read = new Set([...table.top.slice(0, layout.depth), ...body].map(({ element }) => element));
    listing.faded = table.rows.flatMap(([row]) => (row && !read.has(row) && !skip?.(row) && isFaded(row) ? row : []));
  }
  for (const { row, columns } of blocks.flatMap((block) => body.map((each) => ({ row: each, columns: block })))) {
    const wording = (): string =>
      filledCells(row)
        .map(({ text }) => text)
        .join(' ');
    if (row.kind !== 'data') {
      if (columns === blocks[0]) listing.skip(row.element, row.kind, wording());
      continue;
    }
    const cells = columns.map((column) => (column ? valueIn(row, column, layout) : row.section));
    const lead = row.slots.find((cell) => cell?.text);
    const covered = (): number => layout.columns.filter(({ from }) => row.slots[from] === lead).length;
    // Tax, shipping and "Total due" follow a subtotal, and are set like it.
    summing &&= covered() > 1;
    if (lead && (summing || saysTotal(lead.text))) {
      if (covered() > 1 || cells.some((cell) => !textOf(cell))) {
        summing = true;
        listing.skip(row.element, 'total', wording());
        continue;
      }
      totals.push(quote(wording()));
    }
    if (cells.every((cell) => cell === '')) listing.skip(row.element, 'empty in these columns', wording());
    else {
      listing.add(row.element, cells);
      const isDim = (column: GridColumn | undefined, at: number): boolean =>
        !!column &&
        !textOf(cells[at] ?? '') &&
        row.slots.slice(column.from, column.to).some((cell) => cell && isFaded(cell.element));
      if (columns.some(isDim)) listing.dim.push(row.element);
    }
  }
  const last = body.findLast(({ kind }) => kind === 'data');
  if (!skip && totals.length === 0 && blocks.length === 1 && last && last.element === listing.rows.at(-1)?.element)
    totals.push(...unlabelledTotal(listing, last));
  if (totals.length > 0) listing.doubts.push(`Kept what may be a total (\`where\` can drop it): ${some(totals, 2)}.`);
  return listing;
}

export function byHeaders(headers: Record<string, string>, words: string | undefined): RowReader {
  return (skip): Answer<Listing> => {
    const results = findTables().map((table) => fit(table, Object.values(headers)));
    const fits = results.filter((result) => 'layout' in result);
    const named = tablesNamed(fits, words);
    const rank = Math.min(...named.map((each) => each.rank));
    const best = named.filter((each) => each.rank === rank);
    if (best.length === 1 && best[0]) return { found: readRows(best[0], skip), rank };

    const list = (items: { table: Table; layout?: Layout }[]): string =>
      some(
        items.slice(0, 6).map(({ table, layout }) => describeTable(table, layout)),
        6,
        items.length,
        '; ',
      );
    if (best.length > 1)
      return { kind: 'ambiguous', problem: `${best.length} tables fit. Pick one with \`table\`: ${list(best)}.` };
    if (fits.length > 0)
      return {
        kind: 'missing',
        problem: `No table with these headers mentions ${quote(words ?? '')}. Found: ${list(fits)}.`,
      };
    const misses = results.filter((result) => 'matched' in result).sort((a, b) => b.matched - a.matched);
    const nearest = tablesNamed(misses, words)[0] ?? misses[0];
    if (!nearest?.problem)
      return { kind: 'missing', problem: 'There is no table with headers. For a list or cards, use `like`.' };
    return { kind: nearest.kind, problem: `${nearest.problem} Found: ${list([...new Set([nearest, ...misses])])}.` };
  };
}
