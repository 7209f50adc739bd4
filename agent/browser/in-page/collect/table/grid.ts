// Extracts a plain grid from a table or an ARIA grid.
import { placeCells, type GridCell, type GridRow, type PlacedRow } from '../../../../extract/grid/model.ts';
import { collapseSpaces } from '../../../../extract/match.ts';
import type { ShownValue } from '../../../../extract/messages.ts';
import { spanOf } from '../../grid.ts';
import { getLayout } from '../../layout.ts';
import { childrenOf } from '../../visible.ts';
import { parentOf, queryAllRoots, textIn } from '../content.ts';
import { isPinnedPart, pinnedParts, placeOf } from './pinned.ts';

const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const SORT_MARKS = /[▲▼△▽▴▾▵▿↑↓⬆⬇↕⇅⇵⬍⏶⏷\uE000-\uF8FF]|\uFE0E|\uFE0F|\b(arrow_(drop_)?(up|down)(ward)?|unfold_more)\b/g;
const ROWS = 'tr, [role=row]';

/** A cell whose text is read only when it is asked for, because most cells of a large table never are. */
export class PageCell implements GridCell<Element> {
  readonly source: Element;
  readonly columns: number;
  readonly rows: number;
  column?: number;
  /** The cell's value, kept because scrolling sideways takes the cell away. */
  kept?: ShownValue;
  #text?: string;
  #label?: string;

  constructor(source: Element) {
    this.source = source;
    ({ columns: this.columns, rows: this.rows, column: this.column } = spanOf(source));
  }

  get text(): string {
    return (this.#text ??= textIn(this.source));
  }

  get label(): string {
    if (this.#label !== undefined) return this.#label;
    const label = collapseSpaces(this.text.replace(SORT_MARKS, ''));
    const isCheckbox = /^(true|false|mixed)$/.test(label) && !this.source.textContent.includes(label);
    return (this.#label = isCheckbox ? '' : label);
  }

  get heads(): GridCell['heads'] {
    const { localName, role } = this.source;
    if (role === 'columnheader') return 'column';
    if (role === 'rowheader') return 'row';
    if (localName !== 'th' && !this.source.hasAttribute('scope')) return undefined;
    const scope = this.source.getAttribute('scope');
    if (scope === 'rowgroup') return 'group';
    return scope === 'row' ? 'row' : 'column';
  }

  get hasField(): boolean {
    return this.source.querySelector('input, select') !== null;
  }
}

/** The cells that were seen in each row of a grid that was scrolled sideways, by their column. */
export type SweptRows = Map<unknown, Map<number, PageCell>>;
export const sweptGrids = new Map<Element, SweptRows>();

/** A grid may draw a row anew at any time, so its declared index identifies it better than its element. */
export const rowKey = (row: Element): unknown => row.ariaRowIndex ?? row;

export function tableElements(): Element[] {
  const all = queryAllRoots(TABLES);
  const known = new Set(all);
  // A grid widget often contains plain tables for its header and its body. Those are not tables of their own.
  return all.filter((table) => {
    const outer = parentOf(table)?.closest(`${CELLS}, ${TABLES}`);
    return !(outer && known.has(outer)) && !isPinnedPart(table);
  });
}

function descendants(parent: Element, selector: string, found: Element[] = []): Element[] {
  for (const child of childrenOf(parent)) {
    if (!(child instanceof Element)) continue;
    if (child.matches(selector)) found.push(child);
    else descendants(child, selector, found);
  }
  return found;
}

/** A row group with text and no rows of its own is the title of the rows that follow it. */
function isGroupTitle(element: Element): boolean {
  if (element.role !== 'rowgroup' || element.querySelector(`${ROWS}, ${CELLS}, slot`)) return false;
  return element.textContent.trim() !== '';
}

function rowsAndTitles(parent: Element): Element[] {
  return descendants(parent, `${ROWS}, [role=rowgroup]`).flatMap((each) =>
    each.matches(ROWS) || isGroupTitle(each) ? each : rowsAndTitles(each),
  );
}

/** A grid may put its header after its body in the document, and draw it above. */
function headerFirst(rows: Element[]): Element[] {
  const [first] = rows;
  const start = rows.findIndex((row) => row.querySelector('[role=columnheader]'));
  const header = rows[start];
  if (!first || !header || start === 0) return rows;
  const topOfGroup = (row: Element) => row.closest('[role=rowgroup]')?.getBoundingClientRect().top ?? 0;
  return topOfGroup(header) < topOfGroup(first) ? [...rows.slice(start), ...rows.slice(0, start)] : rows;
}

function withPinnedParts(table: Element, rows: Element[]): Element[][] {
  const parts = pinnedParts(table).map((part) => Map.groupBy(rowsAndTitles(part), placeOf));
  return rows.map((row) => {
    const others = parts.flatMap((part) => part.get(placeOf(row))?.slice(0, 1) ?? []);
    // With one part missing, the cells of the next would take its columns.
    return others.length === parts.length ? [row, ...others] : [row];
  });
}

/** Lists the elements of each row. There may be several, as a grid with pinned columns draws a row in parts. */
export function rowElements(table: Element): Element[][] {
  if (table instanceof HTMLTableElement) return [...table.rows].map((row) => [row]);
  const all = rowsAndTitles(table);
  const indexed = all.filter((row) => row.ariaRowIndex);
  const holdsData = (row: Element): boolean => row.role !== 'rowgroup' && row.textContent.trim() !== '';
  if (indexed.length === 0 || all.some((row) => !row.ariaRowIndex && holdsData(row)))
    return withPinnedParts(table, headerFirst(all));
  const parts = Map.groupBy(indexed, (row) => Number(row.ariaRowIndex));
  return [...parts].sort(([a], [b]) => a - b).map(([, elements]) => elements);
}

function cellElements(row: Element): Element[] {
  if (row instanceof HTMLTableRowElement) return [...row.cells];
  if (row.role === 'rowgroup') return [row];
  return row.role ? descendants(row, CELLS) : [...row.children];
}

/** Lists the cells that a row has now. A cell that is not displayed takes no slot, but an invisible one does. */
export function drawnCells(parts: Element[]): PageCell[] {
  const cells = parts
    .flatMap(cellElements)
    .filter((cell) => !getLayout(cell).gone)
    .map((cell) => new PageCell(cell));
  if (parts.length === 1 || cells.some(({ column }) => column === undefined)) return cells;
  // A pinned column may be drawn twice, and then only one of the copies is visible.
  const copies = [...Map.groupBy(cells, ({ column }) => column).values()];
  return copies.flatMap((same) => same.find(({ text }) => text) ?? same.slice(0, 1));
}

function partOf(row: Element): GridRow['part'] {
  const section = row.parentElement?.localName;
  if (section === 'thead') return 'head';
  if (section === 'tfoot') return 'foot';
  return row.role === 'rowgroup' ? 'title' : undefined;
}

/** Extracts these rows of `table`, and gives each cell its place. */
export function layOut(table: Element, rows: Element[][]): PlacedRow<Element>[] {
  const swept = sweptGrids.get(table);
  const grid: GridRow<Element>[] = [];
  for (const parts of rows) {
    const source = parts.find((part) => !getLayout(part).gone);
    if (!source) continue;
    const seen = swept?.get(rowKey(source));
    grid.push({ source, cells: seen ? [...seen.values()] : drawnCells(parts), part: partOf(source) });
  }
  return placeCells(grid);
}
