// A field's path within a row, `[+N] [CSS] [@attribute] [| template]`, and reading it.
import { isShown } from './sight.ts';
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
  for (const [index, part] of css.split('>>>').entries()) {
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

export function pathReader(path: Path, rows: Set<Element>): (row: Element) => Shown {
  const cut = path.template === undefined ? undefined : cutter(path.template);
  return (row) => {
    const start = siblingAt(row, path.offset, rows);
    const matches = start ? select(start, path.css) : [];
    // An old price comes before the one that holds.
    const standing = matches.length > 1 ? matches.filter((each) => !isStruck(each)) : [];
    for (const element of standing.length > 0 ? standing : matches) {
      const content = contentOf(element, path.attribute);
      const text = cut ? cut(content) : content;
      if (text) return path.attribute && path.attribute !== 'own' ? text : shownIn([element], text);
    }
    return '';
  };
}
