// Finds the dialogs and menus that lie in front of the page.
import { getLayout, type Layout } from '../layout.ts';
import { isSeen } from '../visible.ts';

const OVERLAY_ROLES = new Set(['dialog', 'alertdialog', 'menu', 'listbox']);

/** Finds the fixed element that covers the middle of the window. Many modals have no role to be recognised by. */
export function findOverlay(): Element | undefined {
  let outermost: Element | undefined;
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  for (let layout = middle ? getLayout(middle) : undefined; layout; layout = layout.parent)
    if (layout.position === 'fixed') outermost = layout.element;
  return outermost;
}

export function declaresOverlay(layout: Layout, role: string | null): boolean {
  return (layout.tag === 'dialog' || (role !== null && OVERLAY_ROLES.has(role))) && isSeen(layout);
}
