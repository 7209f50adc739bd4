// Finds the table that has the wanted headers, and reads its rows.
import type { BodyRow } from '../../../../extract/grid/body.ts';
import { matchColumns, type ColumnMatch } from '../../../../extract/grid/columns.ts';
import { headerLayouts, headerText, type GridColumn, type HeaderLayout } from '../../../../extract/grid/header.ts';
import { rowLine } from '../../../../extract/grid/model.ts';
import { setTotalsAside } from '../../../../extract/grid/totals.ts';
import {
  asPattern,
  findBestMatches,
  listSome,
  partMatcher,
  quote,
  WHOLE,
  wholeMatcher,
} from '../../../../extract/match.ts';
import { cellText, SECTION, type PageReply, type Problem, type RowSource } from '../../../../extract/messages.ts';
import { isFaded, shownText } from '../content.ts';
import { matching, skipOrInfer } from '../matching.ts';
import { RowList, type RowFilter, type RowReader } from '../row-list.ts';
import { rowKey, sweptGrids } from './grid.ts';
import { pinnedParts } from './pinned.ts';
import { bodyRows, findTables, tableTitles, valueIn, type Table } from './table.ts';

type TableMatch = ColumnMatch & { table: Table };

const slotsOf = ({ from, to }: GridColumn): number[] => Array.from({ length: to - from }, (_, at) => from + at);

export function tableName(table: Table): string {
  const [title] = tableTitles(table.element);
  return title ? `table ${quote(title)}` : 'table';
}

/** Tells whether the grid declares more columns than were seen, even after scrolling it sideways. */
export function lacksColumns({ element, top }: Table): boolean {
  return Number(element.ariaColCount) > Math.max(...top.map(({ slots }) => slots.filter(Boolean).length));
}

export function describeTable(table: Table, layout = headerLayouts(table.top)[0]): string {
  const headers = layout?.columns.map((column) => quote(headerText(column), 40)) ?? [];
  const hint = lacksColumns(table) ? ` (it draws only some of its ${table.element.ariaColCount} columns)` : '';
  return `${tableName(table)} with ${headers.length > 0 ? listSome(headers, 30) : 'no headers'}${hint}`;
}

/** Describes the first few tables, and counts the rest. */
function listTables(items: { table: Table; layout?: HeaderLayout }[]): string {
  const described = items.slice(0, 6).map(({ table, layout }) => describeTable(table, layout));
  return listSome(described, 6, items.length, '; ');
}

/**
 * Keeps the tables whose title matches `words`. If no title does, keeps the tables whose text has them. Each gets
 * `exactTitle`, which picks it under whole matching.
 */
export function tablesNamed<T extends { table: Pick<Table, 'element'> }>(
  items: T[],
  words: string | undefined,
): (T & { exactTitle?: string })[] {
  if (words === undefined) return items;
  const titles = items.flatMap((item) => tableTitles(item.table.element).map((title) => ({ item, title })));
  const { best, rank } = findBestMatches(words, titles, ({ title }) => [title], matching.exact);
  if (best.length > 0) {
    const titleOf = new Map(best.map(({ item, title }) => [item, title]));
    // One title cannot stand for several that differ.
    const isOneTitle = new Set(titleOf.values()).size === 1;
    const whole = (title: string): string => (isOneTitle ? asPattern(title) : `*${words}*`);
    return [...titleOf].map(([item, title]) => ({ ...item, exactTitle: rank > WHOLE ? whole(title) : words }));
  }
  const holds = partMatcher(words);
  const isWhole = wholeMatcher(words);
  return items.flatMap((item) => {
    const { element } = item.table;
    if (!holds(shownText(element))) return [];
    if ([element, ...element.querySelectorAll('*')].some((each) => isWhole(shownText(each))))
      return { ...item, exactTitle: words };
    return matching.exact ? [] : { ...item, exactTitle: `*${words}*` };
  });
}

