// Runs in the page. Finds what a widget draws in place of a control that it keeps only for keys and screen readers.
import { getLayout } from '../layout.ts';
import { readName, roleOf } from '../names.ts';
import { hasClickListener } from '../sight/listeners.ts';
import { isDrawn, isSeen } from '../visible.ts';

const KEPT_FOR_KEYS = '[role=combobox], input[type=checkbox], input[type=radio], textarea';
/** The control is often inside a wrapper that hides it, and that is inside the face. */
const LEVELS = 2;

/** An editor listens on the surface that fills it, and not on its own element. */
function takesClicks(element: Element): boolean {
  const { clientWidth, clientHeight } = element;
  const fills = (child: Element): boolean =>
    child.clientWidth > clientWidth * 0.9 && child.clientHeight > clientHeight * 0.9 && !child.matches('a, button');
  const surfaces = [element, ...[...element.children].filter(fills)];
  return surfaces.some(hasClickListener) || getLayout(element).style.cursor === 'pointer';
}

/** Returns the seen element that takes the clicks for an unseen control, and for no other control. */
export function faceOf(control: Element): Element | undefined {
  const layout = getLayout(control);
  if (!control.matches(KEPT_FOR_KEYS) || !isDrawn(layout) || isSeen(layout)) return undefined;
  for (let up = layout.parent, level = 0; up && level < LEVELS; up = up.parent, level++) {
    const { element } = up;
    if (
      element.matches('body, form') ||
      element.querySelectorAll(`${KEPT_FOR_KEYS}, input:not([type=hidden])`).length > 1
    )
      break;
    if (takesClicks(element) && isSeen(up)) return element;
  }
  return undefined;
}

/** The page's text lists the faces, so a target is looked for among these controls only if it fits nothing else. */
export function controlsBehindFaces(hiddenText: boolean): { element: Element; role: string; name: string }[] {
  const controls = [...document.querySelectorAll(KEPT_FOR_KEYS)].filter(faceOf);
  return controls.map((element) => ({ element, role: roleOf(element), name: readName(element, hiddenText).name }));
}
