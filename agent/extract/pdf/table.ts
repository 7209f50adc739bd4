// Follows a table of a PDF from its header to its end, from page to page.
import { lineText, type Line, type Pdf, type PdfPage, type Phrase } from '../../documents/pdf/model.ts';
import type { HeaderLayout } from '../grid/header.ts';
import { placeCells, type GridRow, type PlacedRow } from '../grid/model.ts';
import { columnFinder, findHeaders, isFigure, LINE_SPACING, mayBeHeader, type Header } from './header.ts';
import { readRows, Unconfirmed, type Part, type Placed, type Printed } from './rows.ts';

/** A gap of more than this many ems between two lines ends a table. */
const MAX_GAP = 4.5;
/** A table that ends in this lowest share of its page may have run out of room. */
const BOTTOM_SHARE = 0.25;
const EDGE_TOLERANCE = 1.5;

export interface PdfTable {
  header: Header;
  /** The line above the header, if it is a single phrase. */
  title?: string;
  rows: PlacedRow<Printed>[];
  /** Why the rows cannot be relied on. There are then no rows. */
  problem?: string;
}

export const layoutOf = ({ columns }: Header): HeaderLayout => ({
  columns: columns.map(({ label }, from) => ({ labels: [label], from, to: from + 1 })),
  depth: 1,
  declared: true,
});

export function headerRow({ columns }: Header): PlacedRow[] {
  const cells = columns.map(({ label }) => ({ source: null, text: label, label, columns: 1, rows: 1 }));
  return placeCells([{ source: null, part: 'head', cells }]);
}

export const allHeaders = ({ pages }: Pdf): Header[] => pages.flatMap(findHeaders);

const labelsOf = ({ columns }: Header): string => JSON.stringify(columns.map(({ label }) => label));
const below = ({ lines }: PdfPage, y: number): Line[] => lines.filter((line) => line.y > y);

/** True for a running footer: another page has the same words at the same height, apart from the page's number. */
function isRunning(line: Line, { pages }: Pdf): boolean {
  const wording = (each: Line): string => lineText(each).replace(new RegExp(`\\b${each.page}\\b`), '#');
  const isSame = (other: Line): boolean =>
    Math.abs(other.y - line.y) < 1 && (wording(other) === wording(line) || lineText(other) === lineText(line));
  const hasAmount = line.phrases.some((phrase) => isFigure(phrase) && !/^\D*\d+( ?\/ ?\d+)?\D*$/.test(phrase.text));
  const mayBeRow = hasAmount || line.phrases.length > 3;
  return !mayBeRow && pages.some(({ lines }, at) => at + 1 !== line.page && lines.slice(-5).some(isSame));
}

function withoutFooter(lines: Line[], pdf: Pdf): Line[] {
  const lastOwn = lines.findLastIndex((line) => !isRunning(line, pdf));
  const isApart = ({ y, size }: Line, at: number): boolean => y - (lines[at - 1]?.y ?? 0) > size * LINE_SPACING;
  const start = lines.findIndex((line, at) => at > lastOwn && isApart(line, at));
  return start < 0 ? lines : lines.slice(0, start);
}

/** True if the line has the look of this table's header, although its rows look different. */
function isNextHeader(line: Line, header: Header, firstRow: Line | undefined): boolean {
  const hasStyle = ({ phrases }: Line): boolean => phrases.every(({ style }) => style === header.style);
  return line.phrases.length > 1 && mayBeHeader(line) && hasStyle(line) && !!firstRow && !hasStyle(firstRow);
}

function sharesEdge(a: Phrase, b: Phrase): boolean {
  const shifts = [a.left - b.left, a.right - b.right, (a.left + a.right - b.left - b.right) / 2];
  return shifts.some((shift) => Math.abs(shift) < EDGE_TOLERANCE);
}

