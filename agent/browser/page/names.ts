// In the page: an element's role and accessible name.
// dom-accessibility-api would do this, but it is many times slower and lets disguised text into names.
import { fold, shownText, textOf } from './visible.ts';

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

/** What these hold is their value or their items, never their name. */
export const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton', 'slider']);

/** The ARIA role, or '' for an element that has none. */
export function roleOf(element: Element): string {
  const stated = element.getAttribute('role')?.trim().split(/\s/)[0];
  const tag = element.localName;
  const mute = stated === 'presentation' || stated === 'none';
  if (stated && !(mute && element.matches('a[href], button, input, select, textarea'))) return stated.toLowerCase();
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
  return fold(element.getAttribute(name) ?? '').trim();
}

function pictureName(element: Element): string | undefined {
  if (element.getAttribute('aria-hidden') === 'true') return '';
  const label = attribute(element, 'aria-label');
  if (element.localName === 'img') return label || attribute(element, 'alt') || attribute(element, 'title');
  if (element.localName === 'svg') return label || fold(element.querySelector('title')?.textContent ?? '').trim();
  return label && element.textContent.trim() === '' ? label : undefined;
}

/** Text clipped away for screen readers counts. Disguised text counts only where there is nothing else. */
function contentName(element: Element): string {
  return (
    textOf(element, (sight) => sight === 'shown' || sight === 'clipped', pictureName) ||
    textOf(element, (sight) => sight !== 'absent')
  );
}

function labelText(label: Element): string {
  return (
    attribute(label, 'aria-label') ||
    contentName(label) ||
    (label.checkVisibility() ? '' : fold(label.textContent).trim())
  );
}

function inputName(input: HTMLInputElement): string {
  if (input.type === 'image') return attribute(input, 'alt') || attribute(input, 'value') || 'Submit';
  if (input.type === 'submit') return attribute(input, 'value') || 'Submit';
  if (input.type === 'reset') return attribute(input, 'value') || 'Reset';
  return input.type === 'button' ? attribute(input, 'value') : '';
}

export function nameOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const joined = (labels: Iterable<Element>): string => [...labels].map(labelText).join(' ').trim();
  return (
    joined(ids.flatMap((id) => root.getElementById(id) ?? [])) ||
    attribute(element, 'aria-label') ||
    (element.localName === 'input' ? inputName(element as HTMLInputElement) : '') ||
    // Looking for labels searches the whole document, which a page of 50,000 buttons cannot afford.
    (element.localName === 'button' && !element.id ? '' : joined((element as HTMLInputElement).labels ?? [])) ||
    (FIELD_ROLES.has(roleOf(element)) ? '' : attribute(element, 'alt') || contentName(element)) ||
    attribute(element, 'title') ||
    attribute(element, 'placeholder') ||
    attribute(element, 'aria-placeholder') ||
    (element.localName === 'input' || !FIELD_ROLES.has(roleOf(element)) ? '' : uneditedText(element))
  );
}

/** A custom dropdown with no label goes by what it shows. */
function uneditedText(element: Element): string {
  return element.getAttribute('role') === 'combobox' && !(element as HTMLElement).isContentEditable
    ? shownText(element)
    : '';
}
