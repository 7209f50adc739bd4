// Finds the rows of a grid that are its header, and the columns that they name.
import { filledCells, type GridCell, type PlacedRow } from './model.ts';

const AMOUNT = /^[(\-−+]?\p{Sc}? ?[(\-−]?\d[\d.,' ]*[%)]*$/u;
const YEAR = /^(19|20)\d\d$/;
export const MAX_HEADER_ROWS = 8;

export interface GridColumn {
  /** The column's headers from top to bottom. It is empty for a first or last column that has no header. */
  labels: string[];
  from: number;
  to: number;
}

export interface HeaderLayout {
  columns: GridColumn[];
  /** How many rows the header takes. */
  depth: number;
  /** True if the markup declares the header, for example with `th` or `thead`. */
  declared: boolean;
}

export const headerText = (column: GridColumn): string => column.labels.join(' ');

export function isFigure({ text }: GridCell): boolean {
  return AMOUNT.test(text) && !YEAR.test(text);
}

function isDeclaredHeader(row: PlacedRow): boolean {
  if (row.part) return row.part === 'head';
  return filledCells(row).every(({ heads, label }) => !label || heads === 'column' || heads === 'group');
}

function columnsUnder(headerRows: PlacedRow[], declared: boolean): GridColumn[] {
  const width = Math.max(0, ...headerRows.map(({ slots }) => slots.length));
  // A title that spans the whole table does not name a column, and neither does a filter box.
  const named = headerRows.filter(({ slots }) => width === 1 || (slots[0]?.columns ?? 0) < width);
  const isFilter = (cell: GridCell, row: number): boolean => row > 0 && !!cell.hasField;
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
  // A last column of links or buttons often has no header, but it still counts as a column.
  const end = columns.at(-1)?.to ?? width;
  if (declared && end < width) columns.push({ labels: [], from: end, to: width });
  const first = columns[0]?.from ?? 0;
  return first > 0 ? [{ labels: [], from: 0, to: first }, ...columns] : columns;
}

/** Lists the ways in which a table's first rows could be its header, with the most likely first. */
export function headerLayouts(rows: PlacedRow[]): HeaderLayout[] {
  const top = rows.slice(0, MAX_HEADER_ROWS);
  const layout = (depth: number, declared: boolean): HeaderLayout[] => {
    const columns = columnsUnder(top.slice(0, depth), declared);
    return columns.length > 0 ? [{ columns, depth, declared }] : [];
  };
  const firstBody = top.findIndex((row) => !isDeclaredHeader(row));
  let depth = firstBody < 0 ? top.length : firstBody;
  // A row under the header with a single cell is the title of the first section, and not part of the header.
  const opensSection = (row?: PlacedRow): boolean =>
    !!row && row.part !== 'head' && filledCells(row).length === 1 && !!row.slots[0]?.text;
  while (depth > 1 && opensSection(top[depth - 1])) depth--;
  const declared = layout(depth, true);
  const namesColumns = (row: PlacedRow): boolean =>
    filledCells(row).some((cell) => cell !== row.slots[0]) || row.slots.length === 1;
  if (declared.length > 0 && (firstBody < 0 || top.slice(0, depth).some(namesColumns))) return declared;

  // Without header cells, the header may end at any row above the first amount. It goes on while first cells are empty.
  const hasAmount = (row: PlacedRow): boolean => filledCells(row).some(isFigure);
  const layouts: HeaderLayout[] = [];
  for (const [index, row] of top.entries()) {
    if (hasAmount(row)) break;
    const below = top[index + 1];
    const goesOn =
      below && !row.slots[0]?.text && !below.slots[0]?.text && filledCells(below).length > 0 && !hasAmount(below);
    if (filledCells(row).length === 0 || goesOn || (opensSection(row) && row.slots.length > 1)) continue;
    layouts.push(...layout(index + 1, false));
    if (layouts.length === 2) break;
  }
  if (layouts.length > 0) return layouts;
  if (declared.length > 0) return declared;
  // As a last resort the first row is the header, because headers such as shoe sizes are figures too.
  return top[0]?.slots[0]?.text ? layout(1, false) : [];
}
