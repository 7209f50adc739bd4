// A table or ARIA grid laid out in slots, and the columns that its header rows make of them.
import { lookOf } from '../../page/look.ts';
import { childrenOf } from '../../page/visible.ts';
import { fold } from '../words.ts';
import { everywhere, parentOf, textIn } from './content.ts';

const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const SORT_MARKS = /[▲▼△▽▴▾▵▿↑↓⬆⬇↕⇅⇵⬍⏶⏷\uE000-\uF8FF]|\uFE0E|\uFE0F|\b(arrow_(drop_)?(up|down)(ward)?|unfold_more)\b/g;
const AMOUNT = /^[(\-−+]?\p{Sc}? ?[(\-−]?\d[\d.,' ]*[%)]*$/u;
const YEAR = /^(19|20)\d\d$/;
export const MAX_HEADER_ROWS = 8;

export class GridCell {
  readonly element: Element;
  readonly span: number;
  #text?: string;

  constructor(element: Element, span: number) {
    this.element = element;
    this.span = span;
  }

  get text(): string {
    return (this.#text ??= textIn(this.element));
  }

  /** As a header: a tick box that selects all rows, and a sort arrow, are no part of its name. */
  get label(): string {
    const label = fold(this.text.replace(SORT_MARKS, ''));
    return /^(true|false|mixed)$/.test(label) && !this.element.textContent.trim() ? '' : label;
  }
}

export interface GridRow {
  element: Element;
  /** A cell that spans several slots, or comes down from a row above, is in each of them. */
  slots: (GridCell | undefined)[];
}

export interface GridColumn {
  /** Its headers, top down. None for a first or last column that has no header. */
  labels: string[];
  from: number;
  to: number;
}

export interface Layout {
  columns: GridColumn[];
  /** How many rows the header takes. */
  depth: number;
  declared: boolean;
}

export function tables(): Element[] {
  const all = everywhere(TABLES);
  const known = new Set(all);
  // A grid widget often draws itself with plain tables, one for the header and one for the body.
  return all.filter((table) => {
    const outer = parentOf(table)?.closest(`${CELLS}, ${TABLES}`);
    return !(outer && known.has(outer));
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

/** Each row's elements: a grid with pinned columns draws one row in several places. */
export function rowElements(table: Element): Element[][] {
  if (table instanceof HTMLTableElement) return [...table.rows].map((row) => [row]);
  const rows = descendants(table, 'tr, [role=row]');
  if (!rows.every((row) => row.ariaRowIndex)) return rows.map((row) => [row]);
  const parts = Map.groupBy(rows, (row) => Number(row.ariaRowIndex));
  return [...parts].sort(([a], [b]) => a - b).map(([, elements]) => elements);
}

export function layOut(rows: Element[][]): GridRow[] {
  const grid: GridRow[] = [];
  let hanging: { cell: GridCell; slot: number; rows: number }[] = [];
  for (const parts of rows) {
    const element = parts[0];
    if (!element || lookOf(element).gone) continue;
    if (element.parentNode !== grid.at(-1)?.element.parentNode) hanging = [];
    const slots: GridRow['slots'] = [];
    for (const { cell, slot } of hanging) for (let i = 0; i < cell.span; i++) slots[slot + i] = cell;
    hanging = hanging.filter((each) => --each.rows > 0);
    let slot = 0;
    for (const child of parts.flatMap((part) =>
      part instanceof HTMLTableRowElement ? [...part.cells] : part.role ? descendants(part, CELLS) : [...part.children],
    )) {
      // A cell that is not displayed takes no slot, but an invisible one does.
      if (lookOf(child).gone) continue;
      if (!child.hasAttributes()) {
        while (slots[slot]) slot++;
        slots[slot++] = new GridCell(child, 1);
        continue;
      }
      const real = child instanceof HTMLTableCellElement;
      const cell = new GridCell(child, Math.min(1000, Number(child.ariaColSpan) || (real ? child.colSpan : 1)));
      const down = Number(child.ariaRowSpan) || (real ? child.rowSpan || Infinity : 1);
      if (child.ariaColIndex) slot = Math.min(1000, Math.max(0, Number(child.ariaColIndex) - 1 || 0));
      while (slots[slot]) slot++;
      if (down > 1) hanging.push({ cell, slot, rows: down - 1 });
      for (let i = 0; i < cell.span; i++) slots[slot++] = cell;
    }
    grid.push({ element, slots });
  }
  return grid;
}

export function filledCells({ slots }: GridRow, from = 0, to = slots.length): GridCell[] {
  const cells: GridCell[] = [];
  for (let slot = from; slot < to; slot++) {
    const cell = slots[slot];
    if (cell?.text && cell !== cells.at(-1)) cells.push(cell);
  }
  return cells;
}

export function isFigure({ text }: GridCell): boolean {
  return AMOUNT.test(text) && !YEAR.test(text);
}

function isDeclaredHeader(row: GridRow): boolean {
  if (row.element.parentElement?.localName === 'thead') return true;
  return filledCells(row).every(
    ({ element, label }) => !label || element.matches('th:not([scope=row], [role=rowheader]), [role=columnheader]'),
  );
}

function columnsUnder(band: GridRow[], declared: boolean): GridColumn[] {
  const width = Math.max(0, ...band.map(({ slots }) => slots.length));
  // A title across the whole table, or a row of filter boxes, names no column.
  const named = band.filter(({ slots }) => width === 1 || (slots[0]?.span ?? 0) < width);
  const isFilter = (cell: GridCell, row: number): boolean => row > 0 && !!cell.element.querySelector('input, select');
  const stacks = Array.from({ length: width }, (_, slot) => [
    ...new Set(
      named.flatMap(({ slots }, row) => {
        const cell = slots[slot];
        return cell?.label && !isFilter(cell, row) ? [cell] : [];
      }),
    ),
  ]);
  const groups = new Set(stacks.flatMap((stack) => stack.slice(0, -1)));
  const columns: GridColumn[] = [];
  for (const [slot, stack] of stacks.entries()) {
    const leaf = stack.at(-1);
    if (!leaf || groups.has(leaf)) continue;
    const last = columns.at(-1);
    if (last && stacks[slot - 1]?.at(-1) === leaf) last.to++;
    else columns.push({ labels: stack.map(({ label }) => label), from: slot, to: slot + 1 });
  }
  // A last column of links or buttons often has no header either.
  const end = columns.at(-1)?.to ?? width;
  if (declared && end < width) columns.push({ labels: [], from: end, to: width });
  const first = columns[0]?.from ?? 0;
  return first > 0 ? [{ labels: [], from: 0, to: first }, ...columns] : columns;
}

/** The ways to take a table's first rows as its header, the likeliest first. */
export function layoutsOf(rows: GridRow[]): Layout[] {
  const top = rows.slice(0, MAX_HEADER_ROWS);
  const layout = (depth: number, declared: boolean): Layout[] => {
    const columns = columnsUnder(top.slice(0, depth), declared);
    return columns.length > 0 ? [{ columns, depth, declared }] : [];
  };
  const firstBody = top.findIndex((row) => !isDeclaredHeader(row));
  let depth = firstBody < 0 ? top.length : firstBody;
  // A lone heading under the header opens the first section.
  const opensSection = (row?: GridRow): boolean =>
    !!row && row.element.parentElement?.localName !== 'thead' && filledCells(row).length === 1 && !!row.slots[0]?.text;
  while (depth > 1 && opensSection(top[depth - 1])) depth--;
  const declared = layout(depth, true);
  if (
    declared.length > 0 &&
    (firstBody < 0 ||
      top
        .slice(0, depth)
        .some((row) => filledCells(row).some((cell) => cell !== row.slots[0]) || row.slots.length === 1))
  )
    return declared;

  // With no header cells, any row above the first amount may end the header. Rows with no label belong to it.
  const hasAmount = (row: GridRow): boolean => filledCells(row).some(isFigure);
  const layouts: Layout[] = [];
  for (const [index, row] of top.entries()) {
    if (hasAmount(row)) break;
    const below = top[index + 1];
    const goesOn =
      below && !row.slots[0]?.text && !below.slots[0]?.text && filledCells(below).length > 0 && !hasAmount(below);
    if (filledCells(row).length === 0 || goesOn || (opensSection(row) && row.slots.length > 1)) continue;
    layouts.push(...layout(index + 1, false));
    if (layouts.length === 2) break;
  }
  if (layouts.length > 0 || declared.length > 0) return layouts.length > 0 ? layouts : declared;
  // Headers may be figures too, such as sizes.
  return top[0]?.slots[0]?.text ? layout(1, false) : [];
}
