// Runs in the page. Notices a radio button that ignores a click, as a locked rating does without declaring it.
import { roleOf } from '../names.ts';

let hasPageChanged = false;
let observer: MutationObserver | undefined;

const isUnchecked = (element: Element): boolean =>
  element.localName === 'input' ? !element.matches(':checked') : element.ariaChecked === 'false';

/** Returns false for anything but an unchecked radio button. Changes that the mouse's approach makes do not count. */
export function watchRadio(element: HTMLElement): boolean {
  if (roleOf(element) !== 'radio' || !isUnchecked(element)) return false;
  hasPageChanged = false;
  observer ??= new MutationObserver(() => (hasPageChanged = true));
  const changes = { subtree: true, childList: true, attributes: true, characterData: true };
  addEventListener('click', () => observer?.observe(document, changes), { capture: true, once: true });
  return true;
}

export function wasIgnored(element: HTMLElement): boolean {
  observer?.disconnect();
  return isUnchecked(element) && !hasPageChanged;
}
