// A table's body under its header: the value in each column, and which rows hold no data.
import { shownText } from './sight.ts';
import type { Shown } from '../messages.ts';
import { fold, labelKey } from '../words.ts';
import { parentOf, shownIn } from './content.ts';
import { filledCells, isFigure, layOut, MAX_HEADER_ROWS, rowElements, tables } from './grid.ts';
import type { GridCell, GridColumn, GridRow, Layout } from './grid.ts';

const OPENS = /^(\(|[A-Z]{0,2}\p{Sc} ?\(?)$/u;
const CLOSES = /^[)%]+$/;
const ONLY_HEADER = 'table:has(th):not(:has(tbody td))';
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';

export interface Table {
  element: Element;
  rows: Element[][];
  /** Enough of its first rows to hold any header. */
  top: GridRow[];
}

export interface BodyRow extends GridRow {
  kind: 'data' | 'section' | 'footer' | 'repeated header' | 'under another header';
  section: string;
}

/** A body of plain elements, whose rows have a child right under each cell of a table that is only a header. */
function plainRowsUnder({ element, top }: Table): Element[] {
  const edges = top.at(-1)?.slots.map((cell) => cell?.element.getBoundingClientRect().left ?? 0) ?? [];
  const body = element.nextElementSibling ?? element.parentElement?.nextElementSibling;
  if (edges.length < 2 || !body || body.matches('table, :has(table)')) return [];
  const linesUp = (cell: Element, at: number): boolean =>
    Math.abs(cell.getBoundingClientRect().left - (edges[at] ?? 0)) < 8;
  return [...body.querySelectorAll('div:not([role]), li:not([role]), [role=row]')].filter(
    ({ children }) => children.length === edges.length && [...children].every(linesUp),
  );
}

/** Every table, with one that is only a header joined to the headerless one after it, as fixed headers are drawn. */
export function findTables(): Table[] {
  const found: Table[] = [];
  for (const element of tables()) {
    const rows = rowElements(element);
    const last = found.at(-1);
    const onlyHeader = last?.element.matches(ONLY_HEADER);
    const top = layOut(rows.slice(0, MAX_HEADER_ROWS * 2));
    const headed = top.some(
      (row) => row.element.querySelector('th, [role=columnheader]') && filledCells(row).length > 0,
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

/** The caption, and the lines just above the table, nearest first. */
export function titlesOf({ element }: Pick<Table, 'element'>): string[] {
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
  // A line in brackets, such as the units, is the least telling.
  return [...titles, ...lines.sort((a, b) => Number(a.startsWith('(')) - Number(b.startsWith('(')))]
    .map(fold)
    .filter(Boolean);
}

/** A sign in a cell of its own belongs to the number beside it, even from a slot that no header covers. */
function cellsIn(row: GridRow, column: GridColumn, { columns }: Layout): GridCell[] {
  const cells = filledCells(row, column.from, column.to);
  if (cells.length === 0) return cells;
  const index = columns.indexOf(column);
  const previous = columns[index - 1];
  const before = filledCells(row, previous?.labels.length ? previous.to : 0, column.from).at(-1);
  const following = columns[index + 1];
  const after = filledCells(row, column.to, following?.labels.length ? following.from : undefined).at(0);
  if (before && before !== cells[0] && OPENS.test(before.text)) cells.unshift(before);
  if (after && after !== cells.at(-1) && CLOSES.test(after.text)) cells.push(after);
  if (cells.length > 1 && OPENS.test(cells.at(-1)?.text ?? '')) cells.pop();
  return cells;
}

export function valueIn(row: GridRow, column: GridColumn, layout: Layout): Shown {
  const cells = cellsIn(row, column, layout);
  // "$ —" is a dash, and no amount.
  if (cells.length === 2 && OPENS.test(cells[0]?.text ?? '') && !/\d/.test(cells[1]?.text ?? '')) cells.shift();
  let text = '';
  for (const [index, cell] of cells.entries()) {
    const tight = index === 0 || OPENS.test(cells[index - 1]?.text ?? '') || CLOSES.test(cell.text);
    text += (tight ? '' : ' ') + cell.text;
  }
  const holders = cells.length > 0 ? cells : row.slots.slice(column.from, column.to);
  return shownIn(
    holders.flatMap((cell) => cell?.element ?? []),
    text,
  );
}

/** `skip` spares the work on rows that have been read already. */
export function bodyOf(table: Table, layout: Layout, skip?: (row: Element) => boolean): BodyRow[] {
  const band = table.top.slice(0, layout.depth);
  const inHeader = new Set(band.map(({ element }) => element));
  const wording = (row: GridRow): string =>
    labelKey(
      filledCells(row)
        .map(({ label }) => label)
        .join(' '),
    );
  const headerLines = new Set(band.map(wording));
  const headerStarts = new Set(band.map((row) => filledCells(row)[0]?.label));
  const [first, second] = layout.columns;
  const rowsHaveHeaders = table.top
    .slice(layout.depth)
    .some((row) => row.slots[0]?.element.localName === 'th' && filledCells(row).length > 1);
  const body: BodyRow[] = [];
  let section = '';
  let foreign = false;
  const named = layout.columns.filter(({ labels }) => labels.length > 0);
  const hasPlainCells = table.top.slice(layout.depth).some((row) => row.element.querySelector('td'));
  /** Whether the row is a header with a name for each column, and if so whether they are other columns. */
  const renames = (row: GridRow): boolean | undefined => {
    if (row.slots.at(-1)?.element.localName !== 'th' || !hasPlainCells || named.length < 2) return undefined;
    const cells = named.map(({ from }) => row.slots[from]);
    if (new Set(cells).size < cells.length) return undefined;
    if (!cells.every((cell) => cell?.label && cell.element.localName === 'th' && !isFigure(cell))) return undefined;
    return named.some(({ labels, from }, at) => from > 0 && !labels.includes(cells[at]?.label ?? ''));
  };

  for (const row of layOut(table.rows.filter(([element]) => element && !inHeader.has(element) && !skip?.(element)))) {
    const leadSlot = row.slots.findIndex((cell) => cell?.text);
    const lead = row.slots[leadSlot];
    if (!lead) continue;
    const alone = second && row.slots.every((cell) => cell === lead || !cell?.text);
    const spans = second && first && leadSlot < first.to && leadSlot + lead.span > second.from;
    const titled =
      /[:：]$/.test(lead.text) ||
      lead.element.getAttribute('scope') === 'rowgroup' ||
      (!rowsHaveHeaders && (lead.element.localName === 'th' || first?.labels.length === 0));
    let kind: BodyRow['kind'] = 'data';
    const repeated = headerStarts.has(lead.label) && headerLines.has(wording(row));
    const renamed = repeated ? false : renames(row);
    foreign = renamed ?? foreign;
    if (renamed === false) kind = 'repeated header';
    else if (row.element.parentElement?.localName === 'tfoot') kind = 'footer';
    else if (foreign) kind = 'under another header';
    else if (
      alone &&
      (spans || lead.span * 2 > row.slots.length || (leadSlot === 0 && (titled || row.slots.length === 1)))
    ) {
      kind = 'section';
      section = lead.text.replace(/ ?[:：]$/, '');
    }
    body.push({ ...row, kind, section });
  }
  return body;
}
