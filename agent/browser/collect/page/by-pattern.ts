// Reads the rows that a pattern describes, and finds the siblings that it leaves out.
import { counted } from '../../../contract/words.ts';
import { shownText } from './sight.ts';
import { textOf, type Answer, type Pattern } from '../messages.ts';
import { tablesNamed } from './by-headers.ts';
import { fold, quote, some } from '../words.ts';
import { everywhere } from './content.ts';
import { headerIn } from './header-row.ts';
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

/** Rows of the same shape in the boxes beside the one whose id the selector starts with. */
function rowsBeside(selector: string): string | undefined {
  const [, id = '', rest] = /^#([\w-]+)( [^,]+)$/.exec(selector) ?? [];
  const box = document.getElementById(id);
  const others = [...(box?.parentElement?.children ?? [])]
    .filter((each) => each !== box && each.localName === box?.localName && each.className === box.className)
    .flatMap((each) => [...each.querySelectorAll(`:scope${rest}`)])
    .filter((row) => shownText(row));
  if (!others[0]) return undefined;
  return `Left out ${counted(others.length, 'row')} of the same shape elsewhere on the page, such as ${quote(shownText(others[0]))}.`;
}

function dropHeader(listing: Listing, keys: string[]): void {
  const [top] = listing.rows;
  const header = headerIn(listing.rows, keys);
  if (!top || !header) return;
  const wording = ({ cells }: typeof top): string => cells.map(textOf).join(' ');
  const text = wording(top);
  if (header === 'likely') return void listing.doubts.push(`Kept a first row that may be a header: ${quote(text)}.`);
  for (const row of listing.rows.splice(0)) {
    if (wording(row) === text) listing.skip(row.element, 'header', text);
    else listing.rows.push(row);
  }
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
    const [guessed, dim] = [new Set<Element>(), new Set<Element>()];
    const blank = (row: Element, matches: Element[]): unknown => matches.some(isFaded) && dim.add(row);
    const readers = paths.map((path) => pathReader(path, rows, { guessed, blank }));
    for (const row of rows) {
      if (skip?.(row)) continue;
      const cells = readers.map((read) => read(row));
      if (cells.some(Boolean)) listing.add(row, cells);
      else if (fold(shownText(row))) listing.skip(row, 'has none of the fields', shownText(row));
      else if (isFaded(row)) listing.faded.push(row);
      else if (row.textContent.trim() && row.getBoundingClientRect().height > 2)
        listing.skip(row, 'withheld: it is out of sight', '…');
    }
    for (const { element } of listing.rows) if (dim.has(element)) listing.dim.push(element);
    if (listing.rows.length + listing.faded.length === 0 && !skip) {
      const sample = listing.skipped[0]
        ? `The first reads ${quote(listing.skipped[0].text, 200)}.`
        : 'None shows any text.';
      return {
        kind: 'missing',
        problem: `None of the ${rows.size} rows ${quote(selector, 200)} has any of the fields. ${sample}`,
      };
    }
    if (listing.rows[0]?.element === first || !skip) dropHeader(listing, Object.keys(fields));
    const unsure = listing.rows.filter(({ element }) => guessed.has(element));
    if (unsure.length > 0) {
      const examples = unsure.slice(0, 3).map(({ cells }) => quote(cells.map(textOf).join(' | ')));
      listing.doubts.push(
        `Values may be in the wrong column in ${counted(unsure.length, 'row')} whose parts differ from the others': ${some(examples, 3, unsure.length)}.`,
      );
    }
    const beside = skip || words !== undefined ? undefined : rowsBeside(selector);
    if (beside) listing.doubts.push(beside);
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
