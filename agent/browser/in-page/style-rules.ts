// Reads the page's style rules, and finds the elements that those rules can style differently despite equal markup.
import { rulesOrCopy } from './style-copies.ts';

/** Each selector costs a search of the whole document. A page that needs more searches shares no styles. */
const MAX_SELECTORS = 150;
/** Matches a selector made only of the tags and classes of an element and its ancestors, such as `.card > p`. */
const BY_ANCESTRY = /^[^:|#+~]*$/;
const BRACKETS = /\([^()]*\)|\[[^[\]]*\]/;
/** Matches a CSS value that can differ between the elements that one rule applies to, such as attr(). */
export const BY_ELEMENT = /attr\(|sibling-|random\(/i;

export interface Rule {
  selectorText: string;
  style: CSSStyleDeclaration;
  /** True inside @container, @scope or another rule, where the selector alone does not say what the rule applies to. */
  relative: boolean;
}

export function styleSheets(root: Document | ShadowRoot): CSSStyleSheet[] {
  return [...(root.styleSheets ?? []), ...(root.adoptedStyleSheets ?? [])];
}

type SheetReader = (sheet: CSSStyleSheet) => Iterable<CSSRule>;

function flatten(rules: Iterable<CSSRule>, relative: boolean, read: SheetReader): Rule[] {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? flatten(read(rule.styleSheet), relative, read) : [];
    if (rule instanceof CSSKeyframesRule) return [];
    const { cssRules, selectorText = '&', style } = rule as Partial<CSSStyleRule>;
    const own = style && (relative || rule instanceof CSSStyleRule) ? [{ selectorText, style, relative }] : [];
    if (!cssRules?.length) return own;
    return [...own, ...flatten(cssRules, relative || /(Style|Container|Scope)Rule$/.test(rule.constructor.name), read)];
  });
}

/** Throws if the sheet cannot be read, which is the case when it comes from another origin. */
export function rulesIn(sheet: CSSStyleSheet): Rule[] {
  return flatten(sheet.cssRules, false, ({ cssRules }) => cssRules);
}

/** Returns all the document's rules, with those of copied sheets, or undefined if a sheet cannot be read. */
export function allRules(): Rule[] | undefined {
  let isComplete = true;
  function read(sheet: CSSStyleSheet): CSSRule[] {
    const rules = rulesOrCopy(sheet);
    if (!rules) isComplete = false;
    return rules ?? [];
  }
  const rules = flatten(styleSheets(document).flatMap(read), false, read);
  return isComplete ? rules : undefined;
}

/**
 * Splits a list of selectors at its commas. A `shape` is the selector with its strings, escapes and brackets blanked
 * out: `a[href]` becomes `a|_____`.
 */
function splitSelectors(list: string): { selector: string; shape: string }[] {
  let shapes = list.replace(/\\.|"(?:\\.|[^"\\])*"/gs, (part) => '_'.repeat(part.length));
  while (BRACKETS.test(shapes)) shapes = shapes.replace(BRACKETS, (part) => '|'.padEnd(part.length, '_'));
  let at = 0;
  return shapes.split(',').map((shape) => {
    const selector = list.slice(at, at + shape.length);
    at += shape.length + 1;
    return { selector, shape };
  });
}

/** True if the selector needs a class that the page does not use, as most rules of a CSS framework do. */
function needsAbsentClass(selector: string, shape: string, classes: Set<string>): boolean {
  return [...shape.matchAll(/\.[\w-]+(?![\w-]|[^ -~])/g)].some(({ 0: { length }, index }) => {
    const name = selector.slice(index + 1, index + length).toLowerCase();
    return !/\\[\da-f]/.test(name) && !classes.has(name.replace(/\\(.)/g, '$1'));
  });
}

/** Returns the selectors that depend on more than markup, such as `tr:hover`, or undefined if searching cannot tell. */
function distinguishingSelectors(rules: Rule[]): Set<string> | undefined {
  const lists = new Set([...document.querySelectorAll('[class]')].map((each) => each.getAttribute('class')));
  const classes = new Set([...lists].join(' ').toLowerCase().split(/\s+/));
  const found = new Set<string>();
  for (const { selectorText, style, relative } of rules)
    for (const { selector, shape } of splitSelectors(selectorText)) {
      if (shape.includes('::') || needsAbsentClass(selector, shape, classes)) continue;
      if (relative || BY_ELEMENT.test(style.cssText)) return undefined;
      if (!BY_ANCESTRY.test(shape) && found.add(selector).size > MAX_SELECTORS) return undefined;
    }
  return found;
}

/**
 * Labels each element with the selectors and animations that single it out. Two elements with the same markup and the
 * same label have the same style. Returns undefined if that cannot be guaranteed on this page.
 */
export function labelDistinctElements(rules: Rule[]): Map<Element, string> | undefined {
  const selectors = distinguishingSelectors(rules);
  if (!selectors) return undefined;
  const found = new Map<Element, string>();
  try {
    for (const [number, selector] of [...selectors].entries())
      for (const element of document.querySelectorAll(selector))
        found.set(element, `${found.get(element) ?? ''} ${number}`);
  } catch {
    // Some selectors are valid in a style sheet but not in querySelectorAll, such as one with a namespace.
    return undefined;
  }
  for (const [number, { effect }] of document.getAnimations().entries())
    if (effect instanceof KeyframeEffect && effect.target) found.set(effect.target, ` moving ${number}`);
  return found;
}
