// Finds the table that has the wanted headers, and reads its rows.
import { shownText } from './sight.ts';
import { textOf, type Answer, type Problem } from '../messages.ts';
import { bestNamed, partMatcher, quote, some } from '../words.ts';
import { filledCells, layoutsOf, type GridColumn, type Layout } from './grid.ts';
import { Listing, type RowReader } from './listing.ts';
import { bodyOf, findTables, titlesOf, valueIn, type Table } from './table.ts';

const SECTION = '(section)';
const TOTAL = /^((grand |sub ?-?|page )?totals?|sum):?( ?\(.*\))?$/i;

interface Fit {
  table: Table;
  layout: Layout;
  /** One for each wanted header; none for the section. */
  columns: (GridColumn | undefined)[];
  rank: number;
}

export const headerOf = (column: GridColumn): string => column.labels.join(' ');

export function tableName(table: Table): string {
  const [title] = titlesOf(table);
  return title ? `table ${quote(title)}` : 'table';
}

export function describeTable(table: Table, layout = layoutsOf(table.top)[0]): string {
  const headers = layout?.columns.map((column) => quote(headerOf(column), 40)) ?? [];
  return `${tableName(table)} with ${headers.length > 0 ? some(headers, 15) : 'no headers'}`;
}

/** The tables that `table` names: by a title if any has it, else by what is in them. */
export function tablesNamed<T extends { table: Table }>(items: T[], words: string | undefined): T[] {
  if (words === undefined) return items;
  const titles = items.flatMap((item) => titlesOf(item.table).map((title) => ({ item, title })));
  const { best } = bestNamed(words, titles, ({ title }) => [title]);
  if (best.length > 0) return [...new Set(best.map(({ item }) => item))];
  const holds = partMatcher(words);
  return items.filter(({ table }) => holds(shownText(table.element)));
}

function fit(table: Table, wanted: string[]): Fit | (Problem & { table: Table; matched: number }) {
  let nearest: Problem & { matched: number } = { kind: 'missing', problem: '', matched: -1 };
  for (const layout of layoutsOf(table.top)) {
    const matches = wanted.map((header) =>
      header === SECTION ? { best: [undefined], rank: 0 } : bestNamed(header, layout.columns, ({ labels }) => labels),
    );
    const missing = wanted.filter((_, index) => matches[index]?.best.length === 0);
    const unclear = matches.findIndex(({ best }) => best.length > 1);
    if (missing.length === 0 && unclear < 0) {
      const rank = Math.max(...matches.map((match) => match.rank)) > 1 ? 2 : 0;
      return { table, layout, columns: matches.map(({ best }) => best[0]), rank: rank + (layout.declared ? 0 : 1) };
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
            problem: `The header ${quote(wanted[unclear] ?? '')} fits several columns: ${some(rivals, 10)}.`,
          };
  }
  return { ...nearest, table };
}

function readRows({ table, layout, columns }: Fit, skip?: (row: Element) => boolean): Listing {
  const places = columns.map((column) => `column ${quote(column ? headerOf(column) : SECTION)}`);
  const listing = new Listing(tableName(table), places, table.element);
  const totals: string[] = [];
  for (const row of bodyOf(table, layout, skip)) {
    const wording = (): string =>
      filledCells(row)
        .map(({ text }) => text)
        .join(' ');
    if (row.kind !== 'data') {
      listing.skip(row.element, row.kind, wording());
      continue;
    }
    const cells = columns.map((column) => (column ? valueIn(row, column, layout) : row.section));
    const lead = row.slots.find((cell) => cell?.text);
    if (lead && TOTAL.test(lead.text)) {
      const covered = layout.columns.filter(({ from }) => row.slots[from] === lead).length;
      if (covered > 1 || cells.some((cell) => !textOf(cell))) {
        listing.skip(row.element, 'total', wording());
        continue;
      }
      totals.push(quote(wording()));
    }
    if (cells.every((cell) => cell === '')) listing.skip(row.element, 'empty in these columns', wording());
    else listing.add(row.element, cells);
  }
  if (totals.length > 0) listing.remarks.push(`Kept what may be a total (\`where\` can drop it): ${some(totals, 2)}.`);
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
