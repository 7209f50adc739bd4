// Reads what an element shows as a value: its visible text without footnote marks, its input, its link and its time.
import { collapseSpaces } from '../../../extract/match.ts';
import type { ShownValue } from '../../../extract/messages.ts';
import { getLayout } from '../layout.ts';
import { childrenOf, isDrawn, isShown, MIN_OPACITY, textOf } from '../visible.ts';
import { cellDetails, valueWithoutText } from './pictured.ts';

const FOOTNOTE = /^(\[[^\]]{1,20}\]|\(\w{1,2}\)|[*†‡§]+)+$/;
const FIELDS = 'input, select, textarea';
const FIELD_TAGS = new Set(FIELDS.split(', '));
const RAISED = 'sup, [role=doc-noteref]';
const STRUCK = 'del, s, strike, [class*=line-through], [style*=line-through]';

let includesHiddenText = false;

/** Collect reads the same text that the model is shown. That includes hidden text only if the task allows it. */
export function allowHiddenText(isAllowed: boolean): void {
  includesHiddenText = isAllowed;
}

export function shownText(node: Node): string {
  return textOf(node, (sight) => sight === 'shown' || (includesHiddenText && sight !== 'absent'));
}

export function isReadable(element: Element): boolean {
  return includesHiddenText ? isDrawn(getLayout(element)) : isShown(element);
}

/** Tells whether an element has text and takes up room, but is transparent or has `visibility: hidden`. */
export function isFaded(element: Element): boolean {
  if (!element.textContent.trim() || element.getBoundingClientRect().height < 2) return false;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.textContent?.trim());
  const { opacity, style } = getLayout(walker.currentNode.parentElement ?? element);
  return opacity < MIN_OPACITY || style.visibility === 'hidden';
}

export function parentOf(node: Node): Element | undefined {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : undefined;
}

/** Lists the element itself and then its ancestors, crossing shadow roots. */
export function selfAndAncestors(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) chain.push(at);
  return chain;
}

/** Lists the document and every open shadow root in it. */
export function documentRoots(root: Document | ShadowRoot = document): (Document | ShadowRoot)[] {
  const found = [root];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = walker.currentNode as Element;
    if (shadowRoot) for (const inner of documentRoots(shadowRoot)) found.push(inner);
  }
  return found;
}

export function queryAllRoots(selector: string, within: ParentNode[] = documentRoots()): Element[] {
  return within.flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** Returns what a form field shows, or undefined for any other element. A password reads as empty. */
export function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (element.type === 'checkbox' || element.type === 'radio') return String(element.checked);
  return ['password', 'hidden', 'file', 'image'].includes(element.type) ? '' : element.value;
}

/** Removes a final footnote mark that is raised by CSS instead of `sup`, as word processors write it. */
function withoutStyledMark(element: Element, text: string): string {
  if (!element.firstElementChild || !/[)\]*†‡§]$/.test(text)) return text;
  const last = [...element.querySelectorAll('*')].findLast((each) => each.textContent.trim());
  const mark = last ? collapseSpaces(shownText(last)) : '';
  if (!last || !FOOTNOTE.test(mark) || mark === text || !text.endsWith(mark)) return text;
  const { verticalAlign, position, top } = getComputedStyle(last);
  const raised = verticalAlign === 'super' || (position === 'relative' && parseFloat(top) < 0);
  return raised ? collapseSpaces(text.slice(0, -mark.length)) : text;
}

/** A raised character is a footnote mark only where it cannot be a power or a further digit of a price. */
function isFootnoteMark(mark: string, before: string): boolean {
  if (!/^(\d|[a-z])(,\d)*$/.test(mark)) return false;
  if (/\p{Sc} ?[\d.,]+$/u.test(before)) return mark !== '9';
  if (/(\p{Lu}\p{L}{2,}|[%\p{Sc}\p{Lo}.])$/u.test(before)) return true;
  return /\p{L}{4}$/u.test(before) && !/^[23n]$/.test(mark);
}

/** Finds a descendant's text in its ancestor's, by counting how often the same text comes after it. */
function positionOf(inner: Element, mark: string, element: Element, text: string): number {
  const rest = document.createRange();
  rest.selectNodeContents(element);
  rest.setStartAfter(inner);
  let at = text.lastIndexOf(mark);
  for (let later = rest.toString().split(mark).length - 1; later > 0; later--) {
    const earlier = text.lastIndexOf(mark, at - 1);
    if (earlier > 0) at = earlier;
  }
  return at;
}

