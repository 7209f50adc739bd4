// Works out an element's layout: how its own box and its ancestors' boxes clip, fade and scroll what is inside it.
import { findStyleGroup, forgetStyleGroups, StyleGroup } from './style-groups.ts';

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Layout {
  element: Element;
  tag: string;
  parent?: Layout;
  group: StyleGroup;
  style: CSSStyleDeclaration;
  display: string;
  position: string;
  /** True if the element or an ancestor has `display: none`. */
  gone: boolean;
  opacity: number;
  /** The area in which the element's content can be seen, now or after scrolling. */
  area: Area;
  /** The area for an absolutely positioned descendant, which only its positioned ancestors can clip. */
  outerArea: Area;
  /** If the element is inside a box that has been scrolled down, this is that box's top edge. */
  scrolledAt?: number;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
/** A box that a script scrolls also has `overflow: hidden`. So a box at least this tall is assumed to scroll. */
const SCROLLER_HEIGHT = 150;
const OFFSCREEN_DISTANCE = 3000;

let cache: Map<Element, Layout> | undefined;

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
  const isClipped = styles.some(({ overflowX }) => overflowX === 'hidden' || overflowX === 'clip');
  const overflowSize = isClipped ? 0 : Math.max(0, root.scrollWidth - innerWidth);
  const left = -scrollX - (styles.some(({ direction }) => direction === 'rtl') ? overflowSize : 0);
  return { left, top: -scrollY, right: left + innerWidth + overflowSize, bottom: Infinity };
}

const isWide = ({ scrollWidth, clientWidth }: Element): boolean => clientWidth > 100 && scrollWidth > clientWidth + 1;

/** True for the header of a wide table, when a script scrolls it sideways together with the body that follows it. */
function isScrolledHeader(header: Element): boolean {
  if (!isWide(header) || !header.querySelector('th, [role=columnheader]')) return false;
  const scrollsAlong = (body: Element): boolean =>
    Math.abs(body.scrollWidth - header.scrollWidth) < 40 &&
    isWide(body) &&
    /auto|scroll/.test(getComputedStyle(body).overflowX);
  return [header, header.parentElement]
    .flatMap((each) => each?.nextElementSibling ?? [])
    .flatMap((each) => [each, ...each.querySelectorAll(':scope > *, :scope > * > *')])
    .some(scrollsAlong);
}

/** The area that a box with clipped overflow leaves for its content. */
function contentArea(layout: Layout): Area {
  const { element, style, area } = layout;
  const box = element.getBoundingClientRect();
  if (element.scrollTop > 0) layout.scrolledAt = Math.max(0, box.top);
  const span = (
    overflow: string,
    from: 'left' | 'top',
    to: 'right' | 'bottom',
    overflowSize: number,
  ): [number, number] => {
    if (overflow === 'visible') return [area[from], area[to]];
    const seen: [number, number] = [Math.max(area[from], box[from]), Math.min(area[to], box[to])];
    const scrolls =
      overflow === 'auto' ||
      overflow === 'scroll' ||
      (from === 'top' ? box.height >= SCROLLER_HEIGHT : isScrolledHeader(element));
    return scrolls && seen[1] - seen[0] > 1.5 ? [box[from] - overflowSize, box[to] + overflowSize] : seen;
  };
  const [left, right] = span(style.overflowX, 'left', 'right', element.scrollWidth - element.clientWidth);
  const [top, bottom] = span(style.overflowY, 'top', 'bottom', element.scrollHeight - element.clientHeight);
  return { left, top, right, bottom };
}

