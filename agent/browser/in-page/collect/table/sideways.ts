// Scrolls a grid that draws only the columns in view from side to side, and keeps the cells that it sees.
import { forgetLayouts } from '../../layout.ts';
import { selfAndAncestors, withLinkAndTime } from '../content.ts';
import { nextFrame } from '../row-list.ts';
import { drawnCells, rowElements, rowKey, sweptGrids, tableElements, type PageCell, type SweptRows } from './grid.ts';

/** A sweep ends after this long. The cells that it has not seen by then are reported as not drawn. */
const MAX_SWEEP_MS = 8000;
const WAIT_MS = 400;
/** Cells that are this close together leave no room for another between them. */
const MAX_GAP = 24;

type DrawnRow = { key: unknown; cells: PageCell[] };

const isHeader = ({ cells }: DrawnRow): boolean => cells.every(({ heads }) => heads === 'column');
const boxOf = ({ source }: PageCell): DOMRect => source.getBoundingClientRect();
const isOutOfSight = ({ text, source }: PageCell): boolean => !text && source.textContent.trim() !== '';

/** Lists the rows as they are drawn now. A cell that declares no column gets that of the header above it. */
function drawnRows(table: Element): DrawnRow[] {
  forgetLayouts();
  const rows = rowElements(table)
    .filter(([row]) => row?.role !== 'rowgroup')
    .map((parts) => ({ key: rowKey(parts[0] ?? table), cells: drawnCells(parts) }))
    .filter(({ cells }) => cells.length > 0);
  const header = rows.findLast(isHeader)?.cells ?? [];
  if (header.some(({ column }) => column !== undefined)) return rows;
  const edges = header.map((cell) => boxOf(cell).left);
  for (const { cells } of rows)
    for (const [at, cell] of cells.entries()) {
      const column =
        cells.length === edges.length ? at : edges.findIndex((left) => Math.abs(left - boxOf(cell).left) < 4);
      if (column >= 0) cell.column ??= column;
    }
  return rows;
}

function findSidewaysBox(table: Element): Element | undefined {
  const rows = rowElements(table);
  const around = rows[Math.floor(rows.length / 2)]?.flatMap(selfAndAncestors) ?? [];
  const hides = (box: Element, pixels: number, overflow: RegExp): boolean =>
    box.scrollWidth > box.clientWidth + pixels && overflow.test(getComputedStyle(box).overflowX);
  // A grid that draws its own scroll bar sets `overflow: hidden`, but still scrolls.
  const isScripted = (box: Element): boolean => table.contains(box) && hides(box, MAX_GAP, /hidden/);
  return around.find((box) => hides(box, 1, /auto|scroll/)) ?? around.slice(1).find(isScripted);
}

/** Tells whether a row's cells fill the width of the box, which means that the grid has caught up with the scrolling. */
function fills({ cells }: DrawnRow, box: Element): boolean {
  let edge = box.getBoundingClientRect().left;
  const end = edge + box.clientWidth;
  for (const { left, right } of cells.map(boxOf).sort((a, b) => a.left - b.left))
    if (left < edge + MAX_GAP) edge = Math.max(edge, right);
  return edge > end - MAX_GAP;
}

/** Lists the columns whose middle is inside the box. */
function columnsInView(rows: DrawnRow[], box: Element): number[] {
  const edge = box.getBoundingClientRect().left;
  return (rows.findLast(isHeader)?.cells ?? []).flatMap((cell) => {
    const { left, width } = boxOf(cell);
    const middle = left + width / 2 - edge;
    return middle > 0 && middle < box.clientWidth ? (cell.column ?? []) : [];
  });
}

async function scrollAndWait(table: Element, box: Element, left: number): Promise<DrawnRow[]> {
  if (Math.abs(box.scrollLeft - left) < 1) return drawnRows(table);
  box.scrollTo({ left, behavior: 'instant' });
  const started = performance.now();
  for (let frames = 1; ; frames++) {
    await nextFrame();
    const rows = drawnRows(table);
    if (rows.every((row) => fills(row, box)) || (frames >= 6 && performance.now() - started > WAIT_MS)) return rows;
  }
}

