// Runs in the page. Finds out what a field does with its text when it loses the focus.
import { parentOf } from '../layout.ts';
import { isShown } from '../visible.ts';
import { blur, descendants, focused } from './focus.ts';

const SUGGESTS = '[role=combobox], [aria-autocomplete]:not([aria-autocomplete=none]), [aria-expanded=true], [list]';
const NOT_ITEMS = 'option, [role=option], [role=alert], [role=status]';
/** A list of suggestions covers one of the points at these distances from the field. */
const NEAR_PIXELS = [16, 40];

/** How things were before the latest text was typed. */
let before: { hadFocus: boolean; neighbours: (Element | null)[] } | undefined;
/** The latest text that was typed, and how often the page had it while the field had the focus. */
let typed = { text: '', times: 0 };
/** The field that is being watched, and its text as the focus left and just afterwards. */
let watch: { field: HTMLInputElement; stop: AbortController; atBlur?: string; afterBlur?: string } | undefined;

function neighboursOf(field: Element): (Element | null)[] {
  const { left, width, top, bottom } = field.getBoundingClientRect();
  const heights = NEAR_PIXELS.flatMap((pixels) => [bottom + pixels, top - pixels]);
  return heights.map((y) => document.elementFromPoint(left + width / 2, y));
}

/** Tells whether the element is in a layer over the page. A layer that also holds `apartFrom` does not count. */
function floats(element: Element | null, apartFrom?: Element): boolean {
  for (let up = element; up && !(apartFrom && up.contains(apartFrom)); up = parentOf(up))
    if (getComputedStyle(up).position === 'absolute' || up.matches(':popover-open')) return true;
  return false;
}

export function noteSurroundings(field: Element, hadFocus: boolean): void {
  before = { hadFocus, neighbours: neighboursOf(field) };
}

/** An editor in place opens with the focus and without a label, and closes when it loses the focus. */
export const isEditorInPlace = (field: HTMLInputElement): boolean => !!before?.hadFocus && !field.labels?.length;

/** False if taking the focus away could close what the next step needs: suggestions, a pop-up or an editor in place. */
function mayLeave(field: HTMLInputElement): boolean {
  if (field.matches(SUGGESTS) || floats(field) || isEditorInPlace(field)) return false;
  const hasOpened = (each: Element | null, at: number): boolean =>
    !each?.contains(field) && (each !== before?.neighbours[at] || floats(each, field));
  return !neighboursOf(field).some(hasOpened);
}

/** Takes the focus away if that is harmless. Returns whether it did. */
export function tryToLeave(element: HTMLElement, isFocusNeeded: boolean): boolean {
  const field = element as HTMLInputElement;
  const text = field.value.trim();
  typed = { text, times: text ? timesInPage(text) : 0 };
  const isHarmless = !isFocusNeeded && mayLeave(field);
  if (isHarmless) blur();
  return isHarmless;
}

export const isAsTyped = (text: string): boolean => text.trim() === typed.text;

const timesInPage = (text: string): number => document.documentElement.textContent.split(text).length;

/** A field for tags or tasks empties itself, and the page then shows its text as a new item. */
export function showsAsItem(): boolean {
  const { text, times } = typed;
  const showsText = (each: Element): boolean =>
    [...each.childNodes].some((child) => child.nodeType === 3 && child.nodeValue?.trim() === text);
  if (!text || timesInPage(text) <= times) return false;
  return descendants(document).some((each) => showsText(each) && isShown(each) && !each.closest(NOT_ITEMS));
}

/** Watches a field that keeps the focus. A key or a click on a suggestion may rightly change it, and ends the watch. */
export function watchLeaving(element: HTMLElement): void {
  watch?.stop.abort();
  const field = element as HTMLInputElement;
  const own: typeof watch = (watch = { field, stop: new AbortController() });
  const options = { capture: true, signal: own.stop.signal };
  const isSuggestion = (target: Element): boolean => floats(target, field) || !!target.closest('[role=option]');
  addEventListener('keydown', ({ key }) => /^(Tab|Shift)$/.test(key) || own.atBlur || own.stop.abort(), options);
  addEventListener('pointerdown', ({ target }) => isSuggestion(target as Element) && own.stop.abort(), options);
  field.addEventListener('blur', () => (own.atBlur ??= field.value), options);
  // The click that took the focus may go on to empty the form, so the text is read before that click is handled.
  addEventListener('pointerup', () => own.atBlur !== undefined && (own.afterBlur ??= field.value), options);
}

/** Returns false while the watched field has the focus, and then its new text if losing the focus changed it. */
export function afterLeaving(element: HTMLElement): false | { changedTo?: string } {
  if (watch?.field !== element || watch.stop.signal.aborted) return {};
  const { field, stop, atBlur, afterBlur = field.value } = watch;
  if (atBlur === undefined && focused() === field) return false;
  stop.abort();
  return atBlur === undefined || afterBlur === atBlur ? {} : { changedTo: afterBlur };
}
