// Scrolls the page, and describes how far it is scrolled.
import { parentOf } from './layout.ts';

export type Direction = 'down' | 'up' | 'top' | 'bottom' | 'left' | 'right';

/** A box that hides no more pixels than this is only trimming its content. */
const MOST_TRIMMED = 20;

/** A list that a script scrolls hides its overflow. It counts only around an element that the agent has named. */
function isScrollable(element: Element, sideways: boolean, byScript: boolean): boolean {
  const beyond = sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  if (beyond <= 1) return false;
  const overflow = getComputedStyle(element)[sideways ? 'overflowX' : 'overflowY'];
  return /auto|scroll/.test(overflow) || (byScript && overflow === 'hidden' && beyond > MOST_TRIMMED);
}

export function scrollerAround(start: Element | null, sideways = false, byScript = false): Element | undefined {
  for (let each = start; each && each !== document.documentElement; each = parentOf(each))
    if (isScrollable(each, sideways, byScript) && (each !== document.body || !rootScrolls())) return each;
  return undefined;
}

const root = (): Element => document.scrollingElement ?? document.documentElement;
const rootScrolls = (): boolean => root().scrollHeight > innerHeight + 1;

/** Finds the scrollable panes in view, largest first. Many applications scroll a pane instead of the window. */
function panes(sideways = false): Element[] {
  const points = [0.5, 0.25, 0.1, 0.75].flatMap((y) =>
    [0.5, 0.15, 0.85].map((x) => [x * innerWidth, y * innerHeight] as const),
  );
  const found = new Set(points.flatMap(([x, y]) => scrollerAround(document.elementFromPoint(x, y), sideways) ?? []));
  return [...found].sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
}

function describePosition(box: Element): string {
  const range = box.scrollHeight - (box === root() ? innerHeight : box.clientHeight);
  if (range <= 1) return 'all in view';
  const top = Math.abs(box.scrollTop);
  if (top < 1) return 'at the top';
  return top >= range - 1 ? 'at the bottom' : `${Math.round((top / range) * 100)}% down`;
}

export function scrollPosition(): string {
  if (!(document.documentElement as Element | null)) return 'all in view';
  return describePosition(rootScrolls() ? root() : (panes()[0] ?? root()));
}

function describeSideways(box: Element): string {
  const range = box.scrollWidth - box.clientWidth;
  if (range <= 1) return 'all in view';
  // In a right-to-left box, scrollLeft runs from minus the range up to zero.
  const left = box.scrollLeft + (getComputedStyle(box).direction === 'rtl' ? range : 0);
  if (left < 1) return 'at the left edge';
  return left >= range - 1 ? 'at the right edge' : `${Math.round((left / range) * 100)}% across`;
}

function distance(box: Element, to: Direction): ScrollToOptions {
  const height = Math.min(box.clientHeight, innerHeight) * 0.9;
  const width = Math.min(box.clientWidth, innerWidth) * 0.9;
  return {
    down: { top: height },
    up: { top: -height },
    top: { top: -box.scrollHeight },
    bottom: { top: box.scrollHeight },
    left: { left: -width },
    right: { left: width },
  }[to];
}

function boxesToScroll(sideways: boolean, near?: Element): Element[] {
  if (!near) return [root(), ...panes(sideways)];
  const scripted = scrollerAround(parentOf(near), sideways, true);
  const pane = scrollerAround(near, sideways);
  return [pane ?? scripted ?? root()];
}

export function scroll(to: Direction, near?: Element): { moved: boolean; position: string } {
  const sideways = to === 'left' || to === 'right';
  const describe = sideways ? describeSideways : describePosition;
  const boxes = boxesToScroll(sideways, near);
  for (const box of boxes) {
    const { scrollTop, scrollLeft } = box;
    box.scrollBy({ ...distance(box, to), behavior: 'instant' });
    if (box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft) return { moved: true, position: describe(box) };
  }
  const positions = boxes.map(describe);
  return { moved: false, position: positions.find((each) => each !== 'all in view') ?? 'all in view' };
}
