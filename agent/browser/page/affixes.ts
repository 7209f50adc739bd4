// In the page: the parts of a figure that only its styles show, such as a minus sign or the point before raised cents.
import type { Look } from './look.ts';
import { rulesIn, sheetsOf, type Rule } from './sheets.ts';

type Affixes = [before: string, after: string];
type Root = Document | ShadowRoot;

const PSEUDO = /::?(before|after)\b/g;
const MAY_BE_SIGN = /[-−–+()%\p{Sc}]/u;
/** A dash with a space after it is a bullet. Words never pass, so a style cannot speak to the model. */
const OPENS = /^(?=.)[-−–+(]?([A-Z]{0,2}\p{Sc} ?[-−(]?)?$/u;
const CLOSES = /^(?=.)( ?[%\p{Sc}])?\)?$/u;
const FIGURE = /^\P{L}*(?:[A-Z]{1,3}\P{L}*)?\d\P{L}*(?:[A-Z]{3})?$/u;
const LONGEST_FIGURE = 40;
/** Stands in for the rules that cannot be read, as another origin's cannot. */
const STYLED = '[class], [class] > *';

const sheets = new WeakMap<CSSStyleSheet, { length: number; selectors: string[] }>();
let roots: Map<Node, string> | undefined;

function selectorsIn(rules: Rule[]): string[] {
  return rules
    .filter(({ selectorText, style }) => /:(before|after)/.test(selectorText) && MAY_BE_SIGN.test(style.content))
    .map(({ selectorText }) => (selectorText.includes('&') ? STYLED : selectorText.replace(PSEUDO, ':where(*)')));
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  try {
    const { length } = sheet.cssRules;
    if (sheets.get(sheet)?.length !== length) sheets.set(sheet, { length, selectors: selectorsIn(rulesIn(sheet)) });
    return sheets.get(sheet)?.selectors ?? [];
  } catch {
    return [STYLED];
  }
}

/** A pseudo-element's style is slow to work out, so only elements that some rule may give a sign are asked. */
function bearersAround({ element, kind }: Look): string {
  // Nothing in a shadow tree shares its kind.
  const root = kind.inner ? document : (element.getRootNode() as Root);
  if (!roots) queueMicrotask(() => (roots = undefined));
  let selector = (roots ??= new Map<Node, string>()).get(root);
  if (selector === undefined) {
    const all = new Set(sheetsOf(root).flatMap(selectorsOf));
    roots.set(root, (selector = all.size > 0 ? `:is(${[...all].join()})` : ''));
  }
  return selector;
}

/** A quick look finds a word in most elements, which spares reading all their text. */
function hasWord(element: Element): boolean {
  for (let node = element.firstChild; node; node = node.firstChild ?? node.nextSibling)
    if (node.nodeType === 3 && /[a-z]/.test((node as Text).data)) return true;
  return false;
}

function drawn(element: Element, pseudo: string, allowed: RegExp): string {
  const style = getComputedStyle(element, pseudo);
  const sign = /^"([^"]*)"( \/ .*)?$/.exec(style.content)?.[1]?.replaceAll('\u00a0', ' ') ?? '';
  if (!allowed.test(sign) || style.display === 'none' || style.visibility !== 'visible') return '';
  const apart = style.position === 'absolute' || parseFloat(style.marginRight) + parseFloat(style.paddingRight) > 4;
  return /^[-–+]$/.test(sign) && (apart || element.localName === 'li') ? '' : sign;
}

function signs(element: Element): Affixes | undefined {
  // An empty element may draw the sign of the figure that follows it.
  const text = element.textContent.trim() || (element.nextSibling?.textContent?.trim() ?? '');
  if (text.length > LONGEST_FIGURE || !FIGURE.test(text)) return undefined;
  const found: Affixes = [drawn(element, '::before', OPENS), drawn(element, '::after', CLOSES)];
  // Between two figures, a dash makes a range or a date.
  if (/^[-–]$/.test(found[0]) && /\d$/.test(element.previousSibling?.textContent ?? '') && !element.matches('td, div'))
    found[0] = '';
  return found.some(Boolean) ? found : undefined;
}

/** The decimal mark that two raised digits imply, after a whole amount of money. */
function point({ element, style, position }: Look, shows: (text: Text) => boolean): Affixes | undefined {
  const raised = /super|top/.test(style.verticalAlign) || (position === 'relative' && parseFloat(style.top) < 0);
  if (!raised || element.matches('a, [role=doc-noteref]')) return undefined;
  const walker = document.createTreeWalker(element.parentNode ?? element, NodeFilter.SHOW_TEXT);
  walker.currentNode = element;
  let before = '';
  for (let count = 0; count < 4 && walker.previousNode(); count++)
    if (shows(walker.currentNode as Text)) before = (walker.currentNode as Text).data + before;
  const [, currency, group] = /(\p{Sc} ?)?(?<![\d.,])\d+(?:([.,])\d{3})*$/u.exec(before) ?? [];
  const priced = currency ?? (/^\s*\p{Sc}/u.test(element.nextSibling?.textContent ?? '') && /(^|\s)\d+$/.test(before));
  return priced ? [group === '.' ? ',' : '.', ''] : undefined;
}

export function affixesOf(look: Look, shows: (text: Text) => boolean): Affixes | undefined {
  const { element, display } = look;
  const mayBeCents = display.startsWith('inline') && element.previousSibling && !element.firstElementChild;
  const cents = mayBeCents && /^\d\d$/.test(element.textContent) ? point(look, shows) : undefined;
  const bearers = bearersAround(look);
  const mayBeSigned = bearers && !hasWord(element) && element.childElementCount < 5 && element.matches(bearers);
  return cents ?? (mayBeSigned ? signs(element) : undefined);
}
