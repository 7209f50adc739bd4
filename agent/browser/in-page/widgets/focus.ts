// Runs in the page. Finds the fields that take text, and moves the focus.
import { fieldBehind, isDisabled } from '../controls.ts';
import { DISABLED, isWithin, type Refusal } from '../input.ts';
import { documentId, idOf, type Ref } from '../registry.ts';
import { shadowOf } from '../sight/shadow.ts';
import { childrenOf } from '../visible.ts';

const NOT_TEXT = /^(checkbox|radio|file|submit|button|reset|image|hidden)$/;

export const refOf = (element: Element): Ref => ({ document: documentId, id: idOf(element) });

/** The elements under this one, through open shadow roots. */
export function descendants(node: Node): HTMLElement[] {
  return childrenOf(node).flatMap((child) =>
    child.nodeType === 1 ? [child as HTMLElement, ...descendants(child)] : [],
  );
}

export function takesText(element: Element): element is HTMLInputElement {
  if (element.localName === 'input') return !NOT_TEXT.test((element as HTMLInputElement).type);
  if (element.localName === 'textarea' || Reflect.get(element, 'editContext')) return true;
  return element.hasAttribute('contenteditable') && (element as HTMLElement).isContentEditable;
}

export function fieldsIn(element: Element): HTMLInputElement[] {
  if (takesText(element)) return [element];
  return descendants(element)
    .filter(takesText)
    .filter((field) => field.checkVisibility({ visibilityProperty: true }) && field.ariaHidden !== 'true');
}

export function focused(): HTMLElement | null {
  let active = document.activeElement;
  for (let inner; (inner = active && shadowOf(active)?.activeElement);) active = inner;
  return active as HTMLElement | null;
}

export function focusedField(): Ref | undefined {
  const active = focused();
  return active && takesText(active) ? refOf(active) : undefined;
}

export function blur(): void {
  focused()?.blur();
}

/** Gives the focus to the element, or to the only field in it. A widget may pass the focus on to a part of itself. */
export function focus(element: HTMLElement): Refusal | undefined {
  if (isDisabled(fieldBehind(element) ?? element)) return DISABLED;
  const before = focused();
  element.focus();
  const after = focused();
  if (after === element || (after !== before && isWithin(after, element))) return undefined;
  const fields = fieldsIn(element);
  const inner = (element as HTMLLabelElement).control ?? (fields.length === 1 ? fields[0] : undefined);
  inner?.focus();
  if (inner && focused() === inner) return undefined;
  return {
    refused: 'target',
    why: 'cannot take the focus, so keys would go to something else. Click it, or close the dialog in front of it',
  };
}

export function dispatchChange(field: Element): void {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}
