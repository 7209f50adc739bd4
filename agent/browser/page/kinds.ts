// In the page: which elements are sure to have the same style, so that a large page's styles are each read once.
// Two elements are of one kind if their parents are, their markup agrees, and no rule tells them apart.
import { BY_ELEMENT, distinctions } from './distinctions.ts';
import { rulesIn, sheetsOf, type Rule } from './sheets.ts';

/** Studying the rules pays only after this many elements, and one more for each rule. */
const LARGE = 1000;
/** The browser's own rules go by their state, or something that cannot be read may style what they hold. */
const APART_TAG = /-|^(details|summary|dialog|input|select|textarea|button|object|video|audio|svg|math)$/;
const APART_ATTRIBUTE = /^(popover|is)$/;
/** The attributes whose values give a style. Only a selector can make the others' matter. */
const STYLING = new Set(
  'class style hidden contenteditable dir type align valign size color bgcolor background'.split(' '),
);

/** One object for each sequence of tag and attributes, reached part by part: joining the parts would take longer. */
interface Markup {
  next: Map<string, Markup>;
  /** Neither such an element nor anything in it shares a kind. */
  apart: boolean;
}

export class Kind {
  /** That of its first element. Lengths that come from layout are that element's alone. */
  readonly style: CSSStyleDeclaration;
  readonly display: string;
  /** The kinds of its elements' children. Absent where nothing is shared. */
  readonly inner?: Map<Markup, Kind>;

  // Each of the rest is filled in when first needed.
  opacity?: number;
  box?: { position: string; cuts: boolean; hidden: boolean; faded: boolean };
  drawn?: boolean;
  pointer?: boolean;
  keepsLines?: boolean;
  /** The colour behind it. */
  ground?: number[];
  /** Its text's colour differs from that. */
  contrasts?: boolean;

  constructor(element: Element, sharing: boolean) {
    this.style = getComputedStyle(element);
    this.display = this.style.display;
    this.inner = sharing ? new Map() : undefined;
  }
}

const markups: Markup = { next: new Map(), apart: false };
let met = 0;
let rules: Rule[] | undefined;
let distinct: Map<Element, string> | undefined;

function then(markup: Markup, part: string, apart?: RegExp): Markup {
  let next = markup.next.get(part);
  if (!next) markup.next.set(part, (next = { next: new Map(), apart: markup.apart || !!apart?.test(part) }));
  return next;
}

function markupOf(element: Element, tag: string): Markup {
  let markup = then(markups, tag, APART_TAG);
  for (const name of element.hasAttributes() ? element.getAttributeNames() : []) {
    markup = then(markup, name, APART_ATTRIBUTE);
    if (STYLING.has(name)) markup = then(markup, element.getAttribute(name)!, BY_ELEMENT);
  }
  const distinction = distinct?.get(element);
  return distinction ? then(markup, distinction) : markup;
}

function allRules(): Rule[] | undefined {
  try {
    return sheetsOf(document).flatMap(rulesIn);
  } catch {
    return undefined;
  }
}

export function kindOf(element: Element, tag: string, { inner }: Kind): Kind {
  if (++met === LARGE) rules = allRules();
  if (rules && met === LARGE + rules.length) distinct = distinctions(rules);
  const givenUp = !distinct && met >= LARGE + (rules?.length ?? 0);
  if (!inner || givenUp || element.shadowRoot) return new Kind(element, false);
  const markup = markupOf(element, tag);
  let kind = inner.get(markup);
  if (kind) return kind;
  kind = new Kind(element, !markup.apart);
  if (distinct && !markup.apart) inner.set(markup, kind);
  return kind;
}

export function forgetKinds(): void {
  met = 0;
  rules = distinct = undefined;
  markups.next.clear();
}