function clipsAll(path: string): boolean {
  return /^(inset\((5\d|[6-9]\d|100)%\)|inset\(.*100%|circle\(0(px|%)?[ )]|polygon\((0(px|%)?[, ]*)+\))/.test(path);
}

/** Corrects the area of an element that is positioned outside the normal flow. */
function applyPosition(layout: Layout, parent: Layout): void {
  const { element, style, position } = layout;
  if (position === 'sticky' || position === 'fixed') layout.scrolledAt = undefined;
  if (position !== 'absolute' && position !== 'fixed') return;
  const toViewport = position === 'fixed' && !(element as HTMLElement).offsetParent;
  if (toViewport) layout.area = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  else layout.area = position === 'fixed' ? parent.area : parent.outerArea;
  const [top = 0, right = 9, bottom = 9, left = 0] = style.getPropertyValue('clip').match(/-?[\d.]+/g) ?? [];
  if (+right - +left <= 1 || +bottom - +top <= 1) layout.area = NOWHERE;
  // An element placed far to the right makes the page wider, but nobody scrolls there to see it.
  const isOffscreen =
    element.getBoundingClientRect().left - parent.element.getBoundingClientRect().right > OFFSCREEN_DISTANCE;
  if (isOffscreen && layout.area.bottom === Infinity) layout.area = NOWHERE;
}

function readBox({ element, style, display }: Layout): NonNullable<StyleGroup['box']> {
  // Most elements of a large page are rows and cells, so their styles are assumed instead of read.
  const plain = display === 'table-row' || (display === 'table-cell' && !element.hasAttribute('style'));
  const styled = !plain && element.hasAttributes();
  return {
    position: plain ? 'static' : style.position,
    // Reading overflowX and overflowY is faster than reading the shorthand `overflow`.
    clips: !plain && display !== 'inline' && (style.overflowX !== 'visible' || style.overflowY !== 'visible'),
    hidden: styled && (clipsAll(style.clipPath) || element.getAttribute('hidden') === 'until-found'),
    faded: styled && style.filter.includes('opacity(0)'),
  };
}

/** CSS applies the body's overflow to the window instead, unless the root element sets an overflow too. */
function overflowsToWindow({ element, parent }: Layout): boolean {
  return element === document.body && parent?.style.overflow === 'visible';
}

/** Works out an element's layout from its parent's. The result is not cached. */
export function layoutWithin(element: Element, parent: Layout, tag = element.localName): Layout {
  const group = findStyleGroup(element, tag, parent.group);
  const { style, display } = group;
  const { opacity, area, outerArea, scrolledAt } = parent;
  const gone = parent.gone || display === 'none';
  const layout: Layout = {
    element,
    tag,
    parent,
    group,
    style,
    display,
    position: 'static',
    gone,
    opacity,
    area,
    outerArea,
    scrolledAt,
  };
  if (gone || display === 'contents') return layout;

  const own = (group.opacity ??= +style.opacity);
  if (own !== 1 && !isFadingIn(element)) layout.opacity *= own;
  const box = (group.box ??= readBox(layout));
  layout.position = box.position;
  if (box.position !== 'static') applyPosition(layout, parent);
  if (box.clips && !overflowsToWindow(layout)) layout.area = contentArea(layout);
  if (box.hidden) layout.area = layout.outerArea = NOWHERE;
  if (box.faded) layout.opacity = 0;
  if (box.position !== 'static') layout.outerArea = layout.area;
  return layout;
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    const last = (effect as KeyframeEffect).getKeyframes().at(-1);
    return playState === 'running' && Number(last?.opacity) > 0.1 && Number(effect?.getTiming().delay) < 5000;
  });
}

/** Caches a layout until the calling script yields. After that, the page may have changed. */
export function cacheLayout(layout: Layout): void {
  if (!cache) queueMicrotask(forgetLayouts);
  (cache ??= new Map()).set(layout.element, layout);
}

function rootLayout(element: Element): Layout {
  const group = new StyleGroup(element, true);
  const { style } = group;
  const area = documentArea();
  return {
    element,
    tag: element.localName,
    parent: undefined,
    group,
    style,
    display: 'block',
    position: 'static',
    gone: !element.isConnected || style.display === 'none',
    opacity: 1,
    area,
    outerArea: area,
    scrolledAt: scrollY > 0 ? 0 : undefined,
  };
}

export function getLayout(element: Element): Layout {
  const cached = cache?.get(element);
  if (cached) return cached;
  const parent = parentOf(element);
  const layout = parent ? layoutWithin(element, getLayout(parent)) : rootLayout(element);
  cacheLayout(layout);
  return layout;
}

export function forgetLayouts(): void {
  cache = undefined;
  forgetStyleGroups();
}
