// Decides which text and elements a person can see, counting whatever they could scroll to.
import { findAffixes } from './affixes.ts';
import { blendsIn } from './contrast.ts';
import { getLayout, overlaps, parentOf, type Layout } from './layout.ts';
import { shadowOf } from './sight/shadow.ts';

/**
 * `absent` text is not drawn at all, like that of a closed menu. `clipped` text is drawn outside the visible area.
 * `disguised` text is transparent, tiny, or the same colour as its background.
 */
type Visibility = 'shown' | 'absent' | 'clipped' | 'disguised';

export const MIN_OPACITY = 0.06;
/** A line of 4px text is this tall. */
const TINY_HEIGHT = 5;
const WORD_SPACE = 4;
const OPPOSITE = { Left: 'Right', Right: 'Left' } as const;
export const WITHOUT_TEXT = new Set(
  'script style noscript template head title desc defs datalist select textarea iframe video audio canvas rt'.split(
    ' ',
  ),
);

let range: Range | undefined;
let lastBox: DOMRect | undefined;

/** Returns the children that are drawn, following shadow roots and slots. A closed <details> draws only its summary. */
export function childrenOf(node: Node): Node[] {
  const { localName } = node as Element;
  if (localName === 'slot') {
    const slotted = (node as HTMLSlotElement).assignedNodes();
    if (slotted.length > 0) return slotted;
  }
  const isClosed = localName === 'details' && !(node as HTMLDetailsElement).open;
  const children: Node[] = [];
  for (let child = (shadowOf(node) ?? node).firstChild; child; child = child.nextSibling)
    if (!isClosed || child.nodeName === 'SUMMARY') children.push(child);
  return children;
}

export function isDrawn({ gone, element, group, display, style }: Layout): boolean {
  return (group.drawn ??=
    !gone && style.visibility === 'visible' && (display === 'contents' || element.checkVisibility()));
}

