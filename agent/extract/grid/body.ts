// Reads the rows under a grid's header: what kind each is, and the text in each column.
import { labelKey } from '../match.ts';
import { SECTION } from '../messages.ts';
import { isFigure, type GridColumn, type HeaderLayout } from './header.ts';
import { filledCells, rowLine, type GridCell, type PlacedRow } from './model.ts';

const PREFIX_SIGN = /^(\(|[A-Z]{0,2}\p{Sc} ?\(?)$/u;
const SUFFIX_SIGN = /^[)%]+$/;

export interface BodyRow<S = unknown> extends PlacedRow<S> {
  kind: 'data' | 'section' | 'footer' | 'repeated header' | 'under another header' | 'total' | 'named in `skip`';
  section: string;
  /** The entry of `skip` that sets the row aside, if the document does not declare its kind. */
  skippedBy?: string;
}

/** Lists a column's cells in a row. A "$", "(" or "%" in a cell of its own is joined to the number beside it. */
function cellsIn<S>(row: PlacedRow<S>, column: GridColumn, { columns }: HeaderLayout): GridCell<S>[] {
  const cells = filledCells(row, column.from, column.to);
  if (cells.length === 0) return cells;
  const index = columns.indexOf(column);
  const previous = columns[index - 1];
  const before = filledCells(row, previous?.labels.length ? previous.to : 0, column.from).at(-1);
  const following = columns[index + 1];
  const after = filledCells(row, column.to, following?.labels.length ? following.from : undefined).at(0);
  if (before && before !== cells[0] && PREFIX_SIGN.test(before.text)) cells.unshift(before);
  if (after && after !== cells.at(-1) && SUFFIX_SIGN.test(after.text)) cells.push(after);
  if (cells.length > 1 && PREFIX_SIGN.test(cells.at(-1)?.text ?? '')) cells.pop();
  return cells;
}

/** Returns a row's text in a column, and the cells that it came from. */
export function textUnder<S>(
  row: PlacedRow<S>,
  column: GridColumn,
  layout: HeaderLayout,
): { text: string; cells: GridCell<S>[] } {
  const cells = cellsIn(row, column, layout);
  // A currency sign before a dash, as in "$ —", is dropped so that the cell reads as empty.
  if (cells.length === 2 && PREFIX_SIGN.test(cells[0]?.text ?? '') && !/\d/.test(cells[1]?.text ?? '')) cells.shift();
  let text = '';
  for (const [index, cell] of cells.entries()) {
    const tight = index === 0 || PREFIX_SIGN.test(cells[index - 1]?.text ?? '') || SUFFIX_SIGN.test(cell.text);
    text += (tight ? '' : ' ') + cell.text;
  }
  if (cells.length > 0) return { text, cells };
  return { text, cells: row.slots.slice(column.from, column.to).flatMap((cell) => cell ?? []) };
}

/**
 * Classifies the rows under the header, and leaves out blank ones. `top` is the grid's first rows. With `looseTitles`,
 * a row that only looks like a title opens a section too.
 */
export function classifyRows<S>(
  rows: PlacedRow<S>[],
  top: PlacedRow[],
  layout: HeaderLayout,
  looseTitles: boolean,
): BodyRow<S>[] {
  const headerRows = top.slice(0, layout.depth);
  const firstRows = top.slice(layout.depth);
  const rowText = (row: PlacedRow): string => labelKey(rowLine(row, 'label'));
  const headerLines = new Set(headerRows.map(rowText));
  const headerStarts = new Set(headerRows.map((row) => filledCells(row)[0]?.label));
  const [first, second] = layout.columns;
  const rowsHaveHeaders = firstRows.some((row) => row.slots[0]?.heads && filledCells(row).length > 1);
  const named = layout.columns.filter(({ labels }) => labels.length > 0);
  const hasPlainCells = firstRows.some(({ cells }) => cells.some(({ heads }) => !heads));
  /** For a header row inside the body, tells whether it names different columns. Other rows give undefined. */
  const renames = (row: PlacedRow): boolean | undefined => {
    if (!row.slots.at(-1)?.heads || !hasPlainCells || named.length < 2) return undefined;
    const cells = named.map(({ from }) => row.slots[from]);
    if (new Set(cells).size < cells.length) return undefined;
    if (!cells.every((cell) => cell?.label && cell.heads && !isFigure(cell))) return undefined;
    return named.some(({ labels, from }, at) => from > 0 && !labels.includes(cells[at]?.label ?? ''));
  };
  const titleKind = (row: PlacedRow, lead: GridCell): 'declared' | 'loose' | undefined => {
    if (row.part === 'title') return 'declared';
    if (!first || !second || !row.slots.every((cell) => cell === lead || !cell?.text)) return undefined;
    const slot = row.slots.indexOf(lead);
    const spans = slot < first.to && slot + lead.columns > second.from;
    if (spans || lead.columns * 2 > row.slots.length || lead.heads === 'group') return 'declared';
    const standsOut = !rowsHaveHeaders && (lead.heads !== undefined || first.labels.length === 0);
    return looseTitles && slot === 0 && (standsOut || /[:：]$/.test(lead.text)) ? 'loose' : undefined;
  };

  const body: BodyRow<S>[] = [];
  let section = '';
  let isUnderOtherHeader = false;
  for (const row of rows) {
    const lead = row.slots.find((cell) => cell?.text);
    if (!lead) continue;
    const repeated = headerStarts.has(lead.label) && headerLines.has(rowText(row));
    const renamed = repeated ? false : renames(row);
    isUnderOtherHeader = renamed ?? isUnderOtherHeader;
    const title = titleKind(row, lead);
    let kind: BodyRow['kind'] = 'data';
    if (renamed === false) kind = 'repeated header';
    else if (row.part === 'foot') kind = 'footer';
    else if (isUnderOtherHeader) kind = 'under another header';
    else if (title) kind = 'section';
    if (kind === 'section') section = lead.text.replace(/ ?[:：]$/, '');
    body.push({ ...row, kind, section, skippedBy: kind === 'section' && title === 'loose' ? SECTION : undefined });
  }
  return body;
}
