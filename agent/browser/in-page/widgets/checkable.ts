// Runs in the page. Reads whether a box, a switch or a radio button is on.
import type { Refusal } from '../input.ts';
import { parentOf } from '../layout.ts';
import { roleOf } from '../names.ts';
import type { Ref } from '../registry.ts';
import { descendants, refOf } from './focus.ts';

const NATIVE = 'input[type=checkbox], input[type=radio]';
const CHECKABLE = `${NATIVE}, [aria-checked], [aria-pressed], [role=option][aria-selected]`;

type State = 'checked' | 'unchecked' | 'mixed';

export interface CheckedState {
  state: State;
  radio: boolean;
  /** What to click. In a row that holds a box, a click on the row itself may do something else. */
  ref: Ref;
}

/** A rating marks every star up to its value as checked, so only the last of them is the chosen one. */
function hasLaterChecked(radio: Element): boolean {
  for (let up = parentOf(radio); up; up = parentOf(up)) {
    const radios = [...up.querySelectorAll('[role=radio]')];
    if (radios.length > 1) return radios.slice(radios.indexOf(radio) + 1).some((each) => each.ariaChecked === 'true');
  }
  return false;
}

const lastReadings = new WeakMap<Element, { native: State; declared: State; state: State }>();

function declaredState(box: Element): State {
  const declared = box.ariaChecked ?? box.ariaPressed ?? box.ariaSelected;
  if (declared === 'mixed') return 'mixed';
  return declared === 'true' && !(roleOf(box) === 'radio' && hasLaterChecked(box)) ? 'checked' : 'unchecked';
}

/** A native box with aria-checked may keep only one of the two up to date. The one that changed last is believed. */
function stateOf(box: HTMLInputElement): State {
  const declared = declaredState(box);
  if (!box.matches(NATIVE)) return declared;
  if (box.indeterminate) return 'mixed';
  const native = box.checked ? 'checked' : 'unchecked';
  if (box.ariaChecked === null) return native;
  const last = lastReadings.get(box);
  let state = last?.state ?? 'mixed';
  if (native === declared || (last && last.declared !== declared)) state = declared;
  else if (last && last.native !== native) state = native;
  lastReadings.set(box, { native, declared, state });
  return state;
}

export function checkedState(element: HTMLElement): CheckedState | Refusal {
  const own = (element as HTMLLabelElement).control ?? element;
  const boxes = own.matches(CHECKABLE) ? [own] : descendants(element).filter((each) => each.matches(CHECKABLE));
  const [box] = boxes;
  if (!box || boxes.some((each) => !box.contains(each)))
    return { refused: 'invalid', why: 'does not say whether it is checked. Use click' };
  const isInside = box !== own && box.getBoundingClientRect().width > 4;
  return {
    state: stateOf(box as HTMLInputElement),
    radio: roleOf(box) === 'radio',
    ref: refOf(isInside ? box : element),
  };
}
