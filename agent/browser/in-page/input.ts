// Runs in the page. Finds where to click a control.
import { fieldBehind, isDisabled, isNativeField } from './controls.ts';
import { forgetLayouts, getLayout, parentOf } from './layout.ts';
import { isShape } from './sight/looks.ts';
import { shadowOf } from './sight/shadow.ts';
import { collapseSpace, isShown, shownText } from './visible.ts';
import { faceOf } from './widgets/face.ts';

export interface Refusal {
  refused: 'target' | 'invalid' | 'guard';
  why: string;
  /** The cause may go away by itself, so it is worth asking again. */
  temporary?: boolean;
}

/** The points to try on an element, as fractions of its width and height. The centre comes first. */
const SPOTS = [0.5, 0.15, 0.85].flatMap((x) => [0.5, 0.15, 0.85].map((y) => [x, y] as const));
/** A shape may fill little of its box, or lie partly under others, so many more points are tried. */
const TENTHS = [5, 4, 6, 3, 7, 2, 8, 1, 9, 0.2, 9.8].map((tenth) => tenth / 10);
const SHAPE_SPOTS = TENTHS.flatMap((x) => TENTHS.map((y) => [x, y] as const));
export const DISABLED: Refusal = { refused: 'target', why: 'is disabled', temporary: true };

export function isWithin(node: Element | null, ancestor: Element): boolean {
  while (node && node !== ancestor) node = parentOf(node);
  return node !== null;
}

export function topmostAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit && shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

function describeCover(hit: Element): string {
  let cover = hit;
  for (let each = getLayout(hit); each.parent; each = each.parent) if (each.position === 'fixed') cover = each.element;
  const modal = document.querySelector(':modal') ?? cover;
  const text = shownText(modal) || modal.getAttribute('aria-label');
  return `<${modal.localName}${modal.id && ` id="${collapseSpace(modal.id)}"`}>${text ? `, which reads: ${text}` : ''}`;
}

/** A point in this frame's viewport. */
export interface Aim {
  x: number;
  y: number;
  /** The page had to be scrolled to reach the point. */
  moved: boolean;
}

/** Converts a point inside an iframe to an offset from the corner of the iframe's element, which may be scaled. */
function offsetInFrame(frame: HTMLElement, box: DOMRect, { x, y }: Aim): [number, number] {
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return [
    ((frame.clientLeft + parseFloat(paddingLeft) + x) * box.width) / frame.offsetWidth,
    ((frame.clientTop + parseFloat(paddingTop) + y) * box.height) / frame.offsetHeight,
  ];
}

export function holds(element: Element, { x, y }: Aim): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** Returns a point where the element is on top, scrolling if need be. If there is none, returns what covers it. */
function findClickPoint(element: Element, within?: Aim): Aim | Element | null {
  let cover: Element | null = null;
  const spots = isShape(element) ? SHAPE_SPOTS : SPOTS;
  for (const block of [undefined, 'center', 'start', 'end'] as const) {
    if (block && !within) element.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    const boxes = [...element.getClientRects(), ...[...element.children].map((child) => child.getBoundingClientRect())];
    for (const box of boxes.slice(0, 6))
      for (const [across, down] of block ? spots : spots.slice(0, 1)) {
        const [right, below] = within
          ? offsetInFrame(element as HTMLElement, box, within)
          : [box.width * across, box.height * down];
        const [x, y] = [box.left + right, box.top + below];
        const hit = topmostAt(x, y);
        if (isWithin(hit, element)) return { x, y, moved: block !== undefined };
        cover ??= hit;
      }
    if (within) break;
  }
  return cover;
}

/** Scrolls to a point that is given from the element's top left corner. Nothing else may be on top there. */
export function aimAt(element: Element, enabled: boolean, [right, below]: [number, number]): Aim | Refusal {
  if (enabled && isDisabled(fieldBehind(element) ?? element)) return DISABLED;
  const labels = isNativeField(element) ? [...(element.labels ?? [])] : [];
  let hit: Element | null = null;
  for (const block of [undefined, 'nearest', 'center', 'start', 'end'] as const) {
    if (block) element.scrollIntoView({ block, inline: block, behavior: 'instant' });
    const box = element.getBoundingClientRect();
    const point = { x: box.x + right, y: box.y + below, moved: block !== undefined };
    hit = topmostAt(point.x, point.y);
    if ([element, ...labels].some((each) => isWithin(hit, each))) return point;
    if (holds(element, point)) continue;
    const size = `${Math.round(box.width)}x${Math.round(box.height)}`;
    return {
      refused: 'invalid',
      why: `is ${size} pixels, so ${right},${below} is outside it. at counts from its top left corner`,
    };
  }
  const why = hit ? `is covered at that point by ${describeCover(hit)}` : 'cannot be brought into view at that point';
  return { refused: 'target', why, temporary: true };
}

/** Finds a point where a click would land on the element. For an iframe, `within` is the point to reach inside it. */
export function aim(element: Element, enabled: boolean, within?: Aim): Aim | Refusal {
  if (enabled && isDisabled(fieldBehind(element) ?? element)) return DISABLED;
  const labels = isNativeField(element) ? [...(element.labels ?? [])].filter(isShown) : [];
  let cover: Element | null = null;
  for (const each of [element, ...labels, faceOf(element) ?? []].flat()) {
    const reached = findClickPoint(each, within);
    if (reached && 'moved' in reached) return reached;
    cover ??= reached;
  }
  forgetLayouts();
  // A styled checkbox is often covered by its own drawing. The small wrapper around both then takes the click.
  const wrapper = element.matches('[type=checkbox], [type=radio], [role=combobox]') ? parentOf(element) : null;
  if (wrapper && cover && isWithin(cover, wrapper) && wrapper.getBoundingClientRect().height < 80)
    return aim(wrapper, false);
  return {
    refused: 'target',
    why: cover ? `is covered by ${describeCover(cover)}` : 'cannot be brought into view',
    temporary: true,
  };
}
