// Works out an element's role and accessible name.
// dom-accessibility-api would do this, but it is many times slower and lets invisible text into names.
import { collapseSpace, shownText, textOf } from './visible.ts';

const MAX_UNSEEN_WORDS = 8;
const MAX_UNSEEN_LENGTH = 60;

const TAG_ROLES = new Map(
  Object.entries({
    article: 'article',
    aside: 'complementary',
    button: 'button',
    dialog: 'dialog',
    footer: 'contentinfo',
    form: 'form',
    header: 'banner',
    iframe: 'iframe',
    img: 'img',
    li: 'listitem',
    main: 'main',
    nav: 'navigation',
    ol: 'list',
    option: 'option',
    p: 'paragraph',
    summary: 'button',
    table: 'table',
    td: 'cell',
    textarea: 'textbox',
    th: 'columnheader',
    tr: 'row',
    ul: 'list',
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, 'heading'])),
  }),
);

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  hidden: '',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

/** The text inside an element with one of these roles is its value or its options, so it is not used as its name. */
export const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton', 'slider']);

/** The ARIA role, or '' for an element that has none. */
export function roleOf(element: Element): string {
  const stated = element.getAttribute('role')?.trim().split(/\s/)[0];
  const tag = element.localName;
  const isPresentational = stated === 'presentation' || stated === 'none';
  if (stated && !(isPresentational && element.matches('a[href], button, input, select, textarea')))
    return stated.toLowerCase();
  if (tag === 'a' || tag === 'area') return element.hasAttribute('href') ? 'link' : '';
  if (tag === 'input')
    return INPUT_ROLES[(element as HTMLInputElement).type] ?? (element.hasAttribute('list') ? 'combobox' : 'textbox');
  if (tag === 'select') {
    const { multiple, size } = element as HTMLSelectElement;
    return multiple || size > 1 ? 'listbox' : 'combobox';
  }
  if (element.hasAttribute('contenteditable') && (element as HTMLElement).isContentEditable) return 'textbox';
  return TAG_ROLES.get(tag) ?? '';
}

function attribute(element: Element, name: string): string {
  return collapseSpace(element.getAttribute(name) ?? '').trim();
}

function pictureName(element: Element): string | undefined {
  if (element.getAttribute('aria-hidden') === 'true') return '';
  const label = attribute(element, 'aria-label');
  if (element.localName === 'img') return label || attribute(element, 'alt') || attribute(element, 'title');
  if (element.localName === 'svg')
    return label || collapseSpace(element.querySelector('title')?.textContent ?? '').trim();
  return label && element.textContent.trim() === '' ? label : undefined;
}

/** Reads the text with which an element names itself, or another that it labels. */
type TextReader = (element: Element) => string;

/** The text that a screen reader speaks. It includes clipped text, and transparent or tiny text as a last resort. */
export function spokenText(element: Element): string {
  return (
    textOf(element, (visibility) => visibility === 'shown' || visibility === 'clipped', pictureName) ||
    textOf(element, (visibility) => visibility !== 'absent') ||
    (element.checkVisibility() ? '' : collapseSpace(element.textContent).trim())
  );
}

/** Unseen text could carry an order, so it names only an element that shows no words, and only if it is short. */
function namingText(element: Element): { text: string; unseen: boolean } {
  const shown = textOf(element, (visibility) => visibility === 'shown', pictureName);
  const spoken = /[\p{L}\p{N}]/u.test(shown) ? shown : spokenText(element);
  const isShort = spoken.length <= MAX_UNSEEN_LENGTH && spoken.split(' ').length <= MAX_UNSEEN_WORDS;
  return spoken !== shown && isShort ? { text: spoken, unseen: true } : { text: shown, unseen: false };
}

function inputName(input: HTMLInputElement): string {
  if (input.type === 'image') return attribute(input, 'alt') || attribute(input, 'value') || 'Submit';
  if (input.type === 'submit') return attribute(input, 'value') || 'Submit';
  if (input.type === 'reset') return attribute(input, 'value') || 'Reset';
  return input.type === 'button' ? attribute(input, 'value') : '';
}

export function nameOf(element: Element, read: TextReader = (each) => namingText(each).text): string {
  const labelText = (label: Element): string => attribute(label, 'aria-label') || read(label);
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const joined = (labels: Iterable<Element>): string => [...labels].map(labelText).join(' ').trim();
  return (
    joined(ids.flatMap((id) => root.getElementById(id) ?? [])) ||
    attribute(element, 'aria-label') ||
    (element.localName === 'input' ? inputName(element as HTMLInputElement) : '') ||
    // Reading `labels` searches the whole document, which is too slow on a page with 50,000 buttons.
    (element.localName === 'button' && !element.id ? '' : joined((element as HTMLInputElement).labels ?? [])) ||
    (FIELD_ROLES.has(roleOf(element)) ? '' : attribute(element, 'alt') || read(element)) ||
    attribute(element, 'title') ||
    attribute(element, 'placeholder') ||
    attribute(element, 'aria-placeholder') ||
    dropdownText(element)
  );
}

/** Each text that labels a field, as it is shown and as it is spoken. A placeholder or a title is no label. */
export function labelsOf(element: Element): string[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const named = ids.flatMap((id) => root.getElementById(id) ?? []);
  const labels = element.matches('input, select, textarea, [id]') ? (element as HTMLInputElement).labels : null;
  const groups = [named, [...(labels ?? [])]];
  const texts = groups.flatMap((group) =>
    [group.map((label) => namingText(label).text), group.map(spokenText)].flatMap((each) => [...each, each.join(' ')]),
  );
  return [attribute(element, 'aria-label'), ...texts].filter(Boolean);
}

export interface Name {
  name: string;
  /** The name comes from text that a person cannot see. */
  unseen?: boolean;
}

/** The name that the planner is shown. With `hiddenText`, nothing is kept out of it. */
export function readName(element: Element, hiddenText: boolean): Name {
  if (hiddenText) return { name: nameOf(element, spokenText) };
  let unseen = false;
  const name = nameOf(element, (each) => {
    const naming = namingText(each);
    unseen ||= naming.unseen;
    return naming.text;
  });
  return { name, unseen };
}

/** A custom dropdown with no label is named by the text that it shows. */
function dropdownText(element: Element): string {
  const isDropdown = element.getAttribute('role') === 'combobox' && element.localName !== 'input';
  return isDropdown && !(element as HTMLElement).isContentEditable ? shownText(element) : '';
}
