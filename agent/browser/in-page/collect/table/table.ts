// Finds the page's tables, with their titles and the rows under their headers.
import { classifyRows, textUnder, type BodyRow } from '../../../../extract/grid/body.ts';
import { MAX_HEADER_ROWS, type GridColumn, type HeaderLayout } from '../../../../extract/grid/header.ts';
import { filledCells, type PlacedRow } from '../../../../extract/grid/model.ts';
import { collapseSpaces } from '../../../../extract/match.ts';
import type { ShownValue } from '../../../../extract/messages.ts';
import { parentOf, shownText, withLinkAndTime } from '../content.ts';
import type { RowFilter } from '../row-list.ts';
import { layOut, PageCell, rowElements, tableElements } from './grid.ts';

const ROW_SPANS = 'tbody [rowspan]:not([rowspan="1"]), [aria-rowspan]:not([aria-rowspan="1"])';
const ONLY_HEADER = 'table:has(th):not(:has(tbody td))';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';

export interface Table {
  element: Element;
  rows: Element[][];
  /** The table's first rows, enough to include any header. */
  top: PlacedRow<Element>[];
}

/** For a table that is only a header, finds rows of plain elements below it whose children line up with its cells. */
function plainRowsUnder({ element, top }: Table): Element[] {
  const edges = top.at(-1)?.slots.map((cell) => cell?.source.getBoundingClientRect().left ?? 0) ?? [];
  const body = element.nextElementSibling ?? element.parentElement?.nextElementSibling;
  if (edges.length < 2 || !body || body.matches('table, :has(table)')) return [];
  const linesUp = (cell: Element, at: number): boolean =>
    Math.abs(cell.getBoundingClientRect().left - (edges[at] ?? 0)) < 8;
  return [...body.querySelectorAll('div:not([role]), li:not([role]), [role=row]')].filter(
    ({ children }) => children.length === edges.length && [...children].every(linesUp),
  );
}

/** Finds every table. A fixed header is often a table of its own, so it is joined to the headerless table after it. */
export function findTables(): Table[] {
  const found: Table[] = [];
  for (const element of tableElements()) {
    const rows = rowElements(element);
    const last = found.at(-1);
    const onlyHeader = last?.element.matches(ONLY_HEADER);
    const top = layOut(element, rows.slice(0, MAX_HEADER_ROWS * 2));
    const headed = top.some(
      (row) => row.source.querySelector('th, [role=columnheader]') && filledCells(row).length > 0,
    );
    if (last && onlyHeader && !headed && last.top[0]?.slots.length === top.at(-1)?.slots.length) {
      found[found.length - 1] = { element, rows: [...last.rows, ...rows], top: [...last.top, ...top] };
    } else if (last && rows.length > 0 && rows.every(([row]) => row?.parentElement?.localName === 'tfoot')) {
      last.rows = last.rows.concat(rows);
    } else if (top.length > 0) found.push({ element, rows, top });
  }
  for (const table of found)
    if (table.rows.length <= MAX_HEADER_ROWS && table.element.matches(ONLY_HEADER))
      table.rows = table.rows.concat(plainRowsUnder(table).map((row) => [row]));
  return found;
}

/** Lists a table's possible titles: its caption, its ARIA label, the heading above it, then the lines just above it. */
export function tableTitles(element: Element): string[] {
  const caption = element instanceof HTMLTableElement && element.caption ? shownText(element.caption) : '';
  const titles = [
    caption,
    element.ariaLabel ?? '',
    ...(element.ariaLabelledByElements ?? []).map((by) => shownText(by)),
  ];
  const lines: string[] = [];
  let looked = 0;
  search: for (let at: Element | undefined = element; at; at = parentOf(at)) {
    for (let above = at.previousElementSibling; above; above = above.previousElementSibling) {
      if (++looked > 30) break search;
      const heading = above.matches(HEADINGS) ? above : [...above.querySelectorAll(HEADINGS)].at(-1);
      if (above.matches('table, :has(table)')) {
        if (heading || lines.length > 0) break search;
      } else if (heading) {
        titles.push(shownText(heading));
        break search;
      } else if (lines.length < 4 && above.textContent.trim() && above.textContent.length < 300)
        lines.push(shownText(above));
    }
  }
  // A line in brackets, such as "(in millions)", makes the worst title, so it goes last.
  return [...titles, ...lines.sort((a, b) => Number(a.startsWith('(')) - Number(b.startsWith('(')))]
    .map(collapseSpaces)
    .filter(Boolean);
}

export function valueIn(row: PlacedRow<Element>, column: GridColumn, layout: HeaderLayout): ShownValue {
  const { text, cells } = textUnder(row, column, layout);
  const [only] = cells;
  if (cells.length === 1 && only instanceof PageCell && only.kept !== undefined) return only.kept;
  return withLinkAndTime(
    cells.map(({ source }) => source),
    text,
  );
}

/** Extracts and classifies the rows under the header. Rows for which `skip` returns true are left out. */
export function bodyRows(table: Table, layout: HeaderLayout, looseTitles = true, skip?: RowFilter): BodyRow<Element>[] {
  const inHeader = new Set(table.top.slice(0, layout.depth).map(({ source }) => source));
  const isWanted = (row?: Element): boolean => !!row && !inHeader.has(row) && !skip?.(row);
  // A cell may span down from the header or from a row that is left out, so those rows must be laid out too.
  const needed = table.element.querySelector(ROW_SPANS) ? table.rows : table.rows.filter(([row]) => isWanted(row));
  const rows = layOut(table.element, needed).filter(({ source }) => isWanted(source));
  return classifyRows(rows, table.top, layout, looseTitles);
}
