// Finds the value that stands beside a label.
import { collapseSpaces, labelKey, patternSource, wholeMatcher, withBoundaries } from '../../../../extract/match.ts';
import { cellText, type ShownValue } from '../../../../extract/messages.ts';
import { getLayout } from '../../layout.ts';
import { childrenOf, isInline } from '../../visible.ts';
import { fieldValue, isReadable, parentOf, queryAllRoots, shownText, textIn, withLinkAndTime } from '../content.ts';
import type { TextMap, TextRange } from '../text-map.ts';

const LABELS = 'dt, th, label, [role=term], [role=rowheader]';
const NAVIGATION = 'nav, button, a[href], [role=tab], [role=menuitem], [role=navigation]';

export function shownAt(map: TextMap, hit: TextRange): ShownValue {
  const text = map.slice(hit);
  const element = map.elementAround(hit);
  // If the words are only a small part of their element, the element's link and time do not belong to them.
  return shownText(element).length > text.length * 2 && !element.closest('a') ? text : withLinkAndTime([element], text);
}

const wholeValue = (element: Element): ShownValue => withLinkAndTime([element], textIn(element));

/** Tells whether the element looks like a label: it is a header cell, or it has words in bold. */
function looksLikeLabel(element: Element): boolean {
  const text = textIn(element);
  const inner = [element, ...element.querySelectorAll('*')].findLast((each) => each.textContent.trim()) ?? element;
  return element.localName === 'th' || (/\p{L}/u.test(text) && Number(getLayout(inner).style.fontWeight) >= 600);
}

function isLabelRow(row: Element | undefined): boolean {
  if (!row || row.childElementCount < 2 || row.childElementCount > 30) return false;
  const cells = [...row.children];
  // A row of totals is bold too, so a cell with digits counts as a label only if it is a header cell.
  const names = (cell: Element): boolean =>
    !/\d/.test(textIn(cell)) || (cell.localName === 'th' && /\p{L}{4}|^\d{4}$/u.test(textIn(cell)));
  return cells.every((cell) => cell.localName === cells[0]?.localName && looksLikeLabel(cell) && names(cell));
}

/**
 * Finds the value under a label that stands in a row of labels. Returns null if such a label has no single value
 * under it, and undefined if the label is not in such a row.
 */
function valueBelowLabel(label: Element): Element | null | undefined {
  const row = label.parentElement;
  if (!row || !isLabelRow(row)) return undefined;
  const rows = [
    ...((row instanceof HTMLTableRowElement ? row.closest('table')?.rows : row.parentNode?.children) ?? []),
  ];
  const [values, further] = rows.slice(rows.indexOf(row) + 1);
  const fits = (each?: Element): boolean => each?.childElementCount === row.childElementCount && !isLabelRow(each);
  const below = fits(values) ? values?.children[[...row.children].indexOf(label)] : undefined;
  const [own, under, first, last] = [label, below, row.firstElementChild, row.lastElementChild].map((each) =>
    each?.getBoundingClientRect(),
  );
  const linesUp = own && under && Math.abs(own.left - under.left) < 8 && (first?.bottom ?? 0) > (last?.top ?? 0);
  if (label.localName === 'th') return linesUp && !fits(further) ? below : null;
  // A pair such as "Status | Paid" may be all bold. It is not a row of labels if the row below has a label too.
  if (!linesUp || /[:：]$/.test(textIn(row.children[0] ?? row)) || [...(values?.children ?? [])].some(looksLikeLabel))
    return undefined;
  if (!fits(further)) return below;
  return row.childElementCount > 2 ? null : undefined;
}

