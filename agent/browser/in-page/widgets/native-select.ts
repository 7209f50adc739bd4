// Runs in the page. Reads and sets a native <select>.
import { isDisabled, labelOf, optionsOf } from '../controls.ts';
import { DISABLED, type Refusal } from '../input.ts';
import { dispatchChange } from './focus.ts';

export interface Option {
  id: number;
  label: string;
  /** Other texts that name the option whole. The last one tells it from options with the same label. */
  aliases: string[];
  value?: string;
  disabled: boolean;
  selected: boolean;
}

/** The widget that a page draws in place of a <select>, which it keeps only for the form's sake. */
export function replacementOf(select: Element): HTMLElement | undefined {
  if (!select.matches('select[tabindex="-1"]')) return undefined;
  return select.nextElementSibling?.querySelector<HTMLElement>('[role=combobox]') ?? undefined;
}

/** A <select> and the widget in its place are one control, so a target that fits both is not ambiguous. */
export function withoutReplaced<T extends { element: Element }>(matches: T[]): T[] {
  const elements = new Set<Element | undefined>(matches.map(({ element }) => element));
  return matches.filter(({ element }) => !elements.has(replacementOf(element)));
}

function describeOption(option: HTMLOptionElement): Option {
  const { index, value, selected } = option;
  const label = labelOf(option);
  const group = option.closest('optgroup')?.label.trim();
  const aliases = [group ? `${group} > ${label}` : `${label} (${value})`];
  return { id: index, label, aliases, value, selected, disabled: option.matches(':disabled') };
}

/** Returns undefined for any other element. */
export function readNative(element: Element) {
  if (element.localName !== 'select') return undefined;
  const select = element as HTMLSelectElement;
  return {
    multiple: select.multiple,
    replaced: !!replacementOf(select),
    options: optionsOf(select).map(describeOption),
  };
}

/** The browser draws the open list outside the page, where no input can be sent, so the options are set directly. */
export function chooseNative(element: HTMLElement, indexes: number[]): Refusal | undefined {
  if (isDisabled(element)) return DISABLED;
  if (element.closest('[inert]') || document.querySelector(':modal')?.contains(element) === false)
    return { refused: 'target', why: 'is behind a dialog', temporary: true };
  const select = element as HTMLSelectElement;
  select.focus();
  if (select.multiple) for (const option of select.options) option.selected = indexes.includes(option.index);
  else select.selectedIndex = indexes[0] ?? -1;
  dispatchChange(select);
  return undefined;
}
