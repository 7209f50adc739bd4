// Finds the value that stands beside a label.
import { lookOf } from '../../page/look.ts';
import { childrenOf, isInline } from '../../page/visible.ts';
import { textOf, type Shown } from '../messages.ts';
import { bounded, fold, labelKey, wholeMatcher, wildcard } from '../words.ts';
import { everywhere, fieldValue, parentOf, shownIn, textIn } from './content.ts';
import { isShown, shownText } from './sight.ts';
import type { Hit, TextMap } from './text-map.ts';

const LABELS = 'dt, th, label, [role=term], [role=rowheader]';
const NAVIGATION = 'nav, button, a[href], [role=tab], [role=menuitem], [role=navigation]';

export function shownAt(map: TextMap, hit: Hit): Shown {
  const text = map.slice(hit);
  const element = map.elementOf(hit);
  // The link or time of a whole paragraph says nothing about a few of its words.
  return shownText(element).length > text.length * 2 && !element.closest('a') ? text : shownIn([element], text);
}

const whole = (element: Element): Shown => shownIn([element], textIn(element));

/** Whether its words are set as a label: in a header cell, or in bold. */
function isTitle(element: Element): boolean {
  const text = textIn(element);
  const inner = [element, ...element.querySelectorAll('*')].findLast((each) => each.textContent.trim()) ?? element;
  return element.localName === 'th' || (/\p{L}/u.test(text) && Number(lookOf(inner).style.fontWeight) >= 600);
}

function isTitleRow(row: Element | undefined): boolean {
  if (!row || row.childElementCount < 2 || row.childElementCount > 30) return false;
  const cells = [...row.children];
  // A row of totals is bold too. Only a header cell may have a figure in its name.
  const names = (cell: Element): boolean =>
    !/\d/.test(textIn(cell)) || (cell.localName === 'th' && /\p{L}{4}|^\d{4}$/u.test(textIn(cell)));
  return cells.every((cell) => cell.localName === cells[0]?.localName && isTitle(cell) && names(cell));
}

/** In a row of labels, the value is in the row below. Null if there are many such rows, or none. */
function belowTitle(label: Element): Element | null | undefined {
  const row = label.parentElement;
  if (!row || !isTitleRow(row)) return undefined;
  const rows = [
    ...((row instanceof HTMLTableRowElement ? row.closest('table')?.rows : row.parentNode?.children) ?? []),
  ];
  const [values, further] = rows.slice(rows.indexOf(row) + 1);
  const fits = (each?: Element): boolean => each?.childElementCount === row.childElementCount && !isTitleRow(each);
  const below = fits(values) ? values?.children[[...row.children].indexOf(label)] : undefined;
  const [own, under, first, last] = [label, below, row.firstElementChild, row.lastElementChild].map((each) =>
    each?.getBoundingClientRect(),
  );
  const linesUp = own && under && Math.abs(own.left - under.left) < 8 && (first?.bottom ?? 0) > (last?.top ?? 0);
  if (label.localName === 'th') return linesUp && !fits(further) ? below : null;
  // "Status | Paid" may be bold throughout, but then the row below is a pair too.
  if (!linesUp || /[:：]$/.test(textIn(row.children[0] ?? row)) || [...(values?.children ?? [])].some(isTitle))
    return undefined;
  return fits(further) ? (row.childElementCount > 2 ? null : undefined) : below;
}

/** What else the label may mean, such as the other figures of its row, under other years or plans. */
function rivalsOf(label: Element, shown: Shown): Shown[] {
  // Two bold words above two plain ones may be two labels, or a label and its value.
  const next = label.nextElementSibling;
  if (
    next &&
    label.localName !== 'th' &&
    label.parentElement?.childElementCount === 2 &&
    !/\d/.test(textOf(shown)) &&
    belowTitle(label)
  )
    return [whole(next)];
  if (!(label instanceof HTMLTableCellElement)) return [];
  const cells = [...(label.parentElement as HTMLTableRowElement).cells].slice(label.cellIndex + 1);
  const [first, ...rest] = cells.filter((cell) => /[\p{L}\d]/u.test(textIn(cell)));
  const formOf = (cell: Element): string => textIn(cell).replace(/[-−(]?\d[\d.,]*\)?/g, '#');
  if (!first || !textOf(shown) || !formOf(first).includes('#')) return [];
  const end = rest.findIndex((cell) => formOf(cell) !== formOf(first));
  return rest
    .slice(0, end < 0 ? undefined : end)
    .filter((cell) => textIn(cell) !== textIn(first))
    .map(whole);
}

function besideCell(cell: HTMLTableCellElement): Shown | undefined {
  const cells = [...(cell.parentElement as HTMLTableRowElement).cells];
  const rest = cells.slice(cell.cellIndex + 1).filter((each) => textIn(each));
  const [first, second] = rest;
  if (!first) return cell.nextElementSibling ? '' : undefined;
  // The value is empty, and the next pair follows in the same row.
  if (
    first !== cell.nextElementSibling &&
    first.nextElementSibling &&
    (/[:：]$/.test(textIn(first)) || (isTitle(cell) && isTitle(first) && !/\d/.test(textIn(first))))
  )
    return '';
  const opened = second && /^[\p{Sc}(]+$/u.test(textIn(first));
  const closing = rest[opened ? 2 : 1];
  const parts = [...rest.slice(0, opened ? 2 : 1), ...(closing && /^[)%]+$/.test(textIn(closing)) ? [closing] : [])];
  return shownIn(parts, parts.map(textIn).join(''));
}