/** Tells whether every row has every column, with its text in sight. */
function isWhole(table: Element, rows: DrawnRow[]): boolean {
  const widths = rows.map(({ cells }) => cells.reduce((sum, { columns }) => sum + columns, 0));
  const width = Math.max(Number(table.ariaColCount), ...widths);
  const headers = rows.filter(({ cells }) => cells[0]?.heads === 'column');
  return widths.every((each) => each === width) && !headers.flatMap(({ cells }) => cells).some(isOutOfSight);
}

/** For each grid that was swept, its box, its header rows, and the offset at which each column is in view. */
const sweeps = new Map<Element, { box: Element; headers: unknown[]; offsets: Map<number, number> }>();

/** Scrolls to each offset and back, and keeps the cells of the rows that are drawn at the first offset. */
async function visit(table: Element, box: Element, stops: Iterable<number>, seen: SweptRows): Promise<void> {
  const home = box.scrollLeft;
  const direction = getComputedStyle(box).direction === 'rtl' ? -1 : 1;
  const deadline = performance.now() + MAX_SWEEP_MS;
  const { headers, offsets } = sweeps.get(table) ?? { box, headers: [], offsets: new Map<number, number>() };
  for (const offset of stops) {
    if (performance.now() > deadline) break;
    const rows = await scrollAndWait(table, box, direction * offset);
    for (const row of rows) {
      // A row that is blank at the start may still be loading, so it is left for a later sweep.
      const isNew = offset === 0 && !seen.has(row.key) && (isHeader(row) || row.cells.some(({ text }) => text));
      if (isNew) seen.set(row.key, new Map());
      if (isNew && isHeader(row)) headers.push(row.key);
      const known = seen.get(row.key);
      for (const cell of row.cells) {
        if (!known || cell.column === undefined || known.get(cell.column)?.text) continue;
        cell.kept = withLinkAndTime([cell.source], cell.text);
        known.set(cell.column, cell);
      }
    }
    for (const column of columnsInView(rows, box)) if (!offsets.has(column)) offsets.set(column, offset);
  }
  await scrollAndWait(table, box, home);
  sweeps.set(table, { box, headers, offsets });
  sweptGrids.set(table, seen);
}

/** The box's width is read at each step, because a grid may only estimate it at first. */
function* everyOffset(box: Element): Generator<number> {
  const range = (): number => box.scrollWidth - box.clientWidth;
  for (let offset = 0; offset < range(); offset += Math.max(50, box.clientWidth / 2)) yield offset;
  yield range();
}

/** Makes the cells of every column known, for the rows that are drawn now. It does nothing to an ordinary table. */
async function sweep(table: Element): Promise<void> {
  if (table instanceof HTMLTableElement && !table.ariaColCount) return;
  const box = findSidewaysBox(table);
  if (!box) return;
  const rows = drawnRows(table);
  // Indices without a count do not say where the columns end.
  const isOpenEnded = !(Number(table.ariaColCount) > 0) && table.querySelector('[aria-colindex]') !== null;
  if (rows.some(isHeader) && (isOpenEnded || !isWhole(table, rows)))
    await visit(table, box, everyOffset(box), new Map());
}

/** Sweeps the rows that are drawn now, and stops only where the wanted columns are. */
export async function sweepAgain(table: Element, slots: number[]): Promise<void> {
  const earlier = sweeps.get(table);
  if (!earlier) return sweep(table);
  const { box, headers, offsets } = earlier;
  const seen = new Map([...(sweptGrids.get(table) ?? [])].filter(([key]) => headers.includes(key)));
  const stops = new Set([0, ...slots.flatMap((slot) => offsets.get(slot) ?? [])]);
  await visit(table, box, slots.every((slot) => offsets.has(slot)) ? stops : everyOffset(box), seen);
}

export async function sweepAll(): Promise<void> {
  for (const table of tableElements()) await sweep(table);
}
