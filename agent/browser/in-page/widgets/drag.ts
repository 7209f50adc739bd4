// Runs in the page. Finds where to let go of a dragged element, and tells what the drag did.
import { isWithin, type Aim } from '../input.ts';
import { overlaps, parentOf } from '../layout.ts';
import { resolveRef, type Ref } from '../registry.ts';
import { isShape } from '../sight/looks.ts';
import { shownText } from '../visible.ts';

/** `wrong` has the order of a list in which the item moved, but not to the place that was asked for. */
export type DragOutcome = 'landed' | 'unmoved' | 'elsewhere' | { wrong: string[] };

/** The page as it was before the drag. `source` is undefined if it is in another frame. */
interface Start {
  source?: Element;
  destination: Element;
  /** The nearest element that holds both ends, and the texts of its children. */
  common?: Element;
  children: Element[];
  order: string[];
  from: number;
  to: number;
  sourceParent?: Element | null;
  offset: string;
  destinationText: string;
  pageText: string;
  dropped: boolean;
}

let start: Start | undefined;

const orderOf = (list?: Element): string[] => [...(list?.children ?? [])].map(shownText);

function commonAncestor(a: Element, b: Element): Element | undefined {
  let up = parentOf(a);
  while (up && !isWithin(b, up)) up = parentOf(up);
  return up ?? undefined;
}

function offsetBetween(source: Element | undefined, destination: Element): string {
  const [a, b] = [source ?? destination, destination].map((each) => each.getBoundingClientRect());
  return `${Math.round(a!.x - b!.x)} ${Math.round(a!.y - b!.y)}`;
}

export function beginDrag(destination: HTMLElement, sourceRef: Ref): void {
  const source = resolveRef(sourceRef);
  const common = source && commonAncestor(source, destination);
  const placeOf = (element?: Element): number =>
    [...(common?.children ?? [])].findIndex((child) => isWithin(element ?? null, child));
  const begun: Start = {
    source,
    destination,
    common,
    children: [...(common?.children ?? [])],
    order: orderOf(common),
    from: placeOf(source),
    to: placeOf(destination),
    sourceParent: source && parentOf(source),
    offset: offsetBetween(source, destination),
    destinationText: shownText(destination),
    pageText: shownText(document.body),
    dropped: false,
  };
  addEventListener('drop', (event) => (begun.dropped = event.composedPath().includes(destination)), {
    capture: true,
    once: true,
  });
  start = begun;
}

/** In a list, the half of an item that is dropped on decides the side, so the point is a little past its middle. */
export function dropPoint(destination: HTMLElement): Aim {
  destination.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const box = destination.getBoundingClientRect();
  const from = start?.source?.getBoundingClientRect() ?? box;
  const isPeer =
    !isShape(destination) &&
    start?.source?.localName === destination.localName &&
    Math.abs(from.height - box.height) < box.height / 2;
  const past = (distance: number, size: number): number =>
    isPeer && Math.abs(distance) > size / 2 ? Math.sign(distance) * 0.2 : 0;
  const down = past(box.y - from.y, box.height);
  const across = down ? 0 : past(box.x - from.x, box.width);
  return { x: box.x + box.width * (0.5 + across), y: box.y + box.height * (0.5 + down), moved: false };
}

/**
 * Many lists open a gap where the item would land, and the side that it opens on depends on the mouse's direction.
 * If the gap is beside the wanted place, this returns the point to move on to.
 */
export function dropCorrection(): Aim | undefined {
  if (!start?.common || isShape(start.destination)) return undefined;
  const { common, children, from, to } = start;
  const inFlow = [...common.children].filter((child) => !/absolute|fixed/.test(getComputedStyle(child).position));
  const gap = inFlow.findIndex((child) => child === children[from] || !children.includes(child));
  if (inFlow.length !== children.length || gap < 0 || gap === from || gap === to || !inFlow[to]) return undefined;
  const { x, y, width, height } = inFlow[to].getBoundingClientRect();
  const share = gap > to ? 0.15 : 0.85;
  return { x: x + width * share, y: y + height * share, moved: false };
}

export function dragOutcome(): DragOutcome {
  // The drop has loaded another page.
  if (!start) return 'landed';
  const { source, destination, common, order, from, to } = start;
  const now = orderOf(common);
  const isReordered = now.join('\n') !== order.join('\n') && now.toSorted().join('\n') === order.toSorted().join('\n');
  // A drawing reorders its shapes only to bring the dragged one to the front.
  if (isReordered && !isShape(destination)) return now[to] === order[from] ? 'landed' : { wrong: now };

  if (source?.isConnected && destination.isConnected) {
    const isCloser = commonAncestor(source, destination) !== common;
    if (isCloser && isWithin(commonAncestor(source, destination) ?? null, common ?? source)) return 'landed';
    const hasMoved = offsetBetween(source, destination) !== start.offset;
    if (hasMoved && overlaps(source.getBoundingClientRect(), destination.getBoundingClientRect())) return 'landed';
    if (parentOf(source) !== start.sourceParent) return 'elsewhere';
  }
  if (shownText(document.body) === start.pageText && now.join('\n') === order.join('\n')) return 'unmoved';
  // A page that draws its lists anew has replaced the elements, so the texts on the destination's side are compared.
  const hasReceived = shownText(destination) !== start.destinationText || now[to] !== order[to];
  const isGone = source?.isConnected === false && !shownText(document.body).includes(source.textContent.trim());
  return start.dropped || hasReceived || isGone ? 'landed' : 'elsewhere';
}