function addRow(
  rowList: RowList,
  row: BodyRow<Element>,
  columns: (GridColumn | undefined)[],
  layout: HeaderLayout,
): void {
  const cells = columns.map((column) => (column ? valueIn(row, column, layout) : row.section));
  const swept = sweptGrids.get(rowList.container);
  const { container } = rowList;
  const mayLackCells = swept !== undefined || container.ariaColCount !== null || pinnedParts(container).length > 0;
  const lacksCell = mayLackCells && columns.some((column) => column && !row.slots[column.from]);
  if (lacksCell || swept?.has(rowKey(row.source)) === false) rowList.undrawnRows.add(row.source);
  else if (cells.every((cell) => cell === '')) return rowList.skip(row.source, 'empty in these columns', rowLine(row));
  rowList.add(row.source, cells);
  const isHiddenCell = (column: GridColumn | undefined, at: number): boolean =>
    !!column &&
    !cellText(cells[at] ?? '') &&
    row.slots.slice(column.from, column.to).some((cell) => cell && isFaded(cell.source));
  if (columns.some(isHiddenCell)) rowList.partlyHiddenRows.push(row.source);
}

function readTableRows(
  { table, layout, blocks }: TableMatch,
  entries: string[] | undefined,
  skip?: RowFilter,
): RowList {
  const [firstBlock = []] = blocks;
  const places = firstBlock.map((column) => `column ${quote(column ? headerText(column) : SECTION)}`);
  const rowList = new RowList(tableName(table), places, table.element);
  rowList.sectionAt = firstBlock.indexOf(undefined);
  const body = bodyRows(table, layout, !entries || entries.includes(SECTION) || rowList.sectionAt >= 0, skip);
  if (body.length + layout.depth < table.rows.length) {
    const read = new Set([...table.top.slice(0, layout.depth), ...body].map(({ source }) => source));
    rowList.hiddenRows = table.rows.flatMap(([row]) =>
      row && !read.has(row) && !skip?.(row) && isFaded(row) ? row : [],
    );
  }
  const wanted = firstBlock.flatMap((column) => column ?? []);
  rowList.slots = blocks.flat().flatMap((column) => (column ? slotsOf(column) : []));
  const choice = { skip: entries, wanted, isWhole: !skip };
  const doubtful = setTotalsAside(body, layout, choice).map((row) => quote(rowLine(row)));
  if (doubtful.length > 0)
    rowList.warnings.push(`Kept what may be a total (\`where\` or \`skip\` can drop it): ${listSome(doubtful, 2)}.`);
  for (const row of body) {
    if (row.kind !== 'data') rowList.skip(row.source, row.kind, rowLine(row));
    if (row.skippedBy !== undefined) rowList.skipEntries.add(row.skippedBy);
  }
  const data = body.filter(({ kind }) => kind === 'data');
  for (const columns of blocks) for (const row of data) addRow(rowList, row, columns, layout);
  const declared = Number(table.element.ariaRowCount);
  if (declared > 0 && !skip) rowList.declaredRows = declared - (table.rows.length - data.length);
  return rowList;
}

function explainMiss(misses: (Problem & { table: Table; matched: number })[], words: string | undefined): Problem {
  misses.sort((a, b) => b.matched - a.matched);
  const nearest = tablesNamed(misses, words)[0] ?? misses[0];
  if (!nearest?.problem)
    return { kind: 'missing', problem: 'There is no table with headers. For a list or cards, use `like`.' };
  const others = misses.filter(({ table }) => table !== nearest.table);
  const problem = `${nearest.problem} Found: ${listTables([nearest, ...others])}.`;
  return { kind: nearest.kind, problem, others: nearest.others };
}

export function headersReader({
  headers,
  table: words,
  skip: entries,
}: Extract<RowSource, { headers: object }>): RowReader {
  return (skip): PageReply<RowList> => {
    // A column that is not drawn may have the very header that is wanted, so a part of another header will not do.
    const results = findTables().map((table) => ({
      table,
      ...matchColumns(table.top, Object.values(headers), matching.exact || lacksColumns(table)),
    }));
    const fits = results.filter((result) => 'layout' in result);
    if (fits.length === 0)
      return explainMiss(
        results.filter((result) => 'matched' in result),
        words,
      );
    const named = tablesNamed(fits, words);
    const rank = Math.min(...named.map((each) => each.rank));
    const best = named.filter((each) => each.rank === rank);
    const [match] = best;
    if (!match)
      return {
        kind: 'missing',
        problem: `No table with these headers is named ${quote(words ?? '')}. Found: ${listTables(fits)}.`,
      };
    if (best.length > 1)
      return { kind: 'ambiguous', problem: `${best.length} tables fit. Pick one with \`table\`: ${listTables(best)}.` };
    const found = readTableRows(match, skipOrInfer(entries), skip);
    found.exact = { headers: match.exactHeaders, table: match.exactTitle };
    return { found, rank };
  };
}
