// A field's path within a row, `[+N] [CSS] [@attribute] [| template]`, and reading it.
import { isShown } from './sight.ts';
import { slotFinder, withoutCounts } from './slots.ts';
import type { Shown } from '../messages.ts';
import { fold, wildcard } from '../words.ts';
import { absolute, fieldValue, ownText, shownIn, textIn } from './content.ts';

export interface Path {
  offset: number;
  css: string;
  attribute?: string;
  template?: string;
}

export class PathError extends Error {}

/** Takes in a scale, so that "1.2k" is never read as 1.2. */
const NUMBER = '(?<![\\d.,])([-−]?\\d(?:[\\d.,]*\\d)?(?:[kmb](?![a-z]))?)(?![\\d]|[.,]\\d)';

export function checkSelector(css: string, whole = css): void {
  try {
    document.createDocumentFragment().querySelector(css);
  } catch {
    throw new PathError(`${JSON.stringify(whole)} is not valid CSS.`);
  }
}

export function parsePath(text: string): Path {
  const [, where = '', template] = /^(.*?)(?:(?:^|\s)\|\s(.*))?$/s.exec(text.trim()) ?? [];
  const [, offset = '0', css = '', attribute] = /^(?:\+(\d+))?(.*?)(?:@([\w:-]+))?$/s.exec(where.trim()) ?? [];
  const path = { offset: Number(offset), css: css.trim() === '.' ? '' : css.trim(), attribute, template };
  for (const part of path.css.split('>>>')) if (part.trim()) checkSelector(`:scope ${part}`, path.css);
  if (template !== undefined && template.match(/\{#?\}/g)?.length !== 1)
    throw new PathError(`The template ${JSON.stringify(template)} needs exactly one {} or {#}.`);
  return path;
}

export function printPath({ offset, css, attribute, template }: Path): string {
  const parts = [offset && `+${offset}`, css, attribute && `@${attribute}`].filter(Boolean);
  return (parts.join(' ') || '.') + (template ? ` | ${template}` : '');
}

export function cutter(template: string): (text: string) => string | undefined {
  const [before = '', after = ''] = fold(template).split(/\{#?\}/);
  // A space beside a `*` is optional, so that `* by {}` also fits a text that starts with "by".
  const open = wildcard(before.replace(/^\* (?=\S)/, '*\0')).replace('\0', '(?:^|\\s)');
  const close = wildcard(after.replace(/(?<=\S) \*$/, '\0*')).replace('\0', '(?:\\s|$)');
  const expression = new RegExp(`^${open}${template.includes('{#}') ? NUMBER : '(.+?)'}${close}$`, 'i');
  return (text) => expression.exec(text)?.[1]?.trim();
}

export function select(start: Element, css: string): Element[] {
  let found = [start];
  for (const [index, part] of (css.includes(':nth-last') ? withoutCounts(css) : css).split('>>>').entries()) {
    const inner = part.trim();
    if (index > 0) found = found.flatMap(({ shadowRoot }) => [...(shadowRoot?.querySelectorAll(inner || '*') ?? [])]);
    else if (inner) found = [...start.querySelectorAll(`:scope ${inner}`)];
  }
  return found;
}

export function contentOf(element: Element, attribute: string | undefined): string {
  if (attribute === undefined) return textIn(element);
  if (attribute === 'own') return ownText(element);
  if (!isShown(element)) return '';
  const value = (attribute === 'value' ? fieldValue(element) : undefined) ?? element.getAttribute(attribute) ?? '';
  return value && (attribute === 'href' || attribute === 'src') ? absolute(value) : fold(value);
}

/** The row's sibling at this offset, unless another row comes first. */
export function siblingAt(row: Element, offset: number, rows: Set<Element>): Element | undefined {
  let at: Element | null = row;
  for (let step = 0; step < offset; step++) {
    at = at.nextElementSibling;
    if (!at || rows.has(at)) return undefined;
  }
  return at;
}

const isStruck = (element: Element): boolean =>
  !!element.closest('del, s') || getComputedStyle(element).textDecorationLine.includes('line-through');

/** An old price comes before the one that holds. */
export function standing(matches: Element[]): Element[] {
  const current = matches.length > 1 ? matches.filter((each) => !isStruck(each)) : [];
  return current.length > 0 ? current : matches;
}

/** What a reader met on its way. */
export interface Snags {
  /** Rows in which a field could be found by nothing but its position, though they have more or fewer parts. */
  guessed: Set<Element>;
  /** The elements behind a row's empty fields. */
  blank(row: Element, matches: Element[]): void;
}

export function pathReader(path: Path, rows: Set<Element>, snags?: Snags): (row: Element) => Shown {
  const cut = path.template === undefined ? undefined : cutter(path.template);
  const startOf = (row: Element): Element | undefined => siblingAt(row, path.offset, rows);
  const place = slotFinder(path.css, rows, startOf);
  // The words of a template say what the value is, wherever it stands.
  const worded = /\p{L}/u.test(path.template ?? '');
  return (row) => {
    const start = startOf(row);
    const placing = start && place(start);
    const [from, css] = placing ? [placing.part, placing.rest] : [start, path.css];
    const matches = from ? select(from, css) : [];
    for (const element of standing(matches)) {
      const content = contentOf(element, path.attribute);
      const text = cut ? cut(content) : content;
      if (!text) continue;
      if (placing && !placing.sure && !worded) snags?.guessed.add(row);
      return path.attribute && path.attribute !== 'own' ? text : shownIn([element], text);
    }
    if (matches.length > 0) snags?.blank(row, matches);
    return '';
  };
}
