// Moves the first columns of each plain table to its end. A table whose meaning may rest on their order is left alone.
import type { Report } from './change.ts';

/** Fields are sent in their order, and the other parts tie cells to positions. */
const TIED_TO_POSITION = 'table, col, colgroup, tfoot, input, select, textarea, [contenteditable], [aria-colindex]';
/** The ways in which a script finds or places a row's cells by position, by the prototype that has them. */
const BY_POSITION: [object, string[]][] = [
  [HTMLTableRowElement.prototype, ['cells', 'insertCell', 'deleteCell']],
  [HTMLTableCellElement.prototype, ['cellIndex']],
  [Node.prototype, ['childNodes', 'firstChild', 'lastChild', 'nextSibling', 'previousSibling']],
  [Node.prototype, ['appendChild', 'insertBefore', 'removeChild', 'cloneNode']],
  [Element.prototype, ['children', 'firstElementChild', 'lastElementChild', 'append', 'prepend']],
  [Element.prototype, ['nextElementSibling', 'previousElementSibling']],
];
const SEARCHES = ['querySelector', 'querySelectorAll', 'getElementsByTagName'];
const NAMES_CELLS = /\bt[dh]\b|:(nth|first|last)-/i;

/** The cells of each reordered row, as the site had them. */
const siteOrder = new WeakMap<Element, Element[]>();
const reordered = new Set<HTMLTableElement>();
const leftAlone = new WeakSet<HTMLTableElement>();
let isWorking = false;

function work(change: () => void): void {
  isWorking = true;
  try {
    change();
  } finally {
    isWorking = false;
  }
}

/** Each column must be known by its own header. Several headers with digits may be a series, such as years. */
function isPlain(table: HTMLTableElement): boolean {
  const [head, ...body] = table.rows;
  if (!head || head.cells.length < 2 || table.querySelector(TIED_TO_POSITION)) return false;
  const names = [...head.cells].map((cell) => cell.textContent.trim());
  const areNamed = !names.includes('') && new Set(names).size === names.length;
  const isSeries = names.filter((name) => /\d/.test(name)).length > 1;
  const hasOnly = (row: HTMLTableRowElement, tag: string): boolean =>
    row.children.length === names.length &&
    [...row.cells].every((cell) => cell.localName === tag && cell.colSpan === 1 && cell.rowSpan === 1);
  return areNamed && !isSeries && hasOnly(head, 'th') && body.every((row) => hasOnly(row, 'td'));
}

/** What a style sheet adds to a cell or hides of it. A rule such as `td:nth-child(2)::before` stays with the position. */
function styledMeaning(cell: Element): string {
  const { display, visibility, textDecorationLine, textTransform } = getComputedStyle(cell);
  const affixes = ['::before', '::after'].map((part) => getComputedStyle(cell, part).content);
  return [display, visibility, textDecorationLine, textTransform, ...affixes].join();
}

/** A row that the site has filled anew is in the site's order again. */
const isReordered = (row: Element): boolean => siteOrder.get(row)?.some((cell) => cell.parentNode === row) ?? false;

function restore(table: HTMLTableElement): void {
  for (const row of [...table.rows].filter(isReordered)) {
    const cells = [...row.children];
    const moved = cells.length - cells.indexOf(siteOrder.get(row)?.[0] as Element);
    row.prepend(...cells.slice(-moved));
    siteOrder.delete(row);
  }
  reordered.delete(table);
}

function giveUp(table: HTMLTableElement): void {
  leftAlone.add(table);
  restore(table);
}

/** Returns true if it moved any cell. */
function reorder(table: HTMLTableElement, shift: number): boolean {
  if (!isPlain(table)) {
    restore(table);
    return false;
  }
  const rows = [...table.rows].filter((row) => !isReordered(row));
  const parts = rows.flatMap((row) => [...row.querySelectorAll('*')]);
  const before = parts.map(styledMeaning);
  for (const row of rows) {
    const cells = [...row.children];
    siteOrder.set(row, cells);
    row.append(...cells.slice(0, 1 + Math.floor(shift * (cells.length - 1))));
  }
  reordered.add(table);
  if (parts.some((part, index) => styledMeaning(part) !== before[index])) giveUp(table);
  return rows.length > 0 && reordered.has(table);
}

/** The site's scripts have addresses. Those that an agent or Proofrun evaluates have none. */
const isCalledBySite = (): boolean => /\b(https?|blob|webpack[\w-]*):/.test(new Error().stack ?? '');

/** Gives a table its own order back for good, just before the site's script relies on that order. */
function watchAccess(prototype: object, name: string, tablesAt: (self: Node, args: unknown[]) => HTMLTableElement[]) {
  const descriptor = Object.getOwnPropertyDescriptor(prototype, name) as PropertyDescriptor;
  const key = 'get' in descriptor ? 'get' : 'value';
  const watched = new Proxy(Reflect.get(descriptor, key) as () => unknown, {
    apply(original, self: Node, args: unknown[]) {
      const tables = isWorking || reordered.size === 0 ? [] : tablesAt(self, args);
      if (tables.length > 0 && isCalledBySite()) work(() => tables.forEach(giveUp));
      return Reflect.apply(original, self, args) as unknown;
    },
  });
  Object.defineProperty(prototype, name, { ...descriptor, [key]: watched });
}

function tableOfRowOrCell(node: Node): HTMLTableElement[] {
  const isPart = node instanceof HTMLTableRowElement || node instanceof HTMLTableCellElement;
  const table = isPart && node.closest('table');
  return table && reordered.has(table) ? [table] : [];
}

function tablesSearched(root: Node, [selector]: unknown[]): HTMLTableElement[] {
  if (!NAMES_CELLS.test(String(selector))) return [];
  return [...reordered].filter((table) => root.contains(table) || table.contains(root));
}

export function reorderColumns(shift: number, report: Report): void {
  for (const [prototype, names] of BY_POSITION)
    for (const name of names) watchAccess(prototype, name, tableOfRowOrCell);
  for (const prototype of [Element.prototype, Document.prototype])
    for (const name of SEARCHES) watchAccess(prototype, name, tablesSearched);

  const observer = new MutationObserver(() => work(reorderAll));
  function reorderAll(): void {
    for (const table of reordered) if (!table.isConnected) restore(table);
    const tables = [...document.querySelectorAll('table')].filter((table) => !leftAlone.has(table));
    for (const table of tables) if (reorder(table, shift)) report("order of a table's columns");
    observer.takeRecords();
  }
  observer.observe(document, { subtree: true, childList: true });
  work(reorderAll);
}