/** Finds the first of `lines` that is set out like the rows so far, unless it has a header of its own above it. */
function findStrayRow(lines: Line[], { header, lines: rows }: Part, mayBeShort = false): Line | undefined {
  const models = rows.slice(0, 40).flatMap(({ phrases }) => phrases);
  const isAlike = (a: Phrase, b: Phrase): boolean =>
    sharesEdge(a, b) && a.style === b.style && (isFigure(a) || !isFigure(b));
  function isRow({ phrases }: Line): boolean {
    const alike = phrases.filter((phrase) => models.some((model) => isAlike(phrase, model)));
    // A column may have been empty so far, so one phrase may be like no other.
    const isSetOut = alike.length >= Math.max(2, phrases.length - 1);
    const isLong = mayBeShort || phrases.length > header.columns.length / 2;
    return isSetOut && isLong && (phrases.some(isFigure) || !models.some(isFigure));
  }
  const at = lines.findIndex(isRow);
  if (at < 0) return undefined;
  const hasOwnHeader = lines.slice(Math.max(0, at - 2), at).some((line) => {
    const isNear = lines[at]!.y - line.y < line.size * 3;
    return isNear && line.phrases.length >= lines[at]!.phrases.length && mayBeHeader(line);
  });
  return hasOwnHeader ? undefined : lines[at];
}

/** Takes the table's lines from the start of `lines`, and returns the others as `rest`. */
function takePart(page: PdfPage, header: Header, headerPage: PdfPage, lines: Line[]): Part & { rest: Line[] } {
  const isEnd = (line: Line, at: number): boolean =>
    at > 0 && (line.y - lines[at - 1]!.y > line.size * MAX_GAP || isNextHeader(line, header, lines[0]));
  const end = lines.findIndex(isEnd);
  const near = end < 0 ? lines : lines.slice(0, end);
  const find = columnFinder(header, headerPage, near);
  const placed = near.map((line): Placed => ({ ...line, columns: line.phrases.map(find) }));
  // After the last line with a phrase for most columns, the table ends at a wider gap than it has had, or at a paragraph.
  const last = placed.findLastIndex(({ phrases }) => phrases.length > Math.max(1, header.columns.length / 2));
  const widest = Math.max(0, ...placed.slice(1, last + 1).map(({ y }, at) => y - placed[at]!.y));
  const isOutside = ({ y, size, phrases, columns }: Placed, at: number): boolean =>
    at > Math.max(0, last) &&
    ((phrases.length === 1 && columns[0]!.length !== 1) || y - placed[at - 1]!.y > Math.max(widest * 1.5, size * 3));
  const outside = placed.findIndex(isOutside);
  const own = outside < 0 ? placed : placed.slice(0, outside);
  return { page, header, lines: own, rest: lines.slice(own.length) };
}

function titleOf(header: Header, { pages }: Pdf): Phrase | undefined {
  const { page, y, size } = header.lines[0]!;
  const line = pages[page - 1]!.lines.findLast((each) => each.y < y);
  return line?.phrases.length === 1 && y - line.y < size * MAX_GAP * 1.5 ? line.phrases[0] : undefined;
}

