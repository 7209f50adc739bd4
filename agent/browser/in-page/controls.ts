// Decides which elements are controls, and describes the state of each.
import { getLayout, type Layout } from './layout.ts';
import { FIELD_ROLES, readName, roleOf } from './names.ts';
import { hasClickListener } from './sight/listeners.ts';
import { collapseSpace, isDrawn, isSeen, isShown, shownText } from './visible.ts';

const ROLES =
  'link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox spinbutton slider';
const CONTROL_ROLES = new Set(ROLES.split(' '));
const CONTROL_TAGS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);
export const NESTED_CONTROLS = `a[href],button,input,select,textarea,${[...CONTROL_ROLES].map((role) => `[role=${role}]`).join()}`;
const CELLS = 'td, th, [role=cell], [role=gridcell]';
const OPTIONS_SHOWN = 25;

export function isNativeField(element: Element): element is HTMLInputElement {
  return element.localName === 'input' || element.localName === 'select' || element.localName === 'textarea';
}

/** Returns a label's field if that field is not drawn, as when a styled label replaces a checkbox. */
export function fieldBehind(element: Element): HTMLInputElement | undefined {
  const field = element.localName === 'label' ? (element as HTMLLabelElement).control : null;
  const styled = field?.matches('[type=checkbox], [type=radio], [type=file]') && !isDrawn(getLayout(field));
  return styled ? (field as HTMLInputElement) : undefined;
}

/** Returns the element's role if its tag or its attributes make it a control, and '' otherwise. */
export function controlRole(element: Element, tag: string, hasAttributes: boolean): string {
  if (tag === 'label') {
    const field = fieldBehind(element);
    return field ? roleOf(field) : '';
  }
  const declared = hasAttributes && (element.hasAttribute('role') || element.hasAttribute('contenteditable'));
  if (!declared && !CONTROL_TAGS.has(tag)) return '';
  const role = roleOf(element);
  return CONTROL_ROLES.has(role) || (role && CONTROL_TAGS.has(tag) && element.matches(NESTED_CONTROLS)) ? role : '';
}

/** Sites often hide a native field and draw their own, so a field is also usable if its label or its parent is seen. */
export function isUsable(layout: Layout): boolean {
  const { element, parent } = layout;
  if (isSeen(layout)) return true;
  if (!isNativeField(element) || !isDrawn(layout)) return false;
  if ([...(element.labels ?? [])].some(isShown)) return true;
  return (
    element.matches('select, [type=checkbox], [type=radio], [type=file], [type=range]') && !!parent && isSeen(parent)
  );
}

export function hasHandler(element: Element): boolean {
  return hasClickListener(element) || !!(element as HTMLElement).onclick;
}

/** True if the element's words are the whole name of a field that is listed, so that they need not be written twice. */
export function onlyNamesField(element: Element, hiddenText: boolean): boolean {
  const isLabelledByIt = (each: Element | null): boolean => each?.getAttribute('aria-labelledby') === element.id;
  const field =
    element.localName === 'label'
      ? (element as HTMLLabelElement).control
      : [element.nextElementSibling, element.previousElementSibling].find(isLabelledByIt);
  if (!field || !controlRole(field, field.localName, true) || !isUsable(getLayout(field))) return false;
  // In a table, the label is the content of its own cell.
  if (element.closest(CELLS) !== field.closest(CELLS)) return false;
  const holdsOthers = [...element.querySelectorAll('*')].some(
    (each) => each !== field && (each.matches(NESTED_CONTROLS) || hasHandler(each)),
  );
  if (holdsOthers || field.querySelector(NESTED_CONTROLS)) return false;
  return readName(field, hiddenText).name === shownText(element);
}