function withoutFootnotes(element: Element, whole: string): string {
  let text = whole;
  for (const raised of element.querySelectorAll(RAISED)) {
    const mark = collapseSpaces(shownText(raised));
    const at = mark ? positionOf(raised, mark, element, text) : -1;
    if (at <= 0) continue;
    const before = text.slice(0, at);
    const after = text.slice(at + mark.length);
    const linked = raised.matches('[role=doc-noteref], a[href^="#"] *, :has(a[href^="#"])');
    if (FOOTNOTE.test(mark) || (linked && (!after || after.startsWith(' ')))) text = before + after;
    else if (!after && isFootnoteMark(mark, before.trimEnd())) text = before;
    // A caret keeps 10 with a raised 3 from being read as 103.
    else if (/\d ?$/.test(before) && /^([-−+]?\d|[a-z]$)/.test(mark)) text = `${before}^${mark}${after}`;
  }
  return collapseSpaces(text);
}

/** Removes a struck-out old price, which would otherwise run into the current price beside it. */
function withoutStruckOutFigures(element: Element, whole: string): string {
  let text = whole;
  for (const struck of element.querySelectorAll(STRUCK)) {
    const old = collapseSpaces(shownText(struck));
    const at = element.textContent.trim().endsWith(struck.textContent.trim())
      ? text.lastIndexOf(old)
      : text.indexOf(old);
    if (at >= 0 && /^\P{L}*\d\P{L}*$|^\p{L}{1,3} ?[\d.,]+$|^[\d., ]+\p{L}{1,3}$/u.test(old))
      text = `${text.slice(0, at)} ${text.slice(at + old.length)}`;
  }
  return /\d/.test(text) ? collapseSpaces(text) : whole;
}

function textAndFields(node: Node): string {
  if (!(node instanceof Element)) return shownText(node);
  if (node.matches(FIELDS))
    return isReadable(node) && !node.matches('[type=checkbox], [type=radio]') ? ` ${fieldValue(node)} ` : '';
  return node.querySelector(FIELDS) ? childrenOf(node).map(textAndFields).join(' ') : shownText(node);
}

export function textIn(element: Element): string {
  const plain =
    !FIELD_TAGS.has(element.localName) &&
    !(element.firstElementChild && element.querySelector(`${FIELDS}, ${RAISED}, ${STRUCK}`));
  let text = collapseSpaces(plain ? shownText(element) : textAndFields(element));
  if (!plain) text = withoutStruckOutFigures(element, withoutFootnotes(element, text));
  return withoutStyledMark(element, text) || valueWithoutText(element, isReadable);
}

export function ownText(element: Element): string {
  const parts = childrenOf(element).map((child) => (child instanceof Text ? shownText(child) : ''));
  return collapseSpaces(parts.join(' '));
}

export function absoluteUrl(address: string): string {
  return URL.parse(address.trim(), document.baseURI)?.href ?? address;
}

function linkIn(element: Element): string {
  const inner = element.shadowRoot ?? element;
  const links = inner.firstElementChild ? [...inner.querySelectorAll('a[href]:not(sup *)')].filter(isReadable) : [];
  // A link with text is preferred, because a flag or an avatar often comes first and links elsewhere.
  const link = links.find((each) => each.textContent.trim()) ?? links[0] ?? element.closest('a[href]');
  return link ? absoluteUrl(link.getAttribute('href') ?? '') : '';
}

export function withLinkAndTime(elements: Element[], text: string): ShownValue {
  let link = '';
  let time = '';
  for (const element of elements) {
    // Most cells of a large table hold only text. Searching each for a link would double the reading time.
    if (element.localName === 'td' && !element.firstElementChild) continue;
    link ||= linkIn(element);
    const timed = element.hasAttribute('datetime')
      ? element
      : element.firstElementChild && element.querySelector('[datetime]');
    if (timed && isReadable(timed)) time ||= timed.getAttribute('datetime') ?? '';
  }
  const details = cellDetails(elements, text, isReadable);
  if (details) return [text, link, time, details];
  return link || time ? [text, link, time] : text;
}