function measureText(text: Text, { element, display }: Layout): DOMRect {
  // Measuring an element is cheaper than measuring a range, and here it is the same box.
  if (display === 'inline' && !text.previousSibling && !text.nextSibling && text.parentNode === element)
    return element.getBoundingClientRect();
  range ??= document.createRange();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** `layout` is the layout of the text's parent element. */
export function textVisibility(text: Text, layout: Layout): Visibility {
  if (!isDrawn(layout)) return 'absent';
  const box = (lastBox = measureText(text, layout));
  if (layout.opacity < MIN_OPACITY) return 'disguised';
  // A zero-width character or a soft hyphen has a height but no width. It is not an attempt to hide text.
  if (box.width === 0 && box.height > TINY_HEIGHT) return 'absent';
  if (box.height <= TINY_HEIGHT) return 'disguised';
  if (!overlaps(box, layout.area)) return 'clipped';
  return blendsIn(layout, box) ? 'disguised' : 'shown';
}

/** The top edge of the text that `textVisibility` last measured. It saves measuring the same text twice. */
export function lastTop(): number {
  return lastBox?.top ?? 0;
}

export function isSeen(layout: Layout): boolean {
  if (!isDrawn(layout) || layout.opacity < MIN_OPACITY) return false;
  if (overlaps(layout.element.getBoundingClientRect(), layout.area)) return true;
  // A box with no size of its own still shows what floats or overflows out of it.
  return childrenOf(layout.element).some((child) =>
    child.nodeType === 3
      ? (child as Text).data.trim() !== '' && textVisibility(child as Text, layout) === 'shown'
      : child.nodeType === 1 && isShown(child as Element),
  );
}

export function isShown(element: Element): boolean {
  return isSeen(getLayout(element));
}

function isLegible(text: Text): boolean {
  const parent = parentOf(text);
  return !!parent && textVisibility(text, getLayout(parent)) === 'shown';
}

/** Returns the signs that styles draw before and after an element's number, such as a minus or a currency symbol. */
export function drawnAround(layout: Layout): [before: string, after: string] | undefined {
  const affixes = findAffixes(layout, isLegible);
  return affixes && isSeen(layout) ? affixes : undefined;
}

export function isInline(display: string): boolean {
  return display === 'inline' || display === 'contents' || display.startsWith('ruby');
}

/** Whether the text at this edge of a node is a letter or a digit. */
function hasWordAtEdge(node: Node | null, edge: 'firstChild' | 'lastChild'): boolean {
  while (node?.nodeType === 1) node = node[edge];
  return node?.nodeType === 3 && /[\p{L}\p{N}]/u.test((node as Text).data.at(edge === 'firstChild' ? 0 : -1) ?? '');
}

/** True if only a margin separates the element from the word beside it, as is common for a badge or a count. */
function isSeparatedByMargin({ element, style, display, tag }: Layout): boolean {
  const before = hasWordAtEdge(element.previousSibling, 'lastChild');
  const after = hasWordAtEdge(element.nextSibling, 'firstChild');
  if (!(before || after) || tag === 'sup' || tag === 'sub') return false;
  // An inline element's padding does not count, because a padded highlight may cover only part of a word.
  const room = (side: 'Left' | 'Right'): number =>
    parseFloat(style[`margin${side}`]) + (display === 'inline' ? 0 : parseFloat(style[`padding${side}`]));
  const sides = [...(before ? (['Left'] as const) : []), ...(after ? (['Right'] as const) : [])];
  return sides.some((side) => room(style.direction === 'rtl' ? OPPOSITE[side] : side) >= WORD_SPACE);
}

/** Returns the white space to put around an element's text. A transparent, absolutely placed element gets none. */
export function gapAround(layout: Layout): '' | ' ' | '\n' {
  const { display, position, opacity } = layout;
  if (position === 'absolute' && opacity < MIN_OPACITY) return '';
  if (!isInline(display) && !display.startsWith('inline')) return '\n';
  return isSeparatedByMargin(layout) && !drawnAround(layout) ? ' ' : '';
}

/* oxlint-disable no-control-regex -- our markup uses control characters, so the page's own are removed */
const ODD_SPACE = /[\0-\x1f\x7f\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

/** Turns each run of white space or control characters into one space. */
export function collapseSpace(text: string): string {
  return ODD_SPACE.test(text) || text.includes('  ') ? text.replace(/[\s\0-\x1f\x7f]+/g, ' ') : text;
}

/**
 * Returns an element's or a text node's text on one line, keeping the pieces whose visibility passes `accepts`.
 * `substitute` may return a text to use in place of a descendant, such as an image's alt text.
 */
export function textOf(
  node: Node,
  accepts: (visibility: Visibility) => boolean,
  substitute?: (element: Element) => string | undefined,
): string {
  const gather = (each: Node, layout?: Layout): string => {
    if (each.nodeType === 3) {
      const { data } = each as Text;
      return data.trim() === '' || (layout && accepts(textVisibility(each as Text, layout))) ? data : '';
    }
    if (each.nodeType !== 1) return '';
    const element = each as Element;
    const own = getLayout(element);
    if (own.gone) return '';
    if (element.localName === 'br') return ' ';
    const replacement = each !== node ? substitute?.(element) : undefined;
    if (replacement !== undefined) return replacement && ` ${replacement} `;
    if (WITHOUT_TEXT.has(element.localName)) return '';
    let text = '';
    for (const child of childrenOf(each)) text += gather(child, own);
    const around = drawnAround(own);
    if (around && accepts('shown')) text = around[0] + text.trim() + around[1];
    return gapAround(own) ? ` ${text} ` : text;
  };
  const parent = node.nodeType === 3 ? parentOf(node) : null;
  return collapseSpace(gather(node, parent ? getLayout(parent) : undefined)).trim();
}

/** Returns the text that a person can read under this node, on one line. */
export function shownText(node: Node): string {
  return textOf(node, (visibility) => visibility === 'shown');
}
