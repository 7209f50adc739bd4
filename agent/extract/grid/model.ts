// A table as plain data. `S` says where a row or a cell came from, such as an element, and is never looked into.
import { layOutSpans, type Span } from './spans.ts';

export interface GridCell<S = unknown> extends Span {
  source: S;
  text: string;
  /** The cell's text as a header, without a sort arrow or the state of a "select all" checkbox. */
  label: string;
  /** What the document declares the cell to be the header of. */
  heads?: 'column' | 'row' | 'group';
  /** True if the cell holds a form field, as a filter under a header does. */
  hasField?: boolean;
}

export interface GridRow<S = unknown> {
  source: S;
  cells: GridCell<S>[];
  /** The part of the table that the document puts the row in. A `title` row opens a group. */
  part?: 'head' | 'foot' | 'title';
}

export type Grid<S = unknown> = GridRow<S>[];

export interface PlacedRow<S = unknown> extends GridRow<S> {
  slots: (GridCell<S> | undefined)[];
}

export function placeCells<S>(grid: Grid<S>): PlacedRow<S>[] {
  const slots = layOutSpans(grid.map(({ cells }) => cells));
  return grid.map(({ source, cells, part }, row) => ({ source, cells, part, slots: slots[row] ?? [] }));
}

export function filledCells<S>({ slots }: PlacedRow<S>, from = 0, to = slots.length): GridCell<S>[] {
  const cells: GridCell<S>[] = [];
  for (let slot = from; slot < to; slot++) {
    const cell = slots[slot];
    if (cell?.text && cell !== cells.at(-1)) cells.push(cell);
  }
  return cells;
}

/** Joins the texts of a row's cells, or their labels, into one line. */
export function rowLine(row: PlacedRow, part: 'text' | 'label' = 'text'): string {
  const cells = filledCells(row);
  return cells.map((cell) => cell[part]).join(' ');
}
