// Finds the lines of a PDF page that may be a table's header, and says which column a phrase stands in.
import type { Line, PdfPage, Phrase } from '../../documents/pdf/model.ts';

/** Baselines closer than this, in ems, may be two lines of one cell. */
export const LINE_SPACING = 1.65;
/** Baselines closer than this, in ems, overlap. That happens when cells of different heights are centred. */
export const OVERLAPPING = 0.9;
const MAX_HEADER_LINES = 5;

export interface Extent {
  left: number;
  right: number;
}

interface Column extends Extent {
  label: string;
}

export interface Header {
  lines: Line[];
  columns: Column[];
  style: string;
}

export const overlaps = (a: Extent, b: Extent): boolean => a.left < b.right - 0.5 && b.left < a.right - 0.5;

/** True for a number, an amount or a date in digits. A unit or a currency's code may stand beside it. */
export const isFigure = ({ text }: { text: string }): boolean =>
  /^([A-Z]{1,3} ?(?=\p{Sc})|[A-Z]{3} )?[^\p{L}\d]*\d\P{L}*(\p{L}{1,3}\.?)?$/u.test(text) && !/^\D{4}.*%$/.test(text);

export const hasRuleBetween = ({ horizontal }: PdfPage, above: Line, below: Line, { left, right }: Extent): boolean =>
  horizontal.some(({ at, from, to }) => at > above.y && at < below.y - below.size / 2 && from < right && to > left);

export const extentOf = (parts: Extent[]): Extent => ({
  left: Math.min(...parts.map(({ left }) => left)),
  right: Math.max(...parts.map(({ right }) => right)),
});

/** Joins the lines of one cell. A word that is broken at a hyphen keeps the hyphen. */
export const joinLines = (phrases: Phrase[]): string =>
  phrases.map(({ text }) => text).reduce((all, text) => all + (/\S-$/.test(all) ? '' : ' ') + text);

/** A year may head a column, but no other figure does. */
export const mayBeHeader = ({ phrases }: Line): boolean =>
  phrases.every((phrase) => !isFigure(phrase) || /^(19|20)\d\d$/.test(phrase.text));

/** Puts the phrases that stand above each other into one column. Returns undefined if a phrase lies over two. */
function stack(lines: Line[]): Column[] | undefined {
  const stacks: Phrase[][] = [];
  for (const { phrases } of lines)
    for (const phrase of phrases) {
      const [own, other] = stacks.filter((each) => overlaps(extentOf(each), phrase));
      if (other || own?.some((each) => phrases.includes(each))) return undefined;
      if (own) own.push(phrase);
      else stacks.push([phrase]);
    }
  return stacks.map((each) => ({ ...extentOf(each), label: joinLines(each) })).sort((a, b) => a.left - b.left);
}

function headerAt(page: PdfPage, index: number): Header {
  const line = page.lines[index]!;
  const { style } = line.phrases[0]!;
  const width = extentOf(line.phrases);
  const joins = (above?: Line, below?: Line): boolean =>
    !!above &&
    !!below &&
    below.y - above.y < line.size * LINE_SPACING &&
    !hasRuleBetween(page, above, below, width) &&
    [above, below].every((each) => mayBeHeader(each) && each.phrases.every((phrase) => phrase.style === style));
  let [first, last] = [index, index];
  while (index - first < MAX_HEADER_LINES && joins(page.lines[first - 1], page.lines[first])) first--;
  while (last - index < MAX_HEADER_LINES && joins(page.lines[last], page.lines[last + 1])) last++;

  // Several lines are one header only if a rule or a change of style shows where it ends.
  const lines = page.lines.slice(first, last + 1);
  const next = page.lines[last + 1];
  const standsOut = next?.phrases.every((phrase) => phrase.style !== style);
  const hasShortLine = lines.some(({ phrases }) => phrases.length !== line.phrases.length);
  const isRuledOff = next && hasShortLine && hasRuleBetween(page, lines.at(-1)!, next, width);
  const columns = lines.length <= MAX_HEADER_LINES && (standsOut || isRuledOff) ? stack(lines) : undefined;
  if (columns) return { lines, columns, style };
  return { lines: [line], columns: line.phrases.map(({ left, right, text }) => ({ left, right, label: text })), style };
}

export function findHeaders(page: PdfPage): Header[] {
  const headers: Header[] = [];
  for (const [index, line] of page.lines.entries()) {
    if (!mayBeHeader(line) || headers.at(-1)?.lines.includes(line)) continue;
    const header = headerAt(page, index);
    if (header.columns.length > 1) headers.push(header);
  }
  return headers;
}

/** Widens a column to the borders drawn on both sides of its header, if no other header lies between them. */
function withinBorders(column: Column, { columns, lines }: Header, { vertical }: PdfPage): Extent {
  const { y } = lines[0]!;
  const borders = vertical.filter(({ from, to }) => from < y - 1 && to > y).map(({ at }) => at);
  const left = Math.max(...borders.filter((at) => at <= column.left + 0.5));
  const right = Math.min(...borders.filter((at) => at >= column.right - 0.5));
  const isOwn = Number.isFinite(right - left) && columns.filter((each) => overlaps(each, { left, right })).length === 1;
  return isOwn ? { left, right } : column;
}

/**
 * Returns a function that lists the columns that a phrase lies in. A header is often narrower than its column, so each
 * column grows by the phrases of `rows` that touch it alone.
 */
export function columnFinder(header: Header, page: PdfPage, rows: Line[]): (phrase: Phrase) => number[] {
  const extents = header.columns.map((column) => withinBorders(column, header, page));
  const find = (phrase: Phrase): number[] => extents.flatMap((extent, at) => (overlaps(extent, phrase) ? at : []));
  const isCentred = ({ y, size }: Line, at: number): boolean =>
    [rows[at - 1], rows[at + 1]].some((other) => other && Math.abs(other.y - y) < size * OVERLAPPING);
  const full = rows.filter((line, at) => line.phrases.length > Math.max(1, extents.length / 2) || isCentred(line, at));
  for (const { phrases } of [...full, ...full]) {
    // A line with a phrase for every column settles a phrase that touches none, if it lies between the right ones.
    const isInOrder = (phrase: Phrase, at: number): boolean =>
      phrase.left > (extents[at - 1]?.right ?? extents[0]!.left - phrase.size * 20) &&
      phrase.right < (extents[at + 1]?.left ?? Infinity);
    const isComplete = phrases.length === extents.length && phrases.every(isInOrder);
    const anchored = phrases.filter((phrase) => find(phrase).length > 0).length;
    for (const [index, phrase] of phrases.entries()) {
      const [own = isComplete && anchored > 0 ? index : undefined, other] = find(phrase);
      if (own !== undefined && other === undefined) extents[own] = extentOf([extents[own]!, phrase]);
    }
  }
  return find;
}
