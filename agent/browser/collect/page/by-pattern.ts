// Reads the rows that a pattern describes, and finds the siblings that it leaves out.
import { shownText } from './sight.ts';
import type { Answer, Pattern } from '../messages.ts';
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

export function byPattern({ rows: selector, fields }: Pattern): RowReader {
  checkSelector(selector);
  const paths = Object.values(fields).map(parsePath);
  const places = Object.values(fields).map((path) => `field ${quote(path)}`);
  const reach = Math.max(0, ...paths.map(({ offset }) => offset));

  return (skip): Answer<Listing> => {
    const rows = new Set(everywhere(selector));
    const [first] = rows;
    if (!first) return { kind: 'missing', problem: `Nothing on the page matches the rows ${quote(selector, 200)}.` };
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
    for (const [element, text] of strangers(rows, reach, skip)) listing.skip(element, 'does not fit', text);
    const lists = new Set(listing.rows.map(({ element }) => element.parentNode)).size;
    if (lists > 1) listing.remarks.push(`The rows come from ${lists} lists of the same shape.`);
    return { found: listing, rank: 0 };
  };
}
