// In the page: how far it is scrolled, and scrolling it.
import { parentOf } from './look.ts';

export type Direction = 'down' | 'up' | 'top' | 'bottom';

function scrolls(element: Element): boolean {
  return element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

function scrollerAround(start: Element | null): Element | undefined {
  for (let each = start; each && each !== document.documentElement; each = parentOf(each))
    if (scrolls(each) && (each !== document.body || !rootScrolls())) return each;
  return undefined;
}

const root = (): Element => document.scrollingElement ?? document.documentElement;
const rootScrolls = (): boolean => root().scrollHeight > innerHeight + 1;

/** Many applications keep the window still and scroll a pane. */
function panes(): Element[] {
  const points = [0.5, 0.25, 0.1, 0.75].flatMap((y) =>
    [0.5, 0.15, 0.85].map((x) => [x * innerWidth, y * innerHeight] as const),
  );
  const found = new Set(points.flatMap(([x, y]) => scrollerAround(document.elementFromPoint(x, y)) ?? []));
  return [...found].sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight);
}

function words(box: Element): string {
  const range = box.scrollHeight - (box === root() ? innerHeight : box.clientHeight);
  if (range <= 1) return 'all in view';
  const top = Math.abs(box.scrollTop);
  return top < 1 ? 'at the top' : top >= range - 1 ? 'at the bottom' : `${Math.round((top / range) * 100)}% down`;
}

export function scrollPosition(): string {
  if (!(document.documentElement as Element | null)) return 'all in view';
  return words(rootScrolls() ? root() : (panes()[0] ?? root()));
}

export function scroll(to: Direction, near?: Element): { moved: boolean; position: string } {
  const boxes = near ? [scrollerAround(near) ?? root()] : [root(), ...panes()];
  for (const box of boxes) {
    const before = box.scrollTop;
    const screen = Math.min(box.clientHeight, innerHeight) * 0.9;
    const by = { down: screen, up: -screen, top: -box.scrollHeight, bottom: box.scrollHeight }[to];
    box.scrollBy({ top: by, behavior: 'instant' });
    if (box.scrollTop !== before) return { moved: true, position: words(box) };
  }
  return { moved: false, position: near ? words(boxes[0]!) : scrollPosition() };
}