export function isDisabled(element: Element): boolean {
  if (element.matches('.disabled, .disabled > *') && getComputedStyle(element).pointerEvents === 'none') return true;
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

/** True if a control that was found earlier is still seen and enabled, with the same role and name. */
export function isStillUsable(element: Element, was: { role: string; name: string }, hiddenText: boolean): boolean {
  const role = controlRole(element, element.localName, true) || 'clickable';
  if (role !== was.role || !isShown(element) || isDisabled(element)) return false;
  return readName(element, hiddenText).name === was.name;
}

export function optionsOf(select: HTMLSelectElement): HTMLOptionElement[] {
  return [...select.options].filter((option) => !option.hidden);
}

export const labelOf = (option: HTMLOptionElement): string => collapseSpace(option.label).trim();
const quoted = (text: string): string => JSON.stringify(collapseSpace(text).trim());

function selectState(select: HTMLSelectElement): string[] {
  const labels = optionsOf(select).map((option) => quoted(labelOf(option)));
  const more = labels.length > OPTIONS_SHOWN ? ` and ${labels.length - OPTIONS_SHOWN} more` : '';
  const value = quoted([...select.selectedOptions].map(labelOf).join(', '));
  return [`value=${value}`, `options: ${labels.slice(0, OPTIONS_SHOWN).join(', ')}${more}`];
}

const passwords = new WeakSet<Element>();
/** The secret that was typed into each field. Redaction misses a part of one, or one that the field reformatted. */
export const typedSecrets = new WeakMap<Element, string>();

export const isPassword = (field: HTMLInputElement): boolean => field.type === 'password' || passwords.has(field);

function inputState(input: HTMLInputElement): string[] {
  const { type, value } = input;
  const isCheckable = type === 'checkbox' || type === 'radio';
  if (isCheckable && input.indeterminate) return ['mixed'];
  if (isCheckable) return [input.checked ? 'checked' : 'unchecked'];
  if (type === 'file') return ['file', ...[...(input.files ?? [])].map((file) => quoted(file.name))];
  if (/^(submit|button|reset|image)$/.test(type)) return [];
  // A "Show password" button changes the field's type, so we remember every field that was ever a password.
  if (type === 'password') passwords.add(input);
  const hasAlteredSecret = !value.includes(typedSecrets.get(input) ?? '');
  if (passwords.has(input) || hasAlteredSecret) return ['password', value ? 'filled' : 'empty'];
  const format = /^(date|time|month|week|datetime-local|color)$/.test(type) ? [type] : [];
  return [...format, ...(value ? [`value=${JSON.stringify(value)}`] : []), ...(input.readOnly ? ['read-only'] : [])];
}

const ARIA_STATES: Record<string, Record<string, string>> = {
  'aria-checked': { true: 'checked', false: 'unchecked', mixed: 'mixed' },
  'aria-pressed': { true: 'pressed' },
  'aria-selected': { true: 'selected' },
  'aria-expanded': { true: 'expanded', false: 'collapsed' },
  'aria-current': { true: 'current', page: 'current', step: 'current', date: 'current' },
  'aria-invalid': { true: 'invalid' },
};

export function describeState(control: Element, role: string, name: string): string {
  const element = fieldBehind(control) ?? control;
  const states = element.localName === 'textarea' ? ['multiline'] : [];
  if (element.localName === 'select') states.push(...selectState(element as HTMLSelectElement));
  else if (isNativeField(element)) states.push(...inputState(element));
  else if (FIELD_ROLES.has(role)) {
    const value = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? shownText(element);
    if (value && value !== name) states.push(`value=${quoted(value)}`);
  } else if (element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby')) {
    const text = shownText(element);
    if (!name.includes(text)) states.push(`text=${quoted(text)}`);
  }
  if (element.localName === 'summary')
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  for (const attribute of element.getAttributeNames()) {
    const state = attribute.startsWith('aria-') && ARIA_STATES[attribute]?.[element.getAttribute(attribute) ?? ''];
    if (typeof state === 'string' && !states.includes(state)) states.push(state);
  }
  if (isDisabled(element)) states.push('disabled');
  return states.join(' ');
}
