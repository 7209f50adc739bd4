// Turns the lines under a header, on one page, into rows. It throws `Unconfirmed` wherever it would have to guess.
import { lineText, type Line, type PdfPage, type Phrase } from '../../documents/pdf/model.ts';
import type { GridCell, GridRow } from '../grid/model.ts';
import { quote } from '../match.ts';
import {
  extentOf,
  hasRuleBetween,
  isFigure,
  joinLines,
  LINE_SPACING,
  OVERLAPPING,
  overlaps,
  type Header,
} from './header.ts';

/** Says what could not be confirmed about a table, and where. */
export class Unconfirmed extends Error {
  constructor(line: Pick<Line, 'page' | 'phrases'>, why: string) {
    super(`on page ${line.page}, ${quote(lineText(line), 80)} ${why}`);
  }
}

/** Where a row or a cell came from. */
export interface Printed {
  page: number;
  phrases: Phrase[];
}

export interface Placed extends Line {
  /** For each phrase, the columns that it lies in. */
  columns: number[][];
}

export interface Part {
  page: PdfPage;
  header: Header;
  lines: Placed[];
}

/** True if the line has a phrase in most columns, and each phrase lies in one. */
function isFull({ columns }: Placed, { columns: { length } }: Header): boolean {
  return columns.every((each) => each.length === 1) && new Set(columns.flat()).size > Math.max(1, length / 2);
}

const figureColumns = ({ phrases, columns }: Placed): number[] =>
  phrases.flatMap((phrase, at) => (isFigure(phrase) ? columns[at]! : []));

/** True if the two lines cannot belong to one row: both have a figure in one column, or both fill every column. */
function clash(a: Placed, b: Placed, { columns }: Header): boolean {
  const figures = figureColumns(b);
  const areComplete = [a, b].every(({ phrases }) => phrases.length === columns.length);
  return figureColumns(a).some((column) => figures.includes(column)) || (areComplete && !a.phrases.some(isFigure));
}

function split(lines: Placed[], startsRow: (above: Placed, line: Placed) => boolean): Placed[][] {
  const groups: Placed[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 || startsRow(lines[index - 1]!, line)) groups.push([line]);
    else groups.at(-1)!.push(line);
  }
  return groups;
}

/** Groups lines into rows by the rules between them or, if those do not part every row, by their spacing. */
function groupLines({ page, header, lines }: Part): { groups: Placed[][]; isRuled: boolean; pitch: number } {
  const width = extentOf(header.columns);
  const hasRule = (above: Line, below: Line): boolean => hasRuleBetween(page, above, below, width);
  const hasClash = (group: Placed[]): boolean =>
    group.some((a, at) => group.slice(at + 1).some((b) => clash(a, b, header)));
  const steps = lines.slice(1).map((line, at) => ({ above: lines[at]!, line, distance: line.y - lines[at]!.y }));
  const certain = steps.filter(({ above, line }) => clash(above, line, header)).map(({ distance }) => distance);
  const inner = steps.filter(({ line }) => line.phrases.length > 1).map(({ distance }) => distance);
  const underHeader = lines[0]!.page === header.lines[0]!.page ? lines[0]!.y - header.lines.at(-1)!.y : 0;
  const pitch = certain.length > 0 ? Math.min(...certain) : Math.max(underHeader, ...inner);

  const isFar = (above: Line, line: Line): boolean => line.y - above.y > above.size * LINE_SPACING;
  const ruled = split(lines, hasRule);
  // Nothing closes the last row of some ruled tables, so what lies well below it is set apart.
  const closed = [...ruled.slice(0, -1), ...split(ruled.at(-1)!, isFar)];
  const fullRows = closed.filter((group) => group.some((line) => isFull(line, header)));
  if (ruled.length > 1 && fullRows.length > 1 && !ruled.slice(0, -1).some(hasClash) && !closed.some(hasClash))
    return { groups: closed, isRuled: true, pitch };

  const groups = split(lines, (above, line) => {
    const distance = line.y - above.y;
    if (distance < line.size * OVERLAPPING) return false;
    return hasRule(above, line) || isFar(above, line) || distance > pitch - line.size * 0.08;
  });
  const merged = groups.find(hasClash);
  if (merged) throw new Unconfirmed(merged[0]!, 'and the line under it may be one row or two');
  return { groups, isRuled: false, pitch };
}