/** Lists other values that the label could mean, such as the figures for other years in the same table row. */
function alternativeValues(label: Element, shown: ShownValue): ShownValue[] {
  // Two bold words above two plain ones may be two labels with values below, or one label with its value beside it.
  const next = label.nextElementSibling;
  const isInPair = label.localName !== 'th' && label.parentElement?.childElementCount === 2;
  if (next && isInPair && !/\d/.test(cellText(shown)) && valueBelowLabel(label)) return [wholeValue(next)];
  if (!(label instanceof HTMLTableCellElement)) return [];
  const cells = [...(label.parentElement as HTMLTableRowElement).cells].slice(label.cellIndex + 1);
  const [first, ...rest] = cells.filter((cell) => /[\p{L}\d]/u.test(textIn(cell)));
  const numberFormat = (cell: Element): string => textIn(cell).replace(/[-−(]?\d[\d.,]*\)?/g, '#');
  if (!first || !cellText(shown) || !numberFormat(first).includes('#')) return [];
  const end = rest.findIndex((cell) => numberFormat(cell) !== numberFormat(first));
  return rest
    .slice(0, end < 0 ? undefined : end)
    .filter((cell) => textIn(cell) !== textIn(first))
    .map(wholeValue);
}

function valueBesideCell(cell: HTMLTableCellElement): ShownValue | undefined {
  const cells = [...(cell.parentElement as HTMLTableRowElement).cells];
  const rest = cells.slice(cell.cellIndex + 1).filter((each) => textIn(each));
  const [first, second] = rest;
  if (!first) return cell.nextElementSibling ? '' : undefined;
  // If an empty cell is followed by another label in the same row, this label's value is empty.
  const isLabel = (): boolean =>
    /[:：]$/.test(textIn(first)) || (looksLikeLabel(cell) && looksLikeLabel(first) && !/\d/.test(textIn(first)));
  if (first !== cell.nextElementSibling && first.nextElementSibling && isLabel()) return '';
  const opened = second && /^[\p{Sc}(]+$/u.test(textIn(first));
  const closing = rest[opened ? 2 : 1];
  const parts = [...rest.slice(0, opened ? 2 : 1), ...(closing && /^[)%]+$/.test(textIn(closing)) ? [closing] : [])];
  return withLinkAndTime(parts, parts.map(textIn).join(''));
}

const fontSize = (element: Element): number => parseFloat(getLayout(element).style.fontSize);

const alike = (a: Node, b: Element): boolean =>
  a instanceof Element && a.localName === b.localName && a.className === b.className;

/** Tells whether `next` is another label or another label-value pair, which means that this label's value is empty. */
function isNextLabel(label: Element, next: Element): boolean {
  const skipped = label.nextElementSibling !== next && label.className !== '';
  const pair = label.childElementCount > 1 && label.childElementCount === next.childElementCount;
  return alike(next, label) && (skipped || pair);
}

/** Finds the figure above a label in a dashboard tile, when the label is followed by more tiles or by small print. */
function figureAbove(label: Element, next: Element, run: Node[]): Element | undefined {
  const above = run[run.indexOf(label) - 1];
  if (!(above instanceof Element)) return undefined;
  const alternates = run.length % 2 === 0 && run.every((each, at) => alike(each, at % 2 ? label : next));
  if (alternates && !alike(next, label)) return above;
  const leads = above === run[0] && /^\P{L}*\d\P{L}*$/u.test(textIn(above));
  return leads && fontSize(above) > fontSize(label) && fontSize(next) < fontSize(label) ? above : undefined;
}

/** A tile may show a trend such as "+5%" beside its label. This finds the larger figure that follows the trend. */
function figureAfter(trend: Element): Element | undefined {
  if (!/^[+\-−▲▼↑↓] ?[\d.,]+ ?%?$|^[\d.,]+ ?%$/.test(textIn(trend))) return undefined;
  const figure = trend.nextElementSibling ?? trend.parentElement?.nextElementSibling;
  if (!figure || !/^\P{L}*\d\P{L}*\p{L}{0,3}$/u.test(textIn(figure))) return undefined;
  return fontSize(figure) > fontSize(trend) * 1.3 ? figure : undefined;
}

/** Reads a value that continues the label's line. It ends where the next label of the same kind starts. */
function valueInLine(label: Element, following: Node[], map: TextMap, hit: TextRange): ShownValue {
  const nextLabel = following.find((each) => each.nodeName === label.nodeName && /[:：]$/.test(shownText(each)));
  const line = map.lineAfter(hit.to);
  const end = nextLabel ? map.text.indexOf(shownText(nextLabel), line.from) : -1;
  if (end >= line.from && end < line.to)
    line.to = line.from + map.text.slice(line.from, end).replace(/[\s|·•,;]+$/, '').length;
  return line.to > line.from ? shownAt(map, line) : '';
}

