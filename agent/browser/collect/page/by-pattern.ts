// Reads the rows that a pattern describes, and finds the siblings that it leaves out.
import { shownText } from './sight.ts';
import { textOf, type Answer, type Pattern, type Shown } from '../messages.ts';
import { tablesNamed } from './by-headers.ts';
import { fold, quote } from '../words.ts';
import { everywhere } from './content.ts';
import { Listing, type RowReader } from './listing.ts';
import { checkSelector, parsePath, pathReader } from './path.ts';

/** A sibling with text is part of a row if a field reaches it, or if most rows have one in the same position. */
function strangers(rows: Set<Element>, reach: number, skip?: (row: Element) => boolean): [Element, string][] {
  const between: { element: Element; offset: number; text: string }[] = [];
  for (const parent of new Set([...rows].map((row) => row.parentNode))) {
    let offset = -Infinity;
    for (let element = parent?.firstElementChild; element; element = element.nextElementSibling) {
      offset = rows.has(element) ? 0 : offset + 1;
      const text = (offset < 0 || offset > reach) && !skip?.(element) ? fold(shownText(element)) : '';
      if (text) between.push({ element, offset, text });
    }
  }
  const byOffset = Map.groupBy(between, ({ offset }) => offset);
  const usual = (offset: number): boolean =>
    offset > 0 && (byOffset.get(offset)?.length ?? 0) > Math.max(1, rows.size / 2);
  return between.filter(({ offset }) => !usual(offset)).map(({ element, text }) => [element, text]);
}

/** Of several lists of the same shape, the rows of those that the words name. */
function rowsUnder(rows: Element[], words: string | undefined): Element[] {
  if (words === undefined) return rows;
  const lists = [...Map.groupBy(rows, (row) => row.parentNode).values()];
  const named = tablesNamed(
    lists.flatMap((list) => (list[0] ? { list, table: { element: list[0] } } : [])),
    words,
  );
  return named.flatMap(({ list }) => list);
}

/** A table made of plain elements has a first row with no figures, which is marked or set unlike the others. */
function isHeader([first, second, ...rest]: Listing['rows']): boolean {
  if (!first || !second || first.cells.length < 2) return false;
  const hasFigure = ({ cells }: { cells: Shown[] }): boolean => cells.some((cell) => /\d/.test(textOf(cell)));
  if (hasFigure(first) || first.cells.some((cell) => typeof cell !== 'string') || ![second, ...rest].every(hasFigure))
    return false;
  const weight = ({ element }: { element: Element }): string =>
    getComputedStyle(element.lastElementChild ?? element).fontWeight;
  return /head/i.test(first.element.className) || Number(weight(first)) > Number(weight(second));
}

export function byPattern({ rows: selector, fields }: Pattern, words: string | undefined): RowReader {
  checkSelector(selector);
  const paths = Object.values(fields).map(parsePath);
  const places = Object.values(fields).map((path) => `field ${quote(path)}`);
  const reach = Math.max(0, ...paths.map(({ offset }) => offset));

  return (skip): Answer<Listing> => {
    const rows = new Set(rowsUnder(everywhere(selector), words));
    const under = words === undefined ? '' : ` under ${quote(words)}`;
    const [first] = rows;
    if (!first)
      return { kind: 'missing', problem: `Nothing on the page matches the rows ${quote(selector, 200)}${under}.` };
    const listing = new Listing(`list ${quote(selector)}`, places, first.parentElement ?? first);
    const readers = paths.map((path) => pathReader(path, rows));
    for (const row of rows) {
      if (skip?.(row)) continue;
      const cells = readers.map((read) => read(row));
      if (cells.some(Boolean)) listing.add(row, cells);
      else if (fold(shownText(row))) listing.skip(row, 'has none of the fields', shownText(row));
    }
    if (listing.rows.length === 0 && !skip) {
      const sample = listing.skipped[0]
        ? `The first reads ${quote(listing.skipped[0].text, 200)}.`
        : 'None shows any text.';
      return {
        kind: 'missing',
        problem: `None of the ${rows.size} rows ${quote(selector, 200)} has any of the fields. ${sample}`,
      };
    }
    const header = isHeader(listing.rows) ? listing.rows.shift() : undefined;
    if (header) listing.skip(header.element, 'header', shownText(header.element));
    for (const [element, text] of strangers(rows, reach, skip)) listing.skip(element, 'does not fit', text);
    const lists = new Set(listing.rows.map(({ element }) => element.parentNode)).size;
    if (lists > 1)
      listing.remarks.push(`The rows come from ${lists} lists of the same shape. \`table\` picks one by its heading.`);
    return { found: listing, rank: 0 };
  };
}
