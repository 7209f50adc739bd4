// Remembers which events each element listens for, since the DOM has no way to ask.

const CLICKS = ['click', 'mousedown'];
const OTHER_CLICKS = ['dblclick', 'contextmenu', 'mouseup', 'pointerdown', 'pointerup'];
const PRESSES = ['mousedown', 'pointerdown', 'dragstart'];
const HOVERS = ['mouseover', 'mouseenter', 'mousemove', 'pointerover', 'pointerenter', 'pointermove'];
const DROPS = ['drop', 'dragover'];
/** An element that listens for more kinds of event than this is a framework's root, which serves all inside it. */
const MOST_TYPES = 20;

const listened = new WeakMap<Element, Set<string>>();

export function noteListener(element: Element, type: string): void {
  listened.set(element, (listened.get(element) ?? new Set<string>()).add(type));
}

export function hasClickListener(element: Element): boolean {
  const types = listened.get(element);
  return types !== undefined && CLICKS.some((type) => types.has(type));
}

function listenerTest(wanted: string[]): (element: Element) => boolean {
  const properties = wanted.map((type) => `on${type}`);
  return (element) => {
    const types = listened.get(element);
    if (types && types.size <= MOST_TYPES && wanted.some((type) => types.has(type))) return true;
    return element.hasAttributes() && properties.some((name) => Reflect.get(element, name));
  };
}

export const listensForClicks = listenerTest([...CLICKS, ...OTHER_CLICKS]);
export const listensForPress = listenerTest(PRESSES);
export const listensForHover = listenerTest(HOVERS);
export const listensForDrop = listenerTest(DROPS);
/** A quick test that rules out most elements. */
export const mayListen = (element: Element): boolean => listened.has(element) || element.hasAttributes();
