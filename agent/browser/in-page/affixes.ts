// Finds the parts of a number that only its styles show, such as a minus sign that is drawn by ::before.
import type { Layout } from './layout.ts';
import { copiesOf } from './style-copies.ts';
import { rulesIn, styleSheets, type Rule } from './style-rules.ts';

type Affixes = [before: string, after: string];
type Root = Document | ShadowRoot;

const PSEUDO = /::?(before|after)\b/g;
const MAY_BE_SIGN = /[-−–+()%▲△▴▼▽▾↑↓\p{Sc}]/u;
/** Only signs match, so a style sheet cannot send words to the model. A dash and a space make a bullet, not a sign. */
const PREFIX = /^(?=.)([-−–+(]|[▲△▴▼▽▾↑↓] ?)?([A-Z]{0,2}\p{Sc} ?[-−(]?)?$/u;
const SUFFIX = /^(?=.)( ?[%▲△▴▼▽▾↑↓\p{Sc}])?\)?$/u;
const NUMBER = /^\P{L}*(?:[A-Z]{1,3}\P{L}*)?\d\P{L}*(?:[A-Z]{3})?$/u;
const MAX_NUMBER_LENGTH = 40;
/** This broad selector is used when the real ones are unknown, as in a style sheet from another origin. */
const ANY_STYLED = '[class], [class] > *';

const selectorsBySheet = new WeakMap<CSSStyleSheet, { length: number; selectors: string[] }>();
let selectorByRoot: Map<Node, string> | undefined;

function signSelectors(rules: Rule[]): string[] {
  return rules
    .filter(({ selectorText, style }) => /:(before|after)/.test(selectorText) && MAY_BE_SIGN.test(style.content))
    .map(({ selectorText }) => (selectorText.includes('&') ? ANY_STYLED : selectorText.replace(PSEUDO, ':where(*)')));
}

function cachedSignSelectors(sheet: CSSStyleSheet): string[] {
  try {
    const { length } = sheet.cssRules;
    if (selectorsBySheet.get(sheet)?.length !== length)
      selectorsBySheet.set(sheet, { length, selectors: signSelectors(rulesIn(sheet)) });
    return selectorsBySheet.get(sheet)?.selectors ?? [];
  } catch {
    return copiesOf(sheet)?.flatMap(cachedSignSelectors) ?? [ANY_STYLED];
  }
}

/** A selector for the elements that some rule may give a sign. Reading every pseudo-element's style would be slow. */
function signedElementSelector({ element, group }: Layout): string {
  // An element whose children share styles is never in a shadow tree, so its root need not be looked up.
  const root = group.childGroups ? document : (element.getRootNode() as Root);
  if (!selectorByRoot) queueMicrotask(() => (selectorByRoot = undefined));
  let selector = (selectorByRoot ??= new Map<Node, string>()).get(root);
  if (selector === undefined) {
    const all = new Set(styleSheets(root).flatMap(cachedSignSelectors));
    selectorByRoot.set(root, (selector = all.size > 0 ? `:is(${[...all].join()})` : ''));
  }
  return selector;
}

/** Checks only the first text nodes. That rules out most elements without reading all their text. */
function hasWord(element: Element): boolean {
  for (let node = element.firstChild; node; node = node.firstChild ?? node.nextSibling)
    if (node.nodeType === 3 && /[a-z]/.test((node as Text).data)) return true;
  return false;
}

function pseudoSign(element: Element, pseudo: string, allowed: RegExp): string {
  const style = getComputedStyle(element, pseudo);
  const sign = /^"([^"]*)"( \/ .*)?$/.exec(style.content)?.[1]?.replaceAll('\u00a0', ' ') ?? '';
  if (!allowed.test(sign) || style.display === 'none' || style.visibility !== 'visible') return '';
  // A dash or a plus that stands apart from the number is a list's bullet.
  const apart = style.position === 'absolute' || parseFloat(style.marginRight) + parseFloat(style.paddingRight) > 4;
  return /^[-–+]$/.test(sign) && (apart || element.localName === 'li') ? '' : sign;
}

function styledSigns(element: Element): Affixes | undefined {
  // An empty element may draw the sign of the figure that follows it.
  const text = element.textContent.trim() || (element.nextSibling?.textContent?.trim() ?? '');
  if (text.length > MAX_NUMBER_LENGTH || !NUMBER.test(text)) return undefined;
  const found: Affixes = [pseudoSign(element, '::before', PREFIX), pseudoSign(element, '::after', SUFFIX)];
  // A dash between two numbers is part of a range or a date, and not a minus sign.
  if (/^[-–]$/.test(found[0]) && /\d$/.test(element.previousSibling?.textContent ?? '') && !element.matches('td, div'))
    found[0] = '';
  return found.some(Boolean) ? found : undefined;
}

/** Returns the decimal mark that is implied when two raised digits follow an amount of money, as in $19⁹⁹. */
function impliedDecimalMark(
  { element, style, position }: Layout,
  isLegible: (text: Text) => boolean,
): Affixes | undefined {
  const raised = /super|top/.test(style.verticalAlign) || (position === 'relative' && parseFloat(style.top) < 0);
  if (!raised || element.matches('a, [role=doc-noteref]')) return undefined;
  const walker = document.createTreeWalker(element.parentNode ?? element, NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  let before = '';
  for (let count = 0; count < 4 && walker.previousNode(); count++)
    if (isLegible(walker.currentNode as Text)) before = (walker.currentNode as Text).data + before;
  const [, currency, separator] = /(\p{Sc} ?)?(?<![\d.,])\d+(?:([.,])\d{3})*$/u.exec(before) ?? [];
  const priced = currency ?? (/^\s*\p{Sc}/u.test(element.nextSibling?.textContent ?? '') && /(^|\s)\d+$/.test(before));
  return priced ? [separator === '.' ? ',' : '.', ''] : undefined;
}

/** A caret keeps 10 with a 3 that a style raises from being read as 103. */
function impliedCaret({ element, style, tag }: Layout): Affixes | undefined {
  const followsDigit = tag !== 'sup' && tag !== 'a' && /\d$/.test(element.previousSibling?.textContent ?? '');
  return followsDigit && /^-?\d+$/.test(element.textContent) && style.verticalAlign === 'super' ? ['^', ''] : undefined;
}

export function findAffixes(layout: Layout, isLegible: (text: Text) => boolean): Affixes | undefined {
  const { element, display } = layout;
  const mayBeCents = display.startsWith('inline') && element.previousSibling && !element.firstElementChild;
  const cents = mayBeCents && /^\d\d$/.test(element.textContent) ? impliedDecimalMark(layout, isLegible) : undefined;
  const signSelector = signedElementSelector(layout);
  const mayBeSigned =
    signSelector && !hasWord(element) && element.childElementCount < 5 && element.matches(signSelector);
  const caret = mayBeCents ? impliedCaret(layout) : undefined;
  return cents ?? caret ?? (mayBeSigned ? styledSigns(element) : undefined);
}
