// Finds the things that a person can point at although they are not controls: drawings, shapes, handles and list items.
import type { Layout } from '../layout.ts';
import { rulesIn, styleSheets } from '../style-rules.ts';
import { isDrawn, isSeen, MIN_OPACITY } from '../visible.ts';
import { listensForClicks, listensForDrop, listensForHover, listensForPress, mayListen } from './listeners.ts';
import { isShape, SHAPES } from './looks.ts';

const ROLES = ['drawing', 'image', 'shape', 'draggable', 'dropzone', 'item', 'hoverable'] as const;
export const THING_ROLES = new Set<string>(ROLES);
type ThingRole = (typeof ROLES)[number];

/** A smaller picture is an icon or an ornament. It is listed only if it reacts to the mouse. */
const MIN_PICTURE_SIDE = 32;
const MIN_SHAPE_LENGTH = 4;
/** A drawing with more shapes than this is listed only as a whole. */
const MOST_SHAPES = 80;
const DRAG_CURSOR = /^(move|grab|all-scroll)|resize$/;
/** Matches a selector that styles something inside or beside the hovered element, and captures that element's part. */
const HOVER_TRIGGER = /^([^,()]*[^\s>+~,()]):hover[\s>+~]+\S/;
const REVEALING = ['display', 'visibility', 'opacity'];

const triggersBySheet = new WeakMap<CSSStyleSheet, { ruleCount: number; selectors: string[] }>();

function hoverTriggers(sheet: CSSStyleSheet): string[] {
  const ruleCount = sheet.cssRules.length;
  const known = triggersBySheet.get(sheet);
  if (known?.ruleCount === ruleCount) return known.selectors;
  const selectors = rulesIn(sheet)
    .filter(({ selectorText, relative }) => !relative && selectorText.includes(':hover'))
    .filter(({ style }) => REVEALING.some((property) => style.getPropertyValue(property)))
    .flatMap(({ selectorText }) => selectorText.split(', '))
    .flatMap((selector) => HOVER_TRIGGER.exec(selector)?.[1] ?? []);
  triggersBySheet.set(sheet, { ruleCount, selectors });
  return selectors;
}

/** The elements that a style rule makes show something while the mouse is over them. */
function findHoverTriggers(): Set<Element> {
  const found = styleSheets(document).flatMap((sheet) => {
    try {
      return [...document.querySelectorAll(hoverTriggers(sheet).join() || ':not(*)')];
    } catch {
      // A sheet from another origin cannot be read.
      return [];
    }
  });
  return new Set(found);
}

const cursorOf = ({ group }: Layout): string => (group.cursor ??= group.style.cursor);

export function hasPointer(layout: Layout): boolean {
  return cursorOf(layout) === 'pointer';
}

export function isDraggable(layout: Layout): boolean {
  const { element, parent } = layout;
  const cursor = cursorOf(layout);
  if (parent && cursor !== cursorOf(parent) && DRAG_CURSOR.test(cursor)) return true;
  return element.hasAttributes() && element.getAttribute('draggable') === 'true';
}

/** True for one of a list's like items, when the list handles the mouse for all of them. */
function isDelegatedItem({ element, tag, parent }: Layout): boolean {
  if (!parent || parent.tag === 'body' || !listensForClicks(parent.element)) return false;
  const kind = element.classList[0];
  if (tag !== 'li' && !kind && !listensForPress(parent.element)) return false;
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return siblings.some((each) => each?.localName === tag && each.classList[0] === kind);
}

function isLarge(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) >= MIN_PICTURE_SIDE;
}

const isDrawing = (element: Element): boolean => element.ariaHidden !== 'true' && isLarge(element);

function isPainted(layout: Layout): boolean {
  const { style, element } = layout;
  const { width, height } = element.getBoundingClientRect();
  if (Math.max(width, height) < MIN_SHAPE_LENGTH) return false;
  if (style.fill === 'none' && style.stroke === 'none') return false;
  // A level or upright line has a box with no area.
  const isLine = element.matches('line, path, polyline') && style.stroke !== 'none';
  return isSeen(layout) || (isLine && isDrawn(layout) && layout.opacity >= MIN_OPACITY);
}

/** One walk's view of the page. It is not kept, because the page may change. */
export class Things {
  private readonly triggers = findHoverTriggers();
  private readonly listedDrawings = new Map<Element, boolean>();

  /** Returns the element's role if it is a thing that can be seen. Inside a link or the like, only a handle is one. */
  roleOf(layout: Layout, inPointer: boolean): ThingRole | undefined {
    const { element, tag } = layout;
    if (tag === 'body' || tag === 'label') return undefined;
    if (isShape(element)) return this.isListedShape(layout) ? 'shape' : undefined;
    const role = this.candidateRole(layout, inPointer);
    return role && isSeen(layout) ? role : undefined;
  }

  private candidateRole(layout: Layout, inPointer: boolean): ThingRole | undefined {
    const { element, tag, parent } = layout;
    if ((tag === 'canvas' || tag === 'svg') && isDrawing(element)) return 'drawing';
    if (isDraggable(layout)) return 'draggable';
    if (inPointer) return undefined;
    if (parent && mayListen(parent.element) && isDelegatedItem(layout)) return 'item';
    if (this.triggers.has(element)) return 'hoverable';
    if (!mayListen(element)) return undefined;
    if (listensForDrop(element)) return 'dropzone';
    if (listensForClicks(element)) return 'item';
    if (listensForHover(element)) return 'hoverable';
    return tag === 'img' && !element.hasAttribute('alt') && isLarge(element) ? 'image' : undefined;
  }

  private isListedShape(layout: Layout): boolean {
    const drawing = (layout.element as SVGElement).ownerSVGElement!;
    if (!this.listedDrawings.has(drawing))
      this.listedDrawings.set(drawing, isDrawing(drawing) && drawing.querySelectorAll(SHAPES).length <= MOST_SHAPES);
    return this.listedDrawings.get(drawing)! && layout.element.matches(SHAPES) && isPainted(layout);
  }
}