const sizeOf = (element: Element): number => parseFloat(lookOf(element).style.fontSize);

const alike = (a: Node, b: Element): boolean =>
  a instanceof Element && a.localName === b.localName && a.className === b.className;

/** The value is empty, and what follows is the next label, or the next pair. */
function isNextLabel(label: Element, next: Element): boolean {
  const skipped = label.nextElementSibling !== next && label.className !== '';
  const pair = label.childElementCount > 1 && label.childElementCount === next.childElementCount;
  return alike(next, label) && (skipped || pair);
}

/** The figure that a label stands under, though more follows it: further tiles, or small print such as a trend. */
function figureAbove(label: Element, next: Element, run: Node[]): Element | undefined {
  const above = run[run.indexOf(label) - 1];
  if (!(above instanceof Element)) return undefined;
  const alternates = run.length % 2 === 0 && run.every((each, at) => alike(each, at % 2 ? label : next));
  if (alternates && !alike(next, label)) return above;
  const leads = above === run[0] && /^\P{L}*\d\P{L}*$/u.test(textIn(above));
  return leads && sizeOf(above) > sizeOf(label) && sizeOf(next) < sizeOf(label) ? above : undefined;
}

/** A tile may show a trend beside its label, and the figure itself, much larger, after them. */
function figureAfter(trend: Element): Element | undefined {
  if (!/^[+\-−▲▼↑↓] ?[\d.,]+ ?%?$|^[\d.,]+ ?%$/.test(textIn(trend))) return undefined;
  const figure = trend.nextElementSibling ?? trend.parentElement?.nextElementSibling;
  if (!figure || !/^\P{L}*\d\P{L}*\p{L}{0,3}$/u.test(textIn(figure))) return undefined;
  return sizeOf(figure) > sizeOf(trend) * 1.3 ? figure : undefined;
}

function beside(label: Element, map: TextMap, hit: Hit): Shown | undefined {
  if (label instanceof HTMLLabelElement && label.control)
    return isShown(label.control) ? whole(label.control) : undefined;
  const below = belowTitle(label);
  if (below !== undefined) return below ? whole(below) : undefined;
  if (label instanceof HTMLTableCellElement) return besideCell(label);
  if (label.localName === 'dt') {
    const values: Element[] = [];
    for (let at = label.nextElementSibling; at?.localName === 'dd'; at = at.nextElementSibling) values.push(at);
    if (values.length > 0) return shownIn(values, values.map(textIn).filter(Boolean).join(', '));
  }
  const says = (node: Node): boolean =>
    !!(node instanceof Element ? textIn(node) : fold(shownText(node)).replace(/^[:：]$/, ''));
  const siblings = childrenOf(parentOf(label) ?? label);
  const index = siblings.indexOf(label);
  const next = siblings.slice(index + 1, index + 40).find(says);
  if (next instanceof Element) {
    if (isNextLabel(label, next)) return '';
    const figure = figureAfter(next) ?? (siblings.length <= 40 && figureAbove(label, next, siblings.filter(says)));
    if (figure) return whole(figure);
  }
  if (next instanceof Element && (!isInline(lookOf(next).display) || fieldValue(next) !== undefined))
    return whole(next);
  if (next) {
    // A value that runs on in the same line ends where the next label of the same kind starts.
    const twin = siblings
      .slice(index + 1)
      .find((each) => each.nodeName === label.nodeName && /[:：]$/.test(shownText(each)));
    const line = map.lineAfter(hit.to);
    const end = twin ? map.text.indexOf(shownText(twin), line.from) : -1;
    if (end >= line.from && end < line.to)
      line.to = line.from + map.text.slice(line.from, end).replace(/[\s|·•,;]+$/, '').length;
    return line.to > line.from ? shownAt(map, line) : '';
  }
  // A tile shows its figure above its label.
  const others = siblings.slice(Math.max(0, index - 10), index).filter(says);
  const [figure] = others;
  if (!figure || others.length > 1) return undefined;
  return figure instanceof Element ? whole(figure) : shownText(figure);
}

/** Every value with this label. If some are marked up as labels, or end in a colon, only those. */
export function labelled(wanted: string, map: TextMap): Shown[] {
  const key = labelKey(wanted);
  const isLabel = wholeMatcher(key);
  const found: { shown: Shown; strength: number }[] = [];
  for (const hit of map.find(bounded(wildcard(key.replace(/^\*|\*$/g, '')), key)).slice(0, 2000)) {
    let label = map.elementOf(hit);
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
    const shown = beside(label, map, { ...hit, to: key.endsWith('*') && end >= 0 ? end + 3 : hit.to });
    const marked = label.matches(LABELS) || /[:：]$/.test(text);
    const strength = marked ? 2 : map.elementOf(hit).closest(NAVIGATION) ? 0 : 1;
    if (shown !== undefined)
      for (const each of [shown, ...rivalsOf(label, shown)]) found.push({ shown: each, strength });
  }
  for (const field of everywhere(':is(input, select, textarea, output)[aria-label]'))
    if (isLabel(field.ariaLabel ?? '') && isShown(field)) found.push({ shown: whole(field), strength: 2 });
  const strongest = Math.max(...found.map(({ strength }) => strength));
  return found.filter(({ strength }) => strength === strongest).map(({ shown }) => shown);
}
