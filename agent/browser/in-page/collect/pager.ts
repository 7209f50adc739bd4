// Finds the pager that belongs to a list: a run of page numbers, a link to the next page, or a range such as "1–10 of 35".
import { quote } from '../../../extract/match.ts';
import type { ElementPath, Pager } from '../../../extract/messages.ts';
import {
  countsMorePages,
  countsMoreRows,
  isNextAddress,
  NEXT_PAGE_WORDS,
  PAGER_LABEL,
} from '../../../extract/paging.ts';
import { isDisabled } from '../controls.ts';
import { nameOf } from '../names.ts';
import { childrenOf, isShown } from '../visible.ts';
import { selfAndAncestors, shownText } from './content.ts';
import { findLoneControl } from './lone-control.ts';
import type { RowList } from './row-list.ts';
import { findTables } from './table/table.ts';

const CONTROL =
  'a, button, input[type=button], input[type=submit], input[type=image], [role=button], [role=link], li[tabindex], [onclick]';
const CURRENT = '[aria-current]:not([aria-current=false]), [aria-selected=true], [aria-pressed=true]';
/** A page number lies at most this many levels below the element that holds them all. */
const MAX_DEPTH = 4;

interface PageNumber {
  number: number;
  element: Element;
}

interface Run extends Pick<Pager, 'current' | 'isDoubtful'> {
  run: PageNumber[];
  holder: Element;
}

const isEnabled = (control: Element): boolean =>
  isShown(control) && !isDisabled(control) && !control.matches('[class*=disabled i], [class*=disabled i] > *');

/** Lists the controls, and the elements whose own text has a digit, that are not in the list's rows. */
function outsideRows(
  rows: Set<Node>,
  parent: Node = document,
  found = { controls: [] as Element[], figures: new Set<Element>() },
) {
  for (const child of childrenOf(parent)) {
    if (child instanceof Text && child.length < 80 && /\d/.test(child.data) && parent instanceof Element)
      found.figures.add(parent);
    if (!(child instanceof Element) || rows.has(child)) continue;
    if (child.matches(CONTROL)) found.controls.push(child);
    outsideRows(rows, child, found);
  }
  return found;
}

/** A pager belongs to the list or table that it is closest to in the tree, and in a tie to the last one before it. */
function ownership({ container, rows }: RowList): (pager: Element) => boolean {
  const own = rows[0]?.element ?? container;
  let others: Element[] | undefined;
  return (pager) => {
    others ??= findTables()
      .map(({ element }) => element)
      .filter((table) => ![own, pager].some((each) => table.contains(each)) && !container.contains(table));
    const around = selfAndAncestors(pager);
    const distance = (list: Element): number =>
      around.indexOf(selfAndAncestors(list).find((up) => around.includes(up)) ?? pager);
    const precedes = (a: Element, b: Element): boolean =>
      !!(a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING);
    const winsTie = (other: Element): boolean =>
      precedes(own, pager) ? precedes(own, other) && precedes(other, pager) : precedes(other, own);
    return !others.some(
      (other) => distance(other) < distance(own) || (distance(other) === distance(own) && winsTie(other)),
    );
  };
}

function lookOf({ element }: PageNumber): string {
  const styles = selfAndAncestors(element)
    .slice(0, 2)
    .map((each) => getComputedStyle(each));
  return styles.map((style) => [style.color, style.backgroundColor, style.borderColor, style.fontWeight].join()).join();
}

/** Finds the numbers that are marked as the current one or, failing that, cannot be clicked. */
function declaredCurrent(run: PageNumber[], holder: Element): PageNumber[] {
  const within = (element: Element, selector: string): Element | undefined => {
    const found = element.closest(selector);
    return found && found !== holder && holder.contains(found) ? found : undefined;
  };
  const marked = run.filter(({ element }) => within(element, CURRENT));
  if (marked.length > 0) return marked;
  return run.filter(({ element }) => {
    const control = within(element, CONTROL);
    return control ? isDisabled(control) : getComputedStyle(element).cursor !== 'pointer';
  });
}

