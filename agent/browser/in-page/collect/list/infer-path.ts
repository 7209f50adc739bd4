// Works out a path, and if need be a template, that finds an example's field in the other rows too.
import { labelKey } from '../../../../extract/match.ts';
import { cellText } from '../../../../extract/messages.ts';
import { ownText, selfAndAncestors, textIn } from '../content.ts';
import type { ValueMatch } from './like.ts';
import {
  pathReader,
  readContent,
  select,
  siblingAt,
  templateExtractor,
  withoutCounts,
  withoutStruckOut,
  type Path,
} from './path.ts';
import { nameSelectors, tagSelector } from './peers.ts';

const childrenMatching = (parent: ParentNode, selector: string): Element[] =>
  [...parent.children].filter((child) => child.matches(selector));

/** Builds one step of a selector, which selects `child` in its parent and the same field in each of `parents`. */
function stepTo(child: Element, parents: ParentNode[]): string {
  const parent = child.parentNode as ParentNode;
  const tag = tagSelector(child);
  const sameTag = childrenMatching(parent, tag);
  const nth = `:nth-of-type(${sameTag.indexOf(child) + 1})`;
  const coverage = (name: string): number => parents.filter((each) => childrenMatching(each, name).length > 0).length;
  const text = labelKey(textIn(child)).replaceAll(' ', '-');
  const names = nameSelectors(child).filter((name) => text.length < 3 || !name.toLowerCase().includes(text));

  // If other rows have another class in the same position, a class such as "overdue" names a value and not a field.
  const fromEnd = `:nth-last-of-type(${sameTag.length - sameTag.indexOf(child)})`;
  const variesAt = (position: string, name: string): boolean => {
    const having = parents.filter((each) => childrenMatching(each, tag + name).length > 0);
    const others = having.flatMap((each) => childrenMatching(each, `${tag}:not(${name})`));
    const otherFields = new Set(others.map(({ className }) => className));
    return parents.some((each) => {
      const [counterpart] = childrenMatching(each, tag + position);
      if (!counterpart || having.includes(each) || otherFields.has(counterpart.className)) return false;
      const [mine, theirs] = [child, counterpart].map(
        ({ previousElementSibling }) => previousElementSibling?.className,
      );
      return position === nth ? each.childElementCount === parent.childElementCount : !!mine && mine === theirs;
    });
  };
  const stableNames = names
    .filter((name) => !variesAt(nth, name) && !variesAt(fromEnd, name))
    .sort((a, b) => coverage(b) - coverage(a));
  const unique = stableNames.find((name) => childrenMatching(parent, tag + name).length === 1);
  if (unique) return tag + unique;
  // If some rows lack one of these siblings, their positions shift, so the field is identified by its icon.
  const icon = child.firstElementChild;
  if (icon && !icon.textContent.trim() && parents.some((each) => childrenMatching(each, tag).length < sameTag.length)) {
    const marked = nameSelectors(icon)
      .map((name) => `${tag}:has(> ${name})`)
      .find((step) => sameTag.length > 1 && childrenMatching(parent, step).length === 1 && coverage(step) > 1);
    if (marked) return marked;
  }
  const shifts = names.some((name) => variesAt(fromEnd, name) && !variesAt(nth, name));
  let position = shifts ? fromEnd : nth;
  // Counting from both ends records how many siblings the example had, so a row with more or fewer can be noticed.
  if (!shifts && !child.matches('td, th')) position += fromEnd;
  return tag + (stableNames[0] ?? '') + (sameTag.length === 1 ? '' : position);
}

function stepsTo(element: Element, start: Element, starts: Element[]): string[] {
  const ancestors = selfAndAncestors(element);
  const steps: string[] = [];
  let parents = starts;
  for (const child of ancestors.slice(0, ancestors.indexOf(start)).reverse()) {
    const shadowed = child.parentNode instanceof ShadowRoot;
    const scopes = parents.flatMap((each): ParentNode | ParentNode[] => (shadowed ? (each.shadowRoot ?? []) : each));
    const step = stepTo(child, scopes);
    steps.push(`${shadowed ? '>>>' : '>'} ${step}`);
    parents = scopes.flatMap((each) => childrenMatching(each, withoutCounts(step)).slice(0, 1));
  }
  return steps;
}

/** `run` holds the elements of the example row. `sample` is a subset of `rows` that includes the example row. */
export function inferPath(
  match: ValueMatch,
  run: Element[],
  sample: Element[],
  rows: Set<Element>,
  matches: ValueMatch[],
): { path: Path; exact: string } {
  const ancestors = selfAndAncestors(match.element);
  const offset = run.findIndex((each) => ancestors.includes(each));
  const starts = sample.flatMap((row) => siblingAt(row, offset, rows) ?? []);
  const steps = stepsTo(match.element, run[offset] ?? match.element, starts);
  const exact: Path = { offset, css: steps.join(' '), attribute: match.attribute };

  if (match.part) {
    const isLabelled = textIn(match.element).includes(`: ${match.part}`);
    const own = ownText(match.element);
    if (!isLabelled && own !== textIn(match.element) && own.includes(match.part)) exact.attribute = 'own';
    const text = readContent(match.element, exact.attribute).normalize('NFC');
    const others = starts
      .flatMap((start) => select(start, exact.css).slice(0, 1))
      .map((each) => readContent(each, exact.attribute));
    const taken = matches.flatMap(({ element, part }) => (element === match.element && part ? [part] : []));
    if (text !== match.part) exact.template = templateFor(text, match.part, others.filter(Boolean), taken);
  }

  return { path: shortenPath(exact, steps, starts, sample, rows), exact: withoutCounts(exact.css) };
}