function cellsOf(group: Placed[], width: number): GridCell<Printed>[] {
  const { page } = group[0]!;
  const spans: { from: number; to: number; phrases: Phrase[] }[] = [];
  for (const line of group)
    for (const [at, phrase] of line.phrases.entries()) {
      const [from, to] = [line.columns[at]![0], line.columns[at]!.at(-1)];
      if (from === undefined || to === undefined)
        throw new Unconfirmed(line, `has ${quote(phrase.text)} under no header`);
      const span = spans.find((each) => each.from <= to && from <= each.to);
      const isBeside = span?.phrases.some((each) => line.phrases.includes(each) && !overlaps(each, phrase));
      if (isBeside) throw new Unconfirmed(line, 'has two values under one header');
      if (span)
        Object.assign(span, { from: Math.min(from, span.from), to: Math.max(to, span.to) }).phrases.push(phrase);
      else spans.push({ from, to, phrases: [phrase] });
    }
  const cells: GridCell<Printed>[] = [];
  for (let column = 0; column < width; column += cells.at(-1)!.columns) {
    const { to = column, phrases = [] } = spans.find(({ from }) => from === column) ?? {};
    const text = phrases.length > 0 ? joinLines(phrases) : '';
    cells.push({ source: { page, phrases }, text, label: text, columns: to - column + 1, rows: 1 });
  }
  if (cells.filter(({ text }) => text).length < spans.length) throw new Unconfirmed(group[0]!, 'runs across columns');
  return cells;
}

/** A row that is read as no row of data. Its words are kept in one cell, to be quoted. */
function asideRow(group: Placed[], width: number, part: 'foot' | 'title'): GridRow<Printed> {
  const source = { page: group[0]!.page, phrases: group.flatMap(({ phrases }) => phrases) };
  const text = joinLines(source.phrases);
  return { source, part, cells: [{ source, text, label: text, columns: width, rows: 1 }] };
}

/** `goesOn` is true if the table continues on the next page. */
export function readRows(part: Part, goesOn: boolean): GridRow<Printed>[] {
  const { header, lines, page } = part;
  if (lines.length === 0) return [];
  const width = header.columns.length;
  const { groups, isRuled, pitch } = groupLines(part);
  const entries = lines.filter((line) => line.phrases.length > Math.max(1, width / 2) && line.columns[0]![0] === 0);
  const styles = new Set(entries.slice(0, 3).flatMap(({ phrases }) => phrases.map(({ style }) => style)));
  const figures = new Set(entries.flatMap(figureColumns));
  const lastEntry = groups.findLastIndex((group) => group.some((line) => entries.includes(line)));

  /** A total's label stands at the right, in or across a column of figures, and the first column stays empty. */
  const isFooter = ({ phrases, columns }: Placed): boolean =>
    phrases.length <= 3 &&
    !isFigure(phrases[0]!) &&
    phrases.some(isFigure) &&
    !columns[0]!.includes(0) &&
    (columns[0]!.length !== 1 || figures.has(columns[0]![0]!));

  const rows: GridRow<Printed>[] = [];
  for (const [index, group] of groups.entries()) {
    const line = group[0]!;
    const phrases = group.flatMap((each) => each.phrases);
    const isTrailing = index > lastEntry;
    const isLone = new Set(group.map(({ columns }) => columns.join())).size === 1 && line.phrases.length === 1;
    const standsOut = styles.size > 0 && phrases.every(({ style }) => !styles.has(style));
    const isTotal = isFooter(line) || (standsOut && phrases.some(isFigure));
    if (isTrailing && (rows.at(-1)?.part === 'foot' || isTotal)) rows.push(asideRow(group, width, 'foot'));
    else if (!isLone && (phrases.some(isFigure) || group.some((each) => isFull(each, header)))) {
      rows.push({ source: { page: line.page, phrases }, cells: cellsOf(group, width) });
    } else if (isTrailing) {
      const above = groups[index - 1]?.at(-1) ?? header.lines.at(-1)!;
      const isApart =
        line.y - above.y > Math.max(pitch + 0.5, line.size * LINE_SPACING) ||
        hasRuleBetween(page, above, line, extentOf(header.columns));
      const isInColumn = line.columns.every((each) => each.length === 1);
      if (!standsOut && isInColumn && (goesOn || !isApart))
        throw new Unconfirmed(line, 'may belong to a row beside it');
      rows.push(asideRow(group, width, 'foot'));
    } else if (isLone && !phrases.some(isFigure) && (standsOut || (isRuled && line.columns[0]!.length > 1)))
      rows.push(asideRow(group, width, 'title'));
    else throw new Unconfirmed(line, 'may belong to a row beside it');
  }
  return rows;
}
