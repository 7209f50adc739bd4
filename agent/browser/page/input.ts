// In the page: aiming at a control, and putting text or a choice into it.
import { fieldBehind, isDisabled, isNativeField, labelOf, optionsOf } from './controls.ts';
import { forgetLooks, lookOf, parentOf } from './look.ts';
import { fold, isShown, shownText } from './visible.ts';

export interface Refusal {
  refused: 'target' | 'invalid' | 'guard';
  why: string;
  /** It may hold only for a moment. */
  passing?: boolean;
}

const FORMATS: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  color: '#rrggbb',
  range: 'a number within its range',
  number: 'a number such as 1234.5',
};
const SPOTS = [0.5, 0.15, 0.85].flatMap((x) => [0.5, 0.15, 0.85].map((y) => [x, y] as const));
const DISABLED: Refusal = { refused: 'target', why: 'is disabled', passing: true };

function isWithin(node: Element | null, ancestor: Element): boolean {
  while (node && node !== ancestor) node = parentOf(node);
  return node !== null;
}

function topmostAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}

function coverWords(hit: Element): string {
  let cover = hit;
  for (let look = lookOf(hit); look.parent; look = look.parent) if (look.position === 'fixed') cover = look.element;
  const modal = document.querySelector(':modal') ?? cover;
  const text = shownText(modal) || modal.getAttribute('aria-label');
  return `<${modal.localName}${modal.id && ` id="${fold(modal.id)}"`}>${text ? `, which reads: ${text}` : ''}`;
}

export interface Aim {
  /** In this frame's viewport. */
  x: number;
  y: number;
  /** Something had to scroll. */
  moved: boolean;
}

/** How far a point of a frame's viewport is from the corner of its element, which may be scaled. */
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

function reach(element: Element, within?: Aim): Aim | Element | null {
  let cover: Element | null = null;
  for (const block of [undefined, 'center', 'start', 'end'] as const) {
    if (block && !within) element.scrollIntoView({ block, inline: 'center', behavior: 'instant' });
    const boxes = [...element.getClientRects(), ...[...element.children].map((child) => child.getBoundingClientRect())];
    for (const box of boxes.slice(0, 6))
      for (const [across, down] of block ? SPOTS : SPOTS.slice(0, 1)) {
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

/** A point where a click would land on the element. `within` is a point inside a frame, whose element this is. */
export function aim(element: Element, enabled: boolean, within?: Aim): Aim | Refusal {
  if (enabled && isDisabled(fieldBehind(element) ?? element)) return DISABLED;
  const labels = isNativeField(element) ? [...(element.labels ?? [])].filter(isShown) : [];
  let cover: Element | null = null;
  for (const each of [element, ...labels]) {
    const reached = reach(each, within);
    if (reached && 'moved' in reached) return reached;
    cover ??= reached;
  }
  forgetLooks();
  // A styled checkbox lies under its own picture, in a wrapper that takes the click.
  const wrapper = element.matches('[type=checkbox], [type=radio], [role=combobox]') ? parentOf(element) : null;
  if (wrapper && cover && isWithin(cover, wrapper) && wrapper.getBoundingClientRect().height < 80)
    return aim(wrapper, false);
  return {
    refused: 'target',
    why: cover ? `is covered by ${coverWords(cover)}` : 'cannot be brought into view',
    passing: true,
  };
}

function announce(field: Element): void {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Replaces what the field holds. `origin` is the one that a secret was released for. */
export function type(element: HTMLElement, text: string, origin?: string): Refusal | { kept: boolean } {
  if (origin !== undefined && origin !== window.origin) return { refused: 'guard', why: 'has moved to another origin' };
  const own = element.matches('input, textarea') || element.isContentEditable;
  const field = own ? (element as HTMLInputElement) : element.querySelector<HTMLInputElement>('input, textarea');
  if (!field || /^(checkbox|radio|file|submit|button|reset|image)$/.test(field.type))
    return { refused: 'invalid', why: 'takes no text' };
  if (isDisabled(field)) return DISABLED;
  if (field.readOnly) return { refused: 'target', why: 'is read-only: click it, and choose from what opens' };
  field.focus();
  if (!field.matches(':focus') && (field.getRootNode() as Document).activeElement !== field)
    return { refused: 'target', why: 'cannot take the focus: a dialog may be in front of it' };
  if (origin !== undefined) field.style.setProperty('-webkit-text-security', 'disc');

  const format = FORMATS[field.type];
  if (format) {
    const trial = Object.assign(field.cloneNode() as HTMLInputElement, { value: text.trim() });
    if (trial.value.toLowerCase() !== text.trim().toLowerCase()) return { refused: 'invalid', why: `takes ${format}` };
    // React watches the element's own setter, and would take the event for no change.
    Reflect.set(HTMLInputElement.prototype, 'value', trial.value, field);
    announce(field);
    return { kept: true };
  }
  if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  else field.select();
  const key = { key: 'Unidentified', bubbles: true, composed: true };
  field.dispatchEvent(new KeyboardEvent('keydown', key));
  // Unlike setting the value, this is an edit: the page gets a trusted event, and maxlength holds.
  document.execCommand(text ? 'insertText' : 'delete', false, text);
  // Older filters and autocompletes listen for keys, and not for input.
  field.dispatchEvent(new KeyboardEvent('keyup', key));
  return { kept: field.isContentEditable || field.value === text };
}

/** Undefined for a dropdown that is not a native one. */
export function select(element: Element, wanted: string): Refusal | { chosen: string } | undefined {
  if (element.localName !== 'select') return undefined;
  if (isDisabled(element)) return DISABLED;
  const list = element as HTMLSelectElement;
  const options = optionsOf(list);
  const text = fold(wanted).trim();
  const option =
    options.find((each) => labelOf(each) === text) ??
    options.find((each) => labelOf(each).toLowerCase() === text.toLowerCase()) ??
    options.find((each) => each.value === text);
  if (!option) {
    const near = options.filter((each) => labelOf(each).toLowerCase().includes(text.toLowerCase()));
    const labels = (near.length > 0 ? near : options).map((each) => `"${labelOf(each)}"`);
    return { refused: 'target', why: `has no option "${text}". It has ${labels.join(', ')}` };
  }
  if (option.matches(':disabled')) return { refused: 'target', why: `has the option "${text}" disabled` };
  list.focus();
  option.selected = true;
  announce(list);
  return { chosen: labelOf(option) };
}
