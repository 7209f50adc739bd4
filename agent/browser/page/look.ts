// In the page: what an element's own box and its ancestors' boxes do to anything drawn inside it.
import { forgetKinds, Kind, kindOf } from './kinds.ts';
import { followsBody } from './wide-header.ts';

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Look {
  element: Element;
  tag: string;
  parent?: Look;
  kind: Kind;
  style: CSSStyleDeclaration;
  display: string;
  position: string;
  /** Not laid out at all. */
  gone: boolean;
  opacity: number;
  /** Where its content can be seen, or scrolled into sight. */
  area: Area;
  /** The same for an absolutely positioned descendant, which escapes the boxes in between. */
  outerArea: Area;
  /** The top edge of the scrolled box that moves it, if any does. */
  scrolledAt?: number;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
/** Scripted scrollers hide their overflow too, so a box this tall is taken to scroll. */
const SCROLLER_HEIGHT = 150;
const FAR = 3000;

let looks: Map<Element, Look> | undefined;

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  if (!parent || parent.nodeType === 1) return parent as Element | null;
  return (parent as ShadowRoot).host ?? null;
}

export function overlaps(a: Area, b: Area): boolean {
  return (
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1.5
  );
}

function documentArea(): Area {
  const root = document.documentElement;
  const styles = [root, document.body ?? root].map((element) => getComputedStyle(element));
  const shut = styles.some(({ overflowX }) => overflowX === 'hidden' || overflowX === 'clip');
  const spare = shut ? 0 : Math.max(0, root.scrollWidth - innerWidth);
  const left = -scrollX - (styles.some(({ direction }) => direction === 'rtl') ? spare : 0);
  return { left, top: -scrollY, right: left + innerWidth + spare, bottom: Infinity };
}

function inside(look: Look): Area {
  const { element, style, area } = look;
  const box = element.getBoundingClientRect();
  if (element.scrollTop > 0) look.scrolledAt = Math.max(0, box.top);
  const span = (overflow: string, from: 'left' | 'top', to: 'right' | 'bottom', spare: number): [number, number] => {
    if (overflow === 'visible') return [area[from], area[to]];
    const seen: [number, number] = [Math.max(area[from], box[from]), Math.min(area[to], box[to])];
    const scrolls =
      overflow === 'auto' ||
      overflow === 'scroll' ||
      (from === 'top' ? box.height >= SCROLLER_HEIGHT : followsBody(element));
    return scrolls && seen[1] - seen[0] > 1.5 ? [box[from] - spare, box[to] + spare] : seen;
  };
  const [left, right] = span(style.overflowX, 'left', 'right', element.scrollWidth - element.clientWidth);
  const [top, bottom] = span(style.overflowY, 'top', 'bottom', element.scrollHeight - element.clientHeight);
  return { left, top, right, bottom };
}

function clipsAll(path: string): boolean {
  return /^(inset\((5\d|[6-9]\d|100)%\)|inset\(.*100%|circle\(0(px|%)?[ )]|polygon\((0(px|%)?[, ]*)+\))/.test(path);
}

function place(look: Look, parent: Look): void {
  const { element, style, position } = look;
  if (position === 'sticky' || position === 'fixed') look.scrolledAt = undefined;
  if (position !== 'absolute' && position !== 'fixed') return;
  const toViewport = position === 'fixed' && !(element as HTMLElement).offsetParent;
  look.area = toViewport ? { left: 0, top: 0, right: innerWidth, bottom: innerHeight } : parent.outerArea;
  if (position === 'fixed' && !toViewport) look.area = parent.area;
  const [top = 0, right = 9, bottom = 9, left = 0] = style.getPropertyValue('clip').match(/-?[\d.]+/g) ?? [];
  if (+right - +left <= 1 || +bottom - +top <= 1) look.area = NOWHERE;
  // Parked far to the right, it widens the page without anyone scrolling there.
  const parked = element.getBoundingClientRect().left - parent.element.getBoundingClientRect().right > FAR;
  if (parked && look.area.bottom === Infinity) look.area = NOWHERE;
}

function boxOf({ element, style, display }: Look): NonNullable<Kind['box']> {
  // Rows and cells are most of a large page, and each style read costs a microsecond.
  const plain = display === 'table-row' || (display === 'table-cell' && !element.hasAttribute('style'));
  const styled = !plain && element.hasAttributes();
  return {
    position: plain ? 'static' : style.position,
    // The shorthand takes longer to read than both of these.
    cuts: !plain && display !== 'inline' && (style.overflowX !== 'visible' || style.overflowY !== 'visible'),
    hidden: styled && (clipsAll(style.clipPath) || element.getAttribute('hidden') === 'until-found'),
    faded: styled && style.filter.includes('opacity(0)'),
  };
}

/** The body's overflow is the window's, unless the root has one of its own. */
function lendsOverflow({ element, parent }: Look): boolean {
  return element === document.body && parent?.style.overflow === 'visible';
}

/** For a walk that has the parent's look at hand. */
export function lookWithin(element: Element, parent: Look, tag = element.localName): Look {
  const kind = kindOf(element, tag, parent.kind);
  const { style, display } = kind;
  const { opacity, area, outerArea, scrolledAt } = parent;
  const gone = parent.gone || display === 'none';
  const position = 'static';
  const look: Look = {
    element,
    tag,
    parent,
    kind,
    style,
    display,
    position,
    gone,
    opacity,
    area,
    outerArea,
    scrolledAt,
  };
  if (gone || display === 'contents') return look;

  const own = (kind.opacity ??= +style.opacity);
  if (own !== 1 && !isFadingIn(element)) look.opacity *= own;
  const box = (kind.box ??= boxOf(look));
  look.position = box.position;
  if (box.position !== 'static') place(look, parent);
  if (box.cuts && !lendsOverflow(look)) look.area = inside(look);
  if (box.hidden) look.area = look.outerArea = NOWHERE;
  if (box.faded) look.opacity = 0;
  if (box.position !== 'static') look.outerArea = look.area;
  return look;
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    const last = (effect as KeyframeEffect).getKeyframes().at(-1);
    return playState === 'running' && Number(last?.opacity) > 0.1 && Number(effect?.getTiming().delay) < 5000;
  });
}

/** Kept until the calling script yields, after which the page may have changed. */
export function remember(look: Look): void {
  if (!looks) queueMicrotask(forgetLooks);
  (looks ??= new Map()).set(look.element, look);
}

export function lookOf(element: Element): Look {
  let look = looks?.get(element);
  if (look) return look;
  const parent = parentOf(element);
  if (parent) look = lookWithin(element, lookOf(parent));
  else {
    const kind = new Kind(element, true);
    const { style } = kind;
    const area = documentArea();
    const gone = !element.isConnected || style.display === 'none';
    const scrolledAt = scrollY > 0 ? 0 : undefined;
    look = {
      element,
      tag: element.localName,
      parent: undefined,
      kind,
      style,
      display: 'block',
      position: 'static',
      gone,
      opacity: 1,
      area,
      outerArea: area,
      scrolledAt,
    };
  }
  remember(look);
  return look;
}

export function forgetLooks(): void {
  looks = undefined;
  forgetKinds();
}
