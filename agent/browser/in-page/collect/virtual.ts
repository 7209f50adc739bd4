// Tells whether a list draws only the rows in view, and finds the box that scrolls it.
import { parentOf, selfAndAncestors } from './content.ts';
import type { RowList } from './row-list.ts';

/** A list that draws more rows than this is assumed not to be virtualised. */
const MAX_VIRTUAL_ROWS = 1000;
const PICTURES = ':is(iframe, img, svg, canvas), :has(iframe, img, svg, canvas)';

/** Finds the nearest ancestor that scrolls the row vertically, which may be the page itself. */
export function findScrollBox(row: Element): Element {
  for (let at = parentOf(row); at && at !== document.documentElement; at = parentOf(at)) {
    const { overflowY } = getComputedStyle(at);
    const { scrollHeight, clientHeight } = at;
    const scrolls = (overflowY === 'auto' || overflowY === 'scroll') && scrollHeight > clientHeight + 1;
    // A widget that draws its own scroll bar sets `overflow: hidden`, but still scrolls.
    const scripted = overflowY === 'hidden' && scrollHeight > clientHeight * 1.2 && clientHeight < innerHeight;
    if ((scrolls && (at !== document.body || clientHeight <= innerHeight)) || (scripted && clientHeight > 100))
      return at;
  }
  return document.scrollingElement ?? document.documentElement;
}

/** Detects a virtualised list by the room that it keeps for undrawn rows: a tall wrapper, or an empty spacer. */
export function isVirtual({ rows, skipped, declaredRows = 0 }: RowList): boolean {
  const [first] = rows;
  if (!first || rows.length < 2 || rows.length > MAX_VIRTUAL_ROWS) return false;
  const scroller = findScrollBox(first.element);
  if (declaredRows > rows.length && scroller !== document.scrollingElement) return true;
  const around = selfAndAncestors(first.element).slice(1, 6);
  const holders = around.slice(0, around.indexOf(scroller) + 1 || undefined);
  const isPage = scroller === document.scrollingElement;
  // If the whole page scrolls, only the rows' siblings count as spacers. An empty box further out may be for an advert.
  const spacers = holders
    .slice(0, isPage ? 1 : undefined)
    .flatMap((each) => [...each.children].filter((child) => !child.textContent.trim() && !child.matches(PICTURES)));
  const sized = [...holders, ...spacers]
    .flatMap((each) => (each.localName === 'tr' ? [each, ...each.children] : each))
    .filter((each) => /(height|padding[a-z-]*|basis): *[^;]*\d{3}/.test(each.getAttribute('style') ?? ''));
  if (sized.length === 0) return false;

  const drawn = [...rows, ...skipped].map(({ element }) => element);
  const boxes = drawn.map((each) => each.getBoundingClientRect()).filter(({ height }) => height > 0);
  const top = boxes.reduce((least, box) => Math.min(least, box.top), Infinity);
  const bottom = boxes.reduce((most, box) => Math.max(most, box.bottom), -Infinity);
  const screen = Math.min(scroller.clientHeight, innerHeight);
  const slack = isPage ? screen / 2 : ((bottom - top) / rows.length) * 0.9;
  const text = drawn.reduce((sum, each) => sum + each.textContent.length, 0);
  return (
    bottom - top > screen * 0.6 &&
    sized.some((each) => {
      const box = each.getBoundingClientRect();
      const isSpacer = !each.textContent.trim();
      const keepsRoom = box.bottom - bottom > slack || top - box.top > slack * 3;
      return keepsRoom && (isSpacer || box.height > screen) && each.textContent.length < text * 1.2;
    })
  );
}
