// Tells where elements are in this frame's window, and which element is at a point.
import { isWithin, topmostAt } from '../input.ts';
import { parentOf } from '../layout.ts';
import { idOf, resolveRef, type Ref } from '../registry.ts';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

export const windowBox = (): Box => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });

/** Where a frame element's content starts, and how much the frame is scaled. */
export function contentOrigin(frame: HTMLElement): { x: number; y: number; scale: number } {
  const { x, y, width } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = width / frame.offsetWidth;
  return {
    x: x + (frame.clientLeft + parseFloat(paddingLeft)) * scale,
    y: y + (frame.clientTop + parseFloat(paddingTop)) * scale,
    scale,
  };
}

function elementsAt(x: number, y: number): Element[] {
  const found: Element[] = [];
  for (let each = topmostAt(x, y); each; each = parentOf(each)) {
    // A click on a label is a click on its field.
    const field = each.localName === 'label' && (each as HTMLLabelElement).control;
    found.push(each, ...(field ? [field] : []));
  }
  return found;
}

export function encloses(outer: Element, inner: Ref): boolean {
  const element = resolveRef(inner);
  return !!element && isWithin(parentOf(element), outer);
}

/** The ids of the element on top at a point and then of its ancestors. */
export function stackAt(x: number, y: number): number[] {
  return elementsAt(x, y).map(idOf);
}

/** The boxes of those of the elements that are in the window and are not covered. */
export function boxesInView(refs: Ref[]): (Box & { id: number })[] {
  return refs.flatMap((ref) => {
    const element = resolveRef(ref);
    if (!element) return [];
    const box = boxOf(element);
    const isOnTop = (share: number): boolean =>
      elementsAt(box.x + box.width * share, box.y + box.height * share).includes(element);
    const isInWindow = box.y < innerHeight && box.y + box.height > 0;
    return isInWindow && [0.5, 0.1, 0.9].some(isOnTop) ? { ...box, id: ref.id } : [];
  });
}
