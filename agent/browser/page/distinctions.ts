// In the page: what its style sheets and animations can tell apart among elements that have the same markup.
import type { Rule } from './sheets.ts';

/** Each of these searches the whole document. */
const MOST_SELECTORS = 150;
/** Only tags and classes along the line of ancestors, which are markup. */
const BY_ANCESTRY = /^[^:|#+~]*$/;
const BRACKETS = /\([^()]*\)|\[[^[\]]*\]/;
/** A value that differs from element to element under one rule. */
export const BY_ELEMENT = /attr\(|sibling-|random\(/i;

/** The selectors of a list. In `shape`, what is escaped is blanked out, and so is what is in brackets, after a `|`. */
function selectorsIn(list: string): { selector: string; shape: string }[] {
  let shapes = list.replace(/\\.|"(?:\\.|[^"\\])*"/gs, (part) => '_'.repeat(part.length));
  while (BRACKETS.test(shapes)) shapes = shapes.replace(BRACKETS, (part) => '|'.padEnd(part.length, '_'));
  let at = 0;
  return shapes.split(',').map((shape) => ({ shape, selector: list.slice(at, (at += shape.length + 1) - 1) }));
}

/** Most of a framework's rules name a class that the page does not use. */
function needsAbsentClass(selector: string, shape: string, classes: Set<string>): boolean {
  return [...shape.matchAll(/\.[\w-]+(?![\w-]|[^ -~])/g)].some(({ 0: { length }, index }) => {
    const name = selector.slice(index + 1, index + length).toLowerCase();
    return !/\\[\da-f]/.test(name) && !classes.has(name.replace(/\\(.)/g, '$1'));
  });
}

/** The selectors that go by more than markup. Undefined if no search can show what some rule does. */
function tellingSelectors(rules: Rule[]): Set<string> | undefined {
  const lists = new Set([...document.querySelectorAll('[class]')].map((each) => each.getAttribute('class')));
  const classes = new Set([...lists].join(' ').toLowerCase().split(/\s+/));
  const found = new Set<string>();
  for (const { selectorText, style, relative } of rules)
    for (const { selector, shape } of selectorsIn(selectorText)) {
      if (shape.includes('::') || needsAbsentClass(selector, shape, classes)) continue;
      if (relative || BY_ELEMENT.test(style.cssText)) return undefined;
      if (!BY_ANCESTRY.test(shape) && found.add(selector).size > MOST_SELECTORS) return undefined;
    }
  return found;
}

/** Elements with the same markup and the same entry here, or none, get the same style. Undefined if that is unsure. */
export function distinctions(rules: Rule[]): Map<Element, string> | undefined {
  const selectors = tellingSelectors(rules);
  if (!selectors) return undefined;
  const found = new Map<Element, string>();
  try {
    for (const [number, selector] of [...selectors].entries())
      for (const element of document.querySelectorAll(selector))
        found.set(element, `${found.get(element) ?? ''} ${number}`);
  } catch {
    // A style sheet may hold a selector that a search may not, such as one with a namespace.
    return undefined;
  }
  for (const [number, { effect }] of document.getAnimations().entries())
    if (effect instanceof KeyframeEffect && effect.target) found.set(effect.target, ` moving ${number}`);
  return found;
}
