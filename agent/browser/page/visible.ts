// In the page: what a person can see, given time to scroll.
import { affixesOf } from './affixes.ts';
import { blendsIn } from './contrast.ts';
import { lookOf, overlaps, parentOf, type Look } from './look.ts';

/** `absent` is not drawn at all, like a closed menu. The other two are drawn so that nobody sees them. */
type Sight = 'shown' | 'absent' | 'clipped' | 'disguised';

export const LEAST_OPACITY = 0.06;
/** A line of 4px text is this tall. */
const TINY_HEIGHT = 5;
const WORD_SPACE = 4;
const OPPOSITE = { Left: 'Right', Right: 'Left' } as const;
export const WITHOUT_TEXT = new Set(
  'script style noscript template head title desc defs datalist select textarea iframe video audio canvas'.split(' '),
);

let range: Range | undefined;
let lastBox: DOMRect | undefined;

/** The children as drawn: a shadow root's for its host, and what is slotted for a slot. */
export function childrenOf(node: Node): Node[] {
  const { shadowRoot, localName } = node as Element;
  if (localName === 'slot') {
    const slotted = (node as HTMLSlotElement).assignedNodes();
    if (slotted.length > 0) return slotted;
  }
  const shut = localName === 'details' && !(node as HTMLDetailsElement).open;
  const children: Node[] = [];
  for (let child = (shadowRoot ?? node).firstChild; child; child = child.nextSibling)
    if (!shut || child.nodeName === 'SUMMARY') children.push(child);
  return children;
}

export function isDrawn({ gone, element, kind, display, style }: Look): boolean {
  return (kind.drawn ??=
    !gone && style.visibility === 'visible' && (display === 'contents' || element.checkVisibility()));
}

function boxOf(text: Text, { element, display }: Look): DOMRect {
  // Measuring an element is cheaper than measuring a range, and here it is the same box.
  if (display === 'inline' && !text.previousSibling && !text.nextSibling && text.parentNode === element)
    return element.getBoundingClientRect();
  range ??= document.createRange();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** `look` is that of the text's parent. */
export function sightOf(text: Text, look: Look): Sight {
  if (!isDrawn(look)) return 'absent';
  const box = (lastBox = boxOf(text, look));
  if (look.opacity < LEAST_OPACITY) return 'disguised';
  // Zero-width marks and soft hyphens have height alone.
  if (box.width === 0 && box.height > TINY_HEIGHT) return 'absent';
  if (box.height <= TINY_HEIGHT) return 'disguised';
  if (!overlaps(box, look.area)) return 'clipped';
  return blendsIn(look, box) ? 'disguised' : 'shown';
}

/** Where the text last given to `sightOf` is, without measuring again. */
export function lastTop(): number {
  return lastBox?.top ?? 0;
}

export function isSeen(look: Look): boolean {
  if (!isDrawn(look) || look.opacity < LEAST_OPACITY) return false;
  if (overlaps(look.element.getBoundingClientRect(), look.area)) return true;
  // A box with no size of its own still shows what floats or overflows out of it.
  return childrenOf(look.element).some((child) =>
    child.nodeType === 3
      ? (child as Text).data.trim() !== '' && sightOf(child as Text, look) === 'shown'
      : child.nodeType === 1 && isShown(child as Element),
  );
}

export function isShown(element: Element): boolean {
  return isSeen(lookOf(element));
}

function isLegible(text: Text): boolean {
  const parent = parentOf(text);
  return !!parent && sightOf(text, lookOf(parent)) === 'shown';
}

/** What a person reads before and after an element's figure, though it is in no text. */
export function drawnAround(look: Look): [before: string, after: string] | undefined {
  const affixes = affixesOf(look, isLegible);
  return affixes && isSeen(look) ? affixes : undefined;
}

export function isInline(display: string): boolean {
  return display === 'inline' || display === 'contents' || display.startsWith('ruby');
}

/** Whether the text at this edge of a node is a letter or a digit. */
function meetsWord(node: Node | null, edge: 'firstChild' | 'lastChild'): boolean {
  while (node?.nodeType === 1) node = node[edge];
  return node?.nodeType === 3 && /[\p{L}\p{N}]/u.test((node as Text).data.at(edge === 'firstChild' ? 0 : -1) ?? '');
}

/** A badge or a count that only a margin parts from the word beside it. */
function isSpaced({ element, style, display, tag }: Look): boolean {
  const before = meetsWord(element.previousSibling, 'lastChild');
  const after = meetsWord(element.nextSibling, 'firstChild');
  if (!(before || after) || tag === 'sup' || tag === 'sub') return false;
  // Padding in the line, as around a highlight, may lie within a word.
  const room = (side: 'Left' | 'Right'): number =>
    parseFloat(style[`margin${side}`]) + (display === 'inline' ? 0 : parseFloat(style[`padding${side}`]));
  const sides = [...(before ? (['Left'] as const) : []), ...(after ? (['Right'] as const) : [])];
  return sides.some((side) => room(style.direction === 'rtl' ? OPPOSITE[side] : side) >= WORD_SPACE);
}

/** What parts an element's words from those around it. What is lifted out and transparent parts nothing. */
export function gapAround(look: Look): '' | ' ' | '\n' {
  const { display, position, opacity } = look;
  if (position === 'absolute' && opacity < LEAST_OPACITY) return '';
  if (!isInline(display) && !display.startsWith('inline')) return '\n';
  return isSpaced(look) && !drawnAround(look) ? ' ' : '';
}

/* oxlint-disable no-control-regex -- control characters mark up the page's text, so none may come from it */
const ODD_SPACE = /[\0-\x1f\x7f\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

export function fold(text: string): string {
  return ODD_SPACE.test(text) || text.includes('  ') ? text.replace(/[\s\0-\x1f\x7f]+/g, ' ') : text;
}

/** The text under a node, on one line, with each piece whose sight `accepts`. */
export function textOf(
  node: Node,
  accepts: (sight: Sight) => boolean,
  other?: (element: Element) => string | undefined,
): string {
  const gather = (each: Node, look?: Look): string => {
    if (each.nodeType === 3) {
      const { data } = each as Text;
      return data.trim() === '' || (look && accepts(sightOf(each as Text, look))) ? data : '';
    }
    if (each.nodeType !== 1 && each.nodeType !== 9 && each.nodeType !== 11) return '';
    const element = each.nodeType === 1 ? (each as Element) : undefined;
    const own = element ? lookOf(element) : look;
    if (own?.gone) return '';
    if (element?.localName === 'br') return ' ';
    const instead = element && each !== node ? other?.(element) : undefined;
    if (instead !== undefined) return instead && ` ${instead} `;
    if (element && WITHOUT_TEXT.has(element.localName)) return '';
    let text = '';
    for (const child of childrenOf(each)) text += gather(child, own);
    const around = element && own && drawnAround(own);
    if (around && accepts('shown')) text = around[0] + text.trim() + around[1];
    return own && gapAround(own) ? ` ${text} ` : text;
  };
  const parent = node.nodeType === 1 ? null : ((node as ShadowRoot).host ?? parentOf(node));
  const holder = node.nodeType === 11 || node.nodeType === 3 ? parent : null;
  return fold(gather(node, holder ? lookOf(holder) : undefined)).trim();
}

/** What a person can read under this node, on one line. */
export function shownText(node: Node): string {
  return textOf(node, (sight) => sight === 'shown');
}