/** Returns the table's part on each of its pages. `headers` are all the headers that are like the first. */
function followParts(pdf: Pdf, first: Header, headers: Header[]): Part[] {
  const parts: Part[] = [];
  const title = titleOf(first, pdf);
  let header = first;
  let number = first.lines[0]!.page;
  let lines = below(pdf.pages[number - 1]!, first.lines.at(-1)!.y);
  for (;;) {
    const page = pdf.pages[number - 1]!;
    const again = headers.find((each) => each !== header && lines.includes(each.lines[0]!));
    const own = again ? lines.slice(0, lines.indexOf(again.lines[0]!)) : withoutFooter(lines, pdf);
    const { rest, ...part } = takePart(page, header, pdf.pages[header.lines[0]!.page - 1]!, own);
    parts.push(part);
    const stray = findStrayRow(rest, part);
    if (stray) throw new Unconfirmed(stray, 'looks like a row, but stands apart from the others');
    const next = pdf.pages[number++];
    if (!next || again) return parts;

    const lastLine = part.lines.at(-1) ?? header.lines.at(-1)!;
    const mayGoOn = rest.length === 0 || (rest.length <= 2 && lastLine.y > page.height * (1 - BOTTOM_SHARE));
    if (mayGoOn && next.isPicture)
      throw new Unconfirmed(lastLine, 'may be followed by rows in the picture on the next page');
    const repeated = headers.find((each) => each.lines[0]!.page === number);
    const top = repeated ? next.lines.slice(0, next.lines.indexOf(repeated.lines[0]!)) : withoutFooter(next.lines, pdf);
    const unheaded = findStrayRow(top, part, mayGoOn && !repeated);
    if (unheaded && !mayGoOn) throw new Unconfirmed(unheaded, 'looks like a row, but stands apart from the others');
    if (unheaded) {
      // The page may start with the upper lines of that row, or with the last lines of the previous one.
      const isFirst = (line: Line, at: number): boolean =>
        line.y <= unheaded.y && (at === 0 || line.y - top[at - 1]!.y > line.size * 2.5);
      lines = next.lines.slice(top.findLastIndex(isFirst));
      continue;
    }
    const ownTitle = repeated && titleOf(repeated, pdf);
    const isRetitled = ownTitle && ownTitle.style === title?.style && !ownTitle.text.includes(title.text);
    if (mayGoOn && !repeated && part.lines.length === 0) throw new Unconfirmed(lastLine, 'has no rows on its page');
    if (!repeated || !mayGoOn || isRetitled) return parts;
    header = repeated;
    lines = below(next, repeated.lines.at(-1)!.y);
  }
}

/** Sums can be checked without the separators, as a column's figures have equally many decimals. */
const digitsOf = (text: string): number => Number(text.replace(/\D/g, '')) * (/[-−(]/.test(text) ? -1 : 1);

/** Sets aside a sum that is carried over a page break: a short row that is repeated at the top of the next page. */
function markCarriedSums(pages: GridRow<Printed>[][]): void {
  const sumIn = (row?: GridRow<Printed>): string | undefined => {
    const [label, ...others] = row?.source.phrases ?? [];
    const isShort = row && row.cells.filter(({ text }) => text).length < Math.max(3, row.cells.length);
    return label && isShort && !isFigure(label) && others.length === 1 ? others[0]!.text : undefined;
  };
  for (const [at, [brought]] of pages.entries()) {
    const carried = pages[at - 1]?.findLast((row) => sumIn(row) || !row.part);
    const sum = sumIn(brought);
    if (!brought || !carried || !sum || sum !== sumIn(carried)) continue;
    const column = carried.cells.findLastIndex(({ text }) => text);
    const earlier = pages.slice(0, at).flatMap((rows) => rows.filter((row) => !row.part && row !== carried));
    const addsUp =
      earlier.reduce((total, { cells }) => total + digitsOf(cells[column]?.text ?? ''), 0) === digitsOf(sum);
    if (!addsUp && !carried.part) throw new Unconfirmed(brought.source, 'may be a row, or a sum that is carried over');
    brought.part = carried.part = 'foot';
  }
}

/** Reads the tables that start at these headers. A header that only repeats on a later page starts no table. */
export function readTables(pdf: Pdf, headers: Header[]): PdfTable[] {
  const tables: PdfTable[] = [];
  const followed = new Set<Header>();
  for (const header of headers) {
    if (followed.has(header)) continue;
    const table = { header, title: titleOf(header, pdf)?.text };
    const alike = headers.filter((each) => labelsOf(each) === labelsOf(header));
    try {
      const parts = followParts(pdf, header, alike);
      for (const part of parts) followed.add(part.header);
      const pages = parts.map((part, at) => readRows(part, at < parts.length - 1));
      markCarriedSums(pages);
      tables.push({ ...table, rows: placeCells(pages.flat()) });
    } catch (error) {
      if (!(error instanceof Unconfirmed)) throw error;
      tables.push({ ...table, rows: [], problem: error.message });
    }
  }
  return tables;
}