/** Finds the shortest end of the path that reads the same values. It is easier to read and survives more redesigns. */
function shortenPath(exact: Path, steps: string[], starts: Element[], sample: Element[], rows: Set<Element>): Path {
  const valuesBy = (path: Path): string[] => sample.map(pathReader(path, rows)).map(cellText);
  const expected = valuesBy(exact);
  const hasWords = /\p{L}/u.test(exact.template ?? '');
  const endings = steps.map((_, index) => steps.slice(-1 - index).join(' '));
  const shorter = endings.map((css) => css.replace(/^> /, ''));
  const candidates = (exact.css.includes('>>>') ? [] : shorter)
    .flatMap((css) => (hasWords ? [withoutCounts(css).replace(/:nth-of-type\(\d+\)$/, ''), css] : [css]))
    .filter((css) => hasWords || /^[^ ]*[.[]|^(h\d|time)\b/.test(css));
  const css = candidates.find((each) => {
    const alone =
      hasWords ||
      starts.every(
        (start) => withoutStruckOut(select(start, each)).length <= Math.max(1, select(start, exact.css).length),
      );
    return (
      alone && valuesBy({ ...exact, css: each }).every((value, index) => !expected[index] || value === expected[index])
    );
  });
  return { ...exact, css: css ?? exact.css };
}

const TOKEN = /\s+|[\p{L}\p{M}]+|\d+(?:[.,:/-]\d+)*|./gsu;

/**
 * Builds a template such as `by {} *` that cuts `example` out of `text`, using only the words that the rows share.
 * `others` holds the same element's text in other rows, and `taken` holds the other fields' examples in this text.
 */
function templateFor(text: string, example: string, others: string[], taken: string[]): string | undefined {
  const lower = others.map((other) => other.toLowerCase());
  const isCommon = (token: string): boolean => {
    if (/[\d*{}]/.test(token)) return false;
    if (!/\p{L}/u.test(token)) return true;
    const stem = token.toLowerCase().replace(/(?<=...)s$/, '');
    const label = text.includes(`${token}:`);
    if (lower.length < 3) return label || token === token.toLowerCase();
    return label || lower.filter((other) => other.includes(stem)).length >= lower.length * 0.6;
  };
  const commonTokens = (side: string): string[] =>
    (side.match(TOKEN) ?? [])
      .map((token) => (isCommon(token) ? token : '*'))
      .join('')
      .replace(/\*[\s*]*\*/g, '*')
      .match(TOKEN) ?? [];
  // Lists the contexts to try on one side of the example, each a token longer than the last, and finally a bare `*`.
  const contexts = (tokens: string[]): string[][] => {
    const parts = tokens.slice(0, 16).map((_, index) => tokens.slice(0, index + 1));
    const useful = parts.filter((part) => part.length === tokens.length || /[^\s*]/.test(part.at(-1) ?? ''));
    return [
      ...useful.map((part) =>
        part.length < tokens.length ? [...part, tokens[part.length] === ' ' ? ' ' : '', '*'] : part,
      ),
      tokens.length > 0 ? ['*'] : [],
    ];
  };

  const numeric = /^[-−]?\d[\d.,]*$/.test(example) && !/[.,]$/.test(example);
  let best: { template: string; score: number } | undefined;
  // Other fields' examples are masked, so that the 1 of "1 comment" is not found in the date "Mar 1".
  const free = taken
    .filter((part) => part.length > example.length)
    .reduce((rest, part) => rest.replace(part, '\0'.repeat(part.length)), text);
  const within = free.includes(example) ? free : text;
  for (let at = within.indexOf(example); at >= 0; at = within.indexOf(example, at + 1)) {
    for (const left of contexts(commonTokens(text.slice(0, at)).reverse())) {
      for (const right of contexts(commonTokens(text.slice(at + example.length)))) {
        // A plural ending becomes `*`, so that one template fits both "1 point" and "2 points".
        const after = right
          .join('')
          .replace(/^( \p{L}{3,}?)s?( \*)?$/u, (whole, word: string) => (numeric ? `${word}*` : whole));
        const template = `${left.toReversed().join('')}${numeric ? '{#}' : '{}'}${after}`.replace(/\*+/g, '*');
        const cut = templateExtractor(template);
        if (cut(text) !== example) continue;
        // A template with words scores higher even if it fits fewer rows, because without words any number would match.
        const hasWords = /\p{L}/u.test(left.slice(0, 3).join('') + right.slice(0, 2).join(''));
        const covered = others.filter((other) => cut(other)).length / Math.max(1, others.length);
        const score = covered + (hasWords ? 0.45 : 0) - template.length / 1000;
        if (!best || score > best.score) best = { template, score };
      }
    }
    if (best) break;
  }
  return best?.template;
}