function valueBeside(label: Element, map: TextMap, hit: TextRange): ShownValue | undefined {
  if (label instanceof HTMLLabelElement && label.control)
    return isReadable(label.control) ? wholeValue(label.control) : undefined;
  const below = valueBelowLabel(label);
  if (below !== undefined) return below ? wholeValue(below) : undefined;
  if (label instanceof HTMLTableCellElement) return valueBesideCell(label);
  if (label.localName === 'dt') {
    const values: Element[] = [];
    for (let at = label.nextElementSibling; at?.localName === 'dd'; at = at.nextElementSibling) values.push(at);
    if (values.length > 0) return withLinkAndTime(values, values.map(textIn).filter(Boolean).join(', '));
  }
  const hasText = (node: Node): boolean =>
    !!(node instanceof Element ? textIn(node) : collapseSpaces(shownText(node)).replace(/^[:：]$/, ''));
  const siblings = childrenOf(parentOf(label) ?? label);
  const index = siblings.indexOf(label);
  const next = siblings.slice(index + 1, index + 40).find(hasText);
  if (next instanceof Element) {
    if (isNextLabel(label, next)) return '';
    const figure = figureAfter(next) ?? (siblings.length <= 40 && figureAbove(label, next, siblings.filter(hasText)));
    if (figure) return wholeValue(figure);
    if (!isInline(getLayout(next).display) || fieldValue(next) !== undefined) return wholeValue(next);
  }
  if (next) return valueInLine(label, siblings.slice(index + 1), map, hit);
  // Nothing follows the label, so this may be a tile that shows its figure above its label.
  const others = siblings.slice(Math.max(0, index - 10), index).filter(hasText);
  const [figure] = others;
  if (!figure || others.length > 1) return undefined;
  return figure instanceof Element ? wholeValue(figure) : shownText(figure);
}

/** Finds every value with this label. Labels that are marked up as such, or end in a colon, win over other matches. */
export function valuesForLabel(wanted: string, map: TextMap): ShownValue[] {
  const key = labelKey(wanted);
  const isLabel = wholeMatcher(key);
  const found: { shown: ShownValue; strength: number }[] = [];
  for (const hit of map.find(withBoundaries(patternSource(key.replace(/^\*|(?<!\\)\*$/g, '')), key)).slice(0, 2000)) {
    let label = map.elementAround(hit);
    const text = label.querySelector('input, select, textarea') ? shownText(label) : textIn(label);
    if (!isLabel(text)) {
      const startsPhrase = /(^|[\n|·•;,.]) ?$/.test(map.text.slice(Math.max(0, hit.from - 2), hit.from));
      if (!startsPhrase || !/^ ?[:：]/.test(map.text.slice(hit.to, hit.to + 2))) continue;
      const line = map.lineAfter(hit.to);
      const end = map.text.slice(line.from, line.to).search(/ [|·•] /);
      found.push({ shown: shownAt(map, end < 0 ? line : { ...line, to: line.from + end }), strength: 2 });
      continue;
    }
    for (let up = parentOf(label); up && !label.matches(`${LABELS}, td`) && isLabel(textIn(up)); up = parentOf(up))
      label = up;
    const end = map.text.indexOf(shownText(label).slice(-3), Math.max(hit.from, hit.to - 3));
    const shown = valueBeside(label, map, { ...hit, to: key.endsWith('*') && end >= 0 ? end + 3 : hit.to });
    const marked = label.matches(LABELS) || /[:：]$/.test(text);
    const unmarkedStrength = map.elementAround(hit).closest(NAVIGATION) ? 0 : 1;
    const strength = marked ? 2 : unmarkedStrength;
    if (shown !== undefined)
      for (const each of [shown, ...alternativeValues(label, shown)]) found.push({ shown: each, strength });
  }
  for (const field of queryAllRoots(':is(input, select, textarea, output)[aria-label]'))
    if (isLabel(field.ariaLabel ?? '') && isReadable(field)) found.push({ shown: wholeValue(field), strength: 2 });
  const strongest = Math.max(...found.map(({ strength }) => strength));
  return found.filter(({ strength }) => strength === strongest).map(({ shown }) => shown);
}