/** Finds runs of rising page numbers. One of them must stand out, because a row of like buttons may be a rating. */
function findRuns(figures: Element[]): Run[] {
  const groups = new Map<Element, PageNumber[]>();
  for (const element of figures) {
    const text = element.textContent.length < 40 ? shownText(element).trim() : '';
    if (!/^[1-9]\d{0,5}$/.test(text) || element.closest('sup')) continue;
    for (const holder of selfAndAncestors(element).slice(1, MAX_DEPTH + 1)) {
      if (!groups.has(holder)) groups.set(holder, []);
      groups.get(holder)?.push({ number: Number(text), element });
    }
  }
  const runs = [...groups].flatMap(([holder, run]) => {
    const steps = run.slice(1).map(({ number }, at) => number - (run[at]?.number ?? 0));
    if (!steps.includes(1) || steps.some((step) => step < 1) || holder.textContent.length > 400) return [];
    const [current, another] = declaredCurrent(run, holder);
    if (another || (!current && new Set(run.map(lookOf)).size === 1)) return [];
    const first = run[0]?.number ?? 0;
    return first > 1900 ? [] : { run, holder, current: current?.number, isDoubtful: first > 1 && !current };
  });
  // The longest run comes first and, of the elements that hold it, the innermost.
  return runs.sort((a, b) => Number(a.isDoubtful) - Number(b.isDoubtful) || b.run.length - a.run.length);
}

function pathTo(element: Element): ElementPath {
  return selfAndAncestors(element)
    .reverse()
    .flatMap((each) => {
      const index = [...(each.parentNode?.children ?? [])].indexOf(each);
      return each.parentNode instanceof ShadowRoot ? [-1, index] : index;
    });
}

function leadsOn(control: Element): boolean {
  if (
    control instanceof HTMLAnchorElement &&
    isNextAddress(location.href, control.href, control.relList.contains('next'))
  )
    return true;
  // A lone button has no structure to go by, so only its words can tell.
  const words = control.ariaLabel ?? control.textContent;
  return PAGER_LABEL.test(words) && NEXT_PAGE_WORDS.test(words);
}

/** Tells whether the element says "Page 1 of 4" and has an enabled control just after it. */
function isPagePosition(element: Element): boolean {
  const bar = element.parentElement;
  if (!bar || !countsMorePages(element.textContent) || bar.textContent.length > 100) return false;
  const follows = (control: Element): boolean =>
    element.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING;
  return [...bar.querySelectorAll(CONTROL)].some((control) => follows(control) && isEnabled(control));
}

export function findPager(rowList: RowList): Pager | undefined {
  const { controls, figures } = outsideRows(new Set(rowList.rows.map(({ element }) => element)));
  const isOwn = ownership(rowList);
  const found = findRuns([...figures]).find(({ holder }) => isOwn(holder));
  const numbers = (found?.run ?? []).map(({ number, element }) => {
    const control = element.closest(CONTROL);
    return {
      number,
      name: nameOf(control && found?.holder.contains(control) ? control : element),
      path: pathTo(element),
    };
  });

  // A pager that shows its numbers in blocks has an arrow or an ellipsis after the last one.
  const last = found?.run.at(-1)?.element;
  const opensBlock = (control: Element): boolean =>
    !!last &&
    !found.isDoubtful &&
    found.holder.contains(control) &&
    last.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING &&
    /^[>›»→….\s]+$/.test(control.textContent);
  const next = controls.find((each) => (leadsOn(each) || opensBlock(each)) && isEnabled(each) && isOwn(each));
  const range = [...figures]
    .flatMap((each) => selfAndAncestors(each).slice(0, 2))
    .find(
      (each) =>
        each.childElementCount < 10 &&
        (countsMoreRows(each.textContent, rowList.rows.length) || isPagePosition(each)) &&
        isShown(each) &&
        isOwn(each),
    );
  const named = (control: Element): string => `the control ${quote(nameOf(control))}`;
  const onward = next ? named(next) : range && `the count ${quote(shownText(range))}`;
  if (onward || (found && !found.isDoubtful))
    return { numbers, current: found?.current, isDoubtful: found?.isDoubtful, onward };
  const lone = findLoneControl(rowList, controls, isEnabled);
  const sign = lone && isOwn(lone.control) && { [lone.isDeclared ? 'onward' : 'untried']: named(lone.control) };
  return found || sign ? { numbers, isDoubtful: found?.isDoubtful, ...sign } : undefined;
}
