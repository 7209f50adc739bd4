// In the page: which elements can be acted on, and the state that each is in.
import { hasClickListener } from './activity.ts';
import { lookOf, type Look } from './look.ts';
import { FIELD_ROLES, roleOf } from './names.ts';
import { fold, isDrawn, isSeen, isShown, shownText } from './visible.ts';

const ROLES =
  'link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox spinbutton slider';
const CONTROL_ROLES = new Set(ROLES.split(' '));
const CONTROL_TAGS = new Set(['a', 'button', 'input', 'select', 'textarea', 'summary']);
export const NESTED_CONTROLS = `a[href],button,input,select,textarea,${[...CONTROL_ROLES].map((role) => `[role=${role}]`).join()}`;
const OPTIONS_SHOWN = 25;

export function isNativeField(element: Element): element is HTMLInputElement {
  return element.localName === 'input' || element.localName === 'select' || element.localName === 'textarea';
}

/** The field that a label stands in for, when the field itself is not drawn. */
export function fieldBehind(element: Element): HTMLInputElement | undefined {
  const field = element.localName === 'label' ? (element as HTMLLabelElement).control : null;
  const styled = field?.matches('[type=checkbox], [type=radio], [type=file]') && !isDrawn(lookOf(field));
  return styled ? (field as HTMLInputElement) : undefined;
}

/** The role under which an element is a control by its markup, or ''. */
export function controlRole(element: Element, tag: string, attributed: boolean): string {
  if (tag === 'label') {
    const field = fieldBehind(element);
    return field ? roleOf(field) : '';
  }
  const declared = attributed && (element.hasAttribute('role') || element.hasAttribute('contenteditable'));
  if (!declared && !CONTROL_TAGS.has(tag)) return '';
  const role = roleOf(element);
  return CONTROL_ROLES.has(role) || (role && CONTROL_TAGS.has(tag) && element.matches(NESTED_CONTROLS)) ? role : '';
}

/** Native fields are often made invisible and laid over, or labelled by, a picture of themselves. */
export function isUsable(look: Look): boolean {
  const { element, parent } = look;
  if (isSeen(look)) return true;
  if (!isNativeField(element) || !isDrawn(look)) return false;
  if ([...(element.labels ?? [])].some(isShown)) return true;
  return (
    element.matches('select, [type=checkbox], [type=radio], [type=file], [type=range]') && !!parent && isSeen(parent)
  );
}

export function hasHandler(element: Element): boolean {
  return hasClickListener(element) || !!(element as HTMLElement).onclick;
}

export function hasPointer({ kind }: Look): boolean {
  return (kind.pointer ??= kind.style.cursor === 'pointer');
}

export function isDisabled(element: Element): boolean {
  if (element.matches('.disabled, .disabled > *') && getComputedStyle(element).pointerEvents === 'none') return true;
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

export function optionsOf(select: HTMLSelectElement): HTMLOptionElement[] {
  return [...select.options].filter((option) => !option.hidden);
}

export const labelOf = (option: HTMLOptionElement): string => fold(option.label).trim();
const quoted = (text: string): string => `"${fold(text).trim()}"`;

function selectState(select: HTMLSelectElement): string[] {
  const labels = optionsOf(select).map((option) => quoted(labelOf(option)));
  const more = labels.length > OPTIONS_SHOWN ? ` and ${labels.length - OPTIONS_SHOWN} more` : '';
  const value = quoted([...select.selectedOptions].map(labelOf).join(', '));
  return [`value=${value}`, `options: ${labels.slice(0, OPTIONS_SHOWN).join(', ')}${more}`];
}

const passwords = new WeakSet<Element>();

function inputState(input: HTMLInputElement): string[] {
  const { type, value } = input;
  if (type === 'checkbox' || type === 'radio')
    return [input.indeterminate ? 'mixed' : input.checked ? 'checked' : 'unchecked'];
  if (type === 'file') return ['file', ...[...(input.files ?? [])].map((file) => quoted(file.name))];
  if (/^(submit|button|reset|image)$/.test(type)) return [];
  // "Show password" changes the type, and not what the field holds.
  if (type === 'password') passwords.add(input);
  if (passwords.has(input)) return ['password', value ? 'filled' : 'empty'];
  const kind = /^(date|time|month|week|datetime-local|color)$/.test(type) ? [type] : [];
  return [...kind, ...(value ? [`value=${quoted(value)}`] : []), ...(input.readOnly ? ['read-only'] : [])];
}

const ARIA_STATES: Record<string, Record<string, string>> = {
  'aria-checked': { true: 'checked', false: 'unchecked', mixed: 'mixed' },
  'aria-pressed': { true: 'pressed' },
  'aria-selected': { true: 'selected' },
  'aria-expanded': { true: 'expanded', false: 'collapsed' },
  'aria-current': { true: 'current', page: 'current', step: 'current', date: 'current' },
  'aria-invalid': { true: 'invalid' },
};

export function stateOf(control: Element, role: string, name: string): string {
  const element = fieldBehind(control) ?? control;
  const states: string[] = [];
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
