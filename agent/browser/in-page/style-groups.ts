// Groups the elements that are sure to have the same style, so that a large page's styles are read once for each group.
// Two elements share a group if their parents do, their markup is the same, and no style rule tells them apart.
import { shadowOf } from './sight/shadow.ts';
import { allRules, BY_ELEMENT, labelDistinctElements, type Rule } from './style-rules.ts';

/** Analysing the rules takes time. So grouping starts only after this many elements, plus one for each rule. */
const MIN_ELEMENTS = 1000;
/** These are never grouped, because their style depends on their state or on rules that we cannot read. */
const UNGROUPED_TAG = /-|^(details|summary|dialog|input|select|textarea|button|object|video|audio|svg|math)$/;
const UNGROUPED_ATTRIBUTE = /^(popover|is)$/;
/** The values of these attributes affect style directly. Any other value matters only through a selector. */
const STYLE_ATTRIBUTES = new Set(
  'class style hidden contenteditable dir type align valign size color bgcolor background'.split(' '),
);

/** A node in a trie of tags and attributes. Equal markup leads to the same node, faster than building a string key. */
interface MarkupNode {
  next: Map<string, MarkupNode>;
  /** True if an element with this markup, and everything inside it, must not be grouped. */
  ungrouped: boolean;
}

export class StyleGroup {
  /** The style of the group's first element. Lengths that depend on layout, such as width, hold only for that one. */
  readonly style: CSSStyleDeclaration;
  readonly display: string;
  /** The groups of the members' children. It is undefined if the children must not be grouped. */
  readonly childGroups?: Map<MarkupNode, StyleGroup>;

  // The remaining fields are caches. Each is filled in when it is first needed.
  opacity?: number;
  box?: { position: string; clips: boolean; hidden: boolean; faded: boolean };
  drawn?: boolean;
  cursor?: string;
  keepsLines?: boolean;
  background?: number[];
  /** True if the text's colour differs enough from `background` to be seen. */
  contrasts?: boolean;

  constructor(element: Element, sharing: boolean) {
    this.style = getComputedStyle(element);
    this.display = this.style.display;
    this.childGroups = sharing ? new Map() : undefined;
  }
}

const markupRoot: MarkupNode = { next: new Map(), ungrouped: false };
let elementCount = 0;
let rules: Rule[] | undefined;
let labels: Map<Element, string> | undefined;

function descend(markup: MarkupNode, part: string, ungrouped?: RegExp): MarkupNode {
  let next = markup.next.get(part);
  if (!next)
    markup.next.set(part, (next = { next: new Map(), ungrouped: markup.ungrouped || !!ungrouped?.test(part) }));
  return next;
}

function findMarkupNode(element: Element, tag: string): MarkupNode {
  let markup = descend(markupRoot, tag, UNGROUPED_TAG);
  for (const name of element.hasAttributes() ? element.getAttributeNames() : []) {
    markup = descend(markup, name, UNGROUPED_ATTRIBUTE);
    if (STYLE_ATTRIBUTES.has(name)) markup = descend(markup, element.getAttribute(name)!, BY_ELEMENT);
  }
  const label = labels?.get(element);
  return label ? descend(markup, label) : markup;
}

export function findStyleGroup(element: Element, tag: string, { childGroups }: StyleGroup): StyleGroup {
  if (++elementCount === MIN_ELEMENTS) rules = allRules();
  if (rules && elementCount === MIN_ELEMENTS + rules.length) labels = labelDistinctElements(rules);
  const givenUp = !labels && elementCount >= MIN_ELEMENTS + (rules?.length ?? 0);
  if (!childGroups || givenUp || shadowOf(element)) return new StyleGroup(element, false);
  const markup = findMarkupNode(element, tag);
  let group = childGroups.get(markup);
  if (group) return group;
  group = new StyleGroup(element, !markup.ungrouped);
  if (labels && !markup.ungrouped) childGroups.set(markup, group);
  return group;
}

export function forgetStyleGroups(): void {
  elementCount = 0;
  rules = labels = undefined;
  markupRoot.next.clear();
}
