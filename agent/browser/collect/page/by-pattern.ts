// Reads the rows that a pattern describes, and finds the siblings that it leaves out.
import { shownText } from './sight.ts';
import { textOf, type Answer, type Pattern, type Shown } from '../messages.ts';
import { tablesNamed } from './by-headers.ts';
import { fold, quote } from '../words.ts';
import { everywhere } from './content.ts';
import { Listing, type RowReader } from './listing.ts';
import { checkSelector, parsePath, pathReader } from './path.ts';
import { isFaded } from './reveal.ts';
import { titlesOf } from './table.ts';

const CONTROL = 'a[href], button';
const PAGER = /^\W*(((load|show|see|view) )?more|next( page)?)\W*$/i;

/** A sibling with text is part of a row if a field reaches it, or if most rows have one in the same position. */
function strangers(rows: Set<Element>, reach: number, skip?: (row: Element) => boolean): [Element, string][] {
  const between: { element: Element; offset: number; text: string }[] = [];
  for (const parent of new Set([...rows].map((row) => row.parentNode))) {
    let offset = -Infinity;
    for (let element = parent?.firstElementChild; element; element = element.nextElementSibling) {
      offset = rows.has(element) ? 0 : offset + 1;
      const isTitle = offset < 0 && /^h[1-6]$/.test(element.localName);
      const text = (offset < 0 || offset > reach) && !isTitle && !skip?.(element) ? fold(shownText(element)) : '';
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

/** A table made of plain elements has a first row with no figures or links, which is marked or set unlike the others. */
function headerIn([first, ...rest]: Listing['rows'], keys: string[]): 'certain' | 'likely' | undefined {
  const [second] = rest;
  if (!first || !second || first.cells.length < 2) return undefined;
  const hasFigure = ({ cells }: { cells: Shown[] }): boolean => cells.some((cell) => /\d/.test(textOf(cell)));
  if (hasFigure(first) || first.cells.some((cell) => typeof cell !== 'string')) return undefined;
  const letters = (text = ''): string => text.toLowerCase().replace(/[^\p{L}]/gu, '');
  const namesColumns = first.cells.every((cell, at) => cell && letters(textOf(cell)) === letters(keys[at]));
  const aloneIn = (name: RegExp): boolean =>
    name.test(first.element.className) && !rest.some(({ element }) => name.test(element.className));
  if (namesColumns || aloneIn(/(\b|_)t?head(er|ings?)?(\b|_)/i)) return 'certain';
  const weight = ({ element }: { element: Element }): number =>
    Number(getComputedStyle(element.lastElementChild ?? element).fontWeight);
  const apart = aloneIn(/head|bold/i) || weight(first) > weight(second);
  if (rest.every(hasFigure)) return apart ? 'certain' : first.cells.every(Boolean) ? 'likely' : undefined;
  return apart ? 'likely' : undefined;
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
      else if (!skip && isFaded(row)) listing.faded.push(row);
    }
    if (listing.rows.length + listing.faded.length === 0 && !skip) {
      const sample = listing.skipped[0]
        ? `The first reads ${quote(listing.skipped[0].text, 200)}.`
        : 'None shows any text.';
      return {
        kind: 'missing',
        problem: `None of the ${rows.size} rows ${quote(selector, 200)} has any of the fields. ${sample}`,
      };
    }
    const [top] = listing.rows;
    const header = headerIn(listing.rows, Object.keys(fields));
    if (top && header) {
      const text = top.cells.map(textOf).join(' ');
      if (header === 'likely') listing.doubt = `Kept a first row that may be a header: ${quote(text)}.`;
      else listing.skip(listing.rows.shift()?.element ?? first, 'header', text);
    }
    for (const [element, text] of strangers(rows, reach, skip)) {
      if (PAGER.test(text) && element.matches(`${CONTROL}, :has(${CONTROL})`))
        listing.remarks.push(`The list has a control ${quote(text)}, which is no row.`);
      else listing.skip(element, 'does not fit', text);
    }
    const [title] = skip ? [] : titlesOf({ element: first });
    listing.title = title ? `list under ${quote(title)}` : 'list';
    const lists = new Set(listing.rows.map(({ element }) => element.parentNode)).size;
    if (lists > 1)
      listing.remarks.push(`The rows come from ${lists} lists of the same shape. \`table\` picks one by its heading.`);
    return { found: listing, rank: 0 };
  };
}
