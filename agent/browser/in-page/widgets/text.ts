// Runs in the page. Works out how a control takes text, readies it, and reads back what it holds.
import { isDisabled, isPassword, typedSecrets } from '../controls.ts';
import { DISABLED, type Refusal } from '../input.ts';
import { parentOf } from '../layout.ts';
import { roleOf } from '../names.ts';
import type { Ref } from '../registry.ts';
import { isShown } from '../visible.ts';
import { descendants, dispatchChange, fieldsIn, focus, focused, refOf } from './focus.ts';
import { isAsTyped, isEditorInPlace, noteSurroundings } from './leaving.ts';

/**
 * `picker` is a native date, colour or range field, which takes a value and not keys. `boxes` is one of a row of small
 * fields that may share a code. `keys` is an unseen field that passes keys on to something that the page draws.
 */
export type FieldKind = 'text' | 'picker' | 'boxes' | 'keys' | 'editor' | 'slider';

export interface TextField {
  kind: FieldKind;
  ref: Ref;
  password: boolean;
  /** A field for a number may round or limit it only when it loses the focus. */
  correctsOnBlur?: boolean;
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
const WIDEST_BOX = 90;
/** A field narrower than this shows no text of its own. */
const NARROWEST_FIELD = 12;
const MOVED: Refusal = { refused: 'guard', why: 'has moved to another origin' };
const KEY = { key: 'Unidentified', bubbles: true, composed: true };

/** The row of small fields that starts with this one. */
function boxesFrom(field: HTMLInputElement): HTMLInputElement[] {
  const { top, width } = field.getBoundingClientRect();
  const isBox = (each: HTMLInputElement): boolean => {
    const box = each.getBoundingClientRect();
    if (field.maxLength === 1) return each.maxLength === 1;
    return box.width >= NARROWEST_FIELD && box.width <= WIDEST_BOX && Math.abs(box.top - top) < 4;
  };
  if (field.localName !== 'input' || (width > WIDEST_BOX && field.maxLength !== 1)) return [field];
  for (let up = parentOf(field), level = 0; up && level < 5; up = parentOf(up), level++) {
    const fields = fieldsIn(up).filter(isBox);
    if (fields.length > 1 && fields.includes(field)) return fields.slice(fields.indexOf(field));
  }
  return [field];
}

function kindOf(field: HTMLInputElement): FieldKind {
  if (!field.matches('input, textarea')) return 'editor';
  if (FORMATS[field.type] && field.type !== 'number') return 'picker';
  if (roleOf(field) === 'combobox') return 'text';
  const isUnseen = !isShown(field) || field.getBoundingClientRect().width < NARROWEST_FIELD;
  if (field.localName === 'textarea') return isUnseen || field.ariaRoleDescription ? 'editor' : 'text';
  if (isUnseen) return 'keys';
  return boxesFrom(field).length > 1 ? 'boxes' : 'text';
}

/** Focuses the control's field and selects its text. Returns undefined if only a click can show which field that is. */
export function prepareField(element: HTMLElement, text?: string): TextField | Refusal | undefined {
  const role = roleOf(element);
  const [first, ...others] = fieldsIn(element);
  const field = first && others.every((each) => boxesFrom(first).includes(each)) ? first : undefined;
  const sliders = field ? [] : [element, ...descendants(element)].filter((each) => each.ariaValueNow !== null);
  if (sliders.length === 1) return focus(sliders[0]!) ?? { kind: 'slider', ref: refOf(sliders[0]!), password: false };
  if (!field) {
    const mayLeadToField = /^(|textbox|searchbox|combobox|application|code|presentation|group|cell|gridcell)$/.test(
      role,
    );
    return mayLeadToField && element.localName !== 'select' ? undefined : { refused: 'invalid', why: 'takes no text' };
  }
  if (isDisabled(field)) return DISABLED;
  if (field.readOnly) return { refused: 'target', why: 'is read-only: click it, and choose from what opens' };
  const format = FORMATS[field.type];
  if (format && text !== undefined) {
    const probe = Object.assign(field.cloneNode() as HTMLInputElement, { value: text.trim() });
    if (probe.value.toLowerCase() !== text.trim().toLowerCase()) return { refused: 'invalid', why: `takes ${format}` };
  }
  const hadFocus = focused() === field;
  const refusal = focus(field);
  if (refusal) return refusal;
  noteSurroundings(field, hadFocus);
  const kind = kindOf(field);
  if (kind !== 'editor') field.select();
  // Older filters and autocompletes listen for keys, and not for input.
  if (kind === 'text') field.dispatchEvent(new KeyboardEvent('keydown', KEY));
  const correctsOnBlur = (field.role === 'spinbutton' || field.inputMode === 'decimal') && !isEditorInPlace(field);
  return { kind, ref: refOf(field), password: isPassword(field), correctsOnBlur };
}

/** A secret, and the only origin where it may be typed. */
export interface Secret {
  whole: string;
  origin: string;
}

/** Hides the field's text in pictures and observations. Returns false if the secret may not be typed here. */
function admit(field: HTMLElement, secret?: Secret): boolean {
  if (!secret) return true;
  if (secret.origin !== window.origin) return false;
  field.style.setProperty('-webkit-text-security', 'disc');
  typedSecrets.set(field, secret.whole);
  return true;
}

/** Types from inside the page. Unlike the keyboard, this cannot reach a field of another document. */
export function insert(field: HTMLElement, text: string, secret?: Secret): Refusal | undefined {
  if (!admit(field, secret)) return MOVED;
  if (focused() !== field) return { refused: 'target', why: 'lost the focus before the text was typed' };
  // Unlike setting the value, this gives the page a trusted input event and respects maxlength.
  document.execCommand('insertText', false, text);
  return undefined;
}

export function endInsert(field: HTMLElement): string {
  field.dispatchEvent(new KeyboardEvent('keyup', KEY));
  return readText(field, 'text');
}

/** An editor indents and closes brackets in typed text, but not in pasted text. Returns false if it ignores this. */
export function paste(field: HTMLElement, text: string, secret?: Secret): Refusal | boolean {
  if (!admit(field, secret)) return MOVED;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !sendClipboard(field, 'paste', clipboardData);
}

/** The event has data of its own, so the system's clipboard is neither read nor changed. */
function sendClipboard(field: HTMLElement, type: string, clipboardData: DataTransfer): boolean {
  return field.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

export function setValue(field: HTMLElement, text: string, secret?: Secret): Refusal | undefined {
  if (!admit(field, secret)) return MOVED;
  // React ignores the event if the value was set through the element's own setter, so the prototype's is used.
  Reflect.set(HTMLInputElement.prototype, 'value', text.trim(), field);
  dispatchChange(field);
  return undefined;
}

/** Returns the box that takes the next character, or undefined if the focus has left the row. */
export function nextBox(first: HTMLElement, lastId: number): Ref | undefined {
  const boxes = boxesFrom(first as HTMLInputElement);
  let box = boxes.find((each) => each === focused());
  if (!box) return undefined;
  const hasStayed = refOf(box).id === lastId;
  if (hasStayed && !(box.maxLength === 1 && box.value)) return refOf(box);
  if (hasStayed) box = boxes[boxes.indexOf(box) + 1];
  box?.focus();
  box?.select();
  return box && refOf(box);
}

/** An editor draws only the lines in view, so all its text must be selected first, and it is asked for a copy. */
export function readText(element: HTMLElement, kind: FieldKind): string {
  const field = element as HTMLInputElement;
  if (kind === 'boxes')
    return boxesFrom(field)
      .map(({ value }) => value)
      .join('');
  if (kind === 'editor') {
    const copy = new DataTransfer();
    sendClipboard(field, 'copy', copy);
    if (copy.types.includes('text/plain')) return copy.getData('text/plain');
  }
  if (!field.matches('input, textarea')) return field.innerText;
  // A field that completes a word selects the part that it added.
  const completes = /inline|both/.test(field.ariaAutoComplete ?? '') && field.selectionEnd === field.value.length;
  return completes && field.selectionStart ? field.value.slice(0, field.selectionStart) : field.value;
}

export function readAndFocus(field: HTMLElement, kind: FieldKind, onlyIfUnchanged: boolean): string {
  const text = readText(field, kind);
  if (!onlyIfUnchanged || isAsTyped(text)) focus(field);
  return text;
}

export function sliderValue({ ariaValueNow, ariaValueMin, ariaValueMax }: HTMLElement) {
  return { now: ariaValueNow, min: ariaValueMin, max: ariaValueMax };
}
