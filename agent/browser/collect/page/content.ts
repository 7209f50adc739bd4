// What an element says as a value: its text without footnote marks, what is typed in it, its link and its time.
import { childrenOf } from '../../page/visible.ts';
import { iconLabel } from './icons.ts';
import { isShown, shownText } from './sight.ts';
import type { Shown } from '../messages.ts';
import { fold } from '../words.ts';

const FOOTNOTE = /^(\[[^\]]{1,20}\]|\(\w{1,2}\)|[*†‡§]+)+$/;
const RAISED_TO_A_POWER = /(\b([ckm]?m|ft|mi|in|yd|s)|(^|[ ×x])10)$/;
const FIELDS = 'input, select, textarea';
const FIELD_TAGS = new Set(FIELDS.split(', '));
const RAISED = 'sup, [role=doc-noteref]';
const STRUCK = 'del, s, strike, [class*=line-through], [style*=line-through]';

export function parentOf(node: Node): Element | undefined {
  const parent = node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : undefined;
}

export function closest(node: Node, selector: string): Element | undefined {
  for (let at = node instanceof Element ? node : parentOf(node); at; at = parentOf(at))
    if (at.matches(selector)) return at;
  return undefined;
}

/** The document and every open shadow root in it. */
export function roots(root: Document | ShadowRoot = document): (Document | ShadowRoot)[] {
  const found = [root];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const { shadowRoot } = walker.currentNode as Element;
    if (shadowRoot) for (const inner of roots(shadowRoot)) found.push(inner);
  }
  return found;
}

export function everywhere(selector: string, within = roots()): Element[] {
  return within.flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** What a form field shows. A password shows nothing. */
export function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (element.type === 'checkbox' || element.type === 'radio') return String(element.checked);
  return ['password', 'hidden', 'file', 'image'].includes(element.type) ? '' : element.value;
}

/** Documents made by word processors raise a mark with a style, and not with `sup`. */
function withoutStyledMark(element: Element, text: string): string {
  if (!element.firstElementChild || !/[)\]*†‡§]$/.test(text)) return text;
  const last = [...element.querySelectorAll('*')].findLast((each) => each.textContent.trim());
  const mark = last ? fold(shownText(last)) : '';
  if (!last || !FOOTNOTE.test(mark) || mark === text || !text.endsWith(mark)) return text;
  const { verticalAlign, position, top } = getComputedStyle(last);
  const raised = verticalAlign === 'super' || (position === 'relative' && parseFloat(top) < 0);
  return raised ? fold(text.slice(0, -mark.length)) : text;
}

function withoutFootnotes(element: Element, whole: string): string {
  let text = whole;
  for (const raised of [...element.querySelectorAll(RAISED)].reverse()) {
    const mark = fold(shownText(raised));
    const at = mark ? text.lastIndexOf(mark) : -1;
    if (at <= 0) continue;
    const before = text.slice(0, at);
    const after = text.slice(at + mark.length);
    const linked = raised.matches('[role=doc-noteref], a[href^="#"] *, :has(a[href^="#"])');
    if (FOOTNOTE.test(mark) || (linked && (!after || after.startsWith(' ')))) text = before + after;
    // A longer figure may as well be cents or a power, so only a single one is taken for a mark.
    else if (!after && /^(\d|[a-z])(,\d)*$/.test(mark) && !RAISED_TO_A_POWER.test(before)) text = before;
    // Run together, 10 and a raised 3 would read as 103.
    else if (/\d$/.test(before) && /^\d/.test(mark)) text = `${before}^${mark}${after}`;
  }
  return fold(text);
}

/** An old price beside the one that holds would run into it. */
function withoutOldFigures(element: Element, whole: string): string {
  let text = whole;
  for (const struck of element.querySelectorAll(STRUCK)) {
    const old = fold(shownText(struck));
    const at = element.textContent.trim().endsWith(struck.textContent.trim())
      ? text.lastIndexOf(old)
      : text.indexOf(old);
    if (at >= 0 && /^\P{L}*\d\P{L}*$|^\p{L}{1,3} ?[\d.,]+$|^[\d., ]+\p{L}{1,3}$/u.test(old))
      text = `${text.slice(0, at)} ${text.slice(at + old.length)}`;
  }
  return /\d/.test(text) ? fold(text) : whole;
}

function textAndFields(node: Node): string {
  if (!(node instanceof Element)) return shownText(node);
  if (node.matches(FIELDS))
    return isShown(node) && !node.matches('[type=checkbox], [type=radio]') ? ` ${fieldValue(node)} ` : '';
  return node.querySelector(FIELDS) ? childrenOf(node).map(textAndFields).join(' ') : shownText(node);
}

/** What a cell with no text shows instead: a tick box, or a picture with a name. */
function wordless(element: Element): string {
  const selector = 'input[type=checkbox], input[type=radio], [aria-checked], img[alt], [role=img][aria-label]';
  const sign = element.matches(selector) ? element : element.querySelector(selector);
  if (!sign || !isShown(sign)) return iconLabel(element);
  // A scale, such as stars, reads as the step that is chosen.
  const steps = [...element.querySelectorAll('input[type=radio], [role=radio]')];
  if (steps.length > 1)
    return String(steps.findLastIndex((step) => step.matches(':checked, [aria-checked=true]')) + 1 || '');
  return fold(
    fieldValue(sign) ?? sign.getAttribute('aria-checked') ?? sign.getAttribute('alt') ?? sign.ariaLabel ?? '',
  );
}

export function textIn(element: Element): string {
  const plain =
    !FIELD_TAGS.has(element.localName) &&
    !(element.firstElementChild && element.querySelector(`${FIELDS}, ${RAISED}, ${STRUCK}`));
  if (plain) return withoutStyledMark(element, fold(shownText(element))) || wordless(element);
  return (
    withoutStyledMark(element, withoutOldFigures(element, withoutFootnotes(element, fold(textAndFields(element))))) ||
    wordless(element)
  );
}

export function ownText(element: Element): string {
  const parts = childrenOf(element).map((child) => (child instanceof Text ? shownText(child) : ''));
  return fold(parts.join(' '));
}

export function absolute(address: string): string {
  return URL.parse(address.trim(), document.baseURI)?.href ?? address;
}

function linkIn(element: Element): string {
  const inner = element.shadowRoot ?? element;
  const links = inner.firstElementChild ? [...inner.querySelectorAll('a[href]:not(sup *)')].filter(isShown) : [];
  // A flag or an avatar often comes first, and links elsewhere.
  const link = links.find((each) => each.textContent.trim()) ?? links[0] ?? element.closest('a[href]');
  return link ? absolute(link.getAttribute('href') ?? '') : '';
}

export function shownIn(elements: Element[], text: string): Shown {
  let link = '';
  let time = '';
  for (const element of elements) {
    // Most of a large table is bare cells, and asking each for a link would take as long as reading it.
    if (element.localName === 'td' && !element.firstElementChild) continue;
    link ||= linkIn(element);
    const timed = element.hasAttribute('datetime')
      ? element
      : element.firstElementChild && element.querySelector('[datetime]');
    if (timed && isShown(timed)) time ||= timed.getAttribute('datetime') ?? '';
  }
  return link || time ? [text, link, time] : text;
}
