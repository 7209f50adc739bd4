// Parses and reads a field's path within a row. Its syntax is `[+N] [CSS] [@attribute] [| template]`.
import { collapseSpaces, patternSource } from '../../../../extract/match.ts';
import type { ShownValue } from '../../../../extract/messages.ts';
import {
  absoluteUrl,
  fieldValue,
  isFaded,
  isReadable,
  ownText,
  shownText,
  textIn,
  withLinkAndTime,
} from '../content.ts';

export interface Path {
  offset: number;
  css: string;
  attribute?: string;
  template?: string;
}

export class PathError extends Error {}

/** Matches a number together with a suffix such as k, so that "1.2k" is never read as 1.2. */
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

export function templateExtractor(template: string): (text: string) => string | undefined {
  const [before = '', after = ''] = collapseSpaces(template).split(/\{#?\}/);
  // A space beside a `*` is optional, so that `* by {}` also fits a text that starts with "by".
  const open = patternSource(before.replace(/^\* (?=\S)/, '*\0')).replace('\0', '(?:^|\\s)');
  const close = patternSource(after.replace(/(?<=\S) \*$/, '\0*')).replace('\0', '(?:\\s|$)');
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

export function readContent(element: Element, attribute: string | undefined): string {
  if (attribute === undefined) return textIn(element);
  if (attribute === 'own') return ownText(element);
  if (!isReadable(element)) return '';
  const value = (attribute === 'value' ? fieldValue(element) : undefined) ?? element.getAttribute(attribute) ?? '';
  return value && (attribute === 'href' || attribute === 'src') ? absoluteUrl(value) : collapseSpaces(value);
}

/** Finds the sibling `offset` places after the row. Returns nothing if the next row starts before that. */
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

/** Drops struck-out matches, such as an old price, as long as another match remains. */
export function withoutStruckOut(matches: Element[]): Element[] {
  const current = matches.length > 1 ? matches.filter((each) => !isStruck(each)) : [];
  return current.length > 0 ? current : matches;
}

/** The rows that a path reader had trouble with. */
interface PathIssues {
  /** Rows in which a field was found by position alone, although they have more or fewer parts than usual. */
  guessed: Set<Element>;
  /** Rows in which a field is empty because its element is invisible. */
  partlyHidden: Set<Element>;
}

export function pathReader(path: Path, rows: Set<Element>, issues?: PathIssues): (row: Element) => ShownValue {
  const cut = path.template === undefined ? undefined : templateExtractor(path.template);
  const startOf = (row: Element): Element | undefined => siblingAt(row, path.offset, rows);
  const findSlot = slotFinder(path.css, rows, startOf);
  // A template with words, such as `{#} points`, identifies the value by itself, so its position is not a guess.
  const hasWords = /\p{L}/u.test(path.template ?? '');
  return (row) => {
    const start = startOf(row);
    const slotMatch = start && findSlot(start);
    const from = slotMatch ? slotMatch.part : start;
    const matches = from ? select(from, slotMatch?.rest ?? path.css) : [];
    for (const element of withoutStruckOut(matches)) {
      const content = readContent(element, path.attribute);
      const text = cut ? cut(content) : content;
      if (!text) continue;
      if (slotMatch && !slotMatch.sure && !hasWords) issues?.guessed.add(row);
      return path.attribute && path.attribute !== 'own' ? text : withLinkAndTime([element], text);
    }
    if (issues && matches.some(isFaded)) issues.partlyHidden.add(row);
    return '';
  };
}

/** Matches a position in a selector. `:nth-of-type(2):nth-last-of-type(3)` means the second of four siblings. */
const POSITION = /:nth-of-type\((\d+)\)(?::nth-last-of-type\((\d+)\))?(?=$|\s)/g;
/** This many rows are enough to tell what varies between rows from what does not. */
const SAMPLE_SIZE = 60;

export const sampleRows = (rows: Element[]): Element[] =>
  rows.filter((_, index) => index % Math.ceil(rows.length / SAMPLE_SIZE) === 0);

/** Where a positional field is in an uneven row: the element that holds it, if any, and the rest of the path. */
interface SlotMatch {
  part: Element | undefined;
  rest: string;
  /** False if nothing told the row's parts apart, so that the position was used as a guess. */
  sure: boolean;
}

type SlotFinder = (start: Element) => SlotMatch | undefined;

export const withoutCounts = (css: string): string => css.replace(POSITION, ':nth-of-type($1)');

/** Returns a part's label: the text of a `dt`, `th` or `label` before it, or else its own text up to a colon. */
function partLabel(part: Element): string {
  const before = part.previousElementSibling;
  if (before?.matches('dt, th, label') && before.localName !== part.localName) return shownText(before);
  return /^([^:：\d]{1,30})[:：]/.exec(part.textContent.trim())?.[1] ?? '';
}

/** Lists the traits that may tell a part from its siblings, such as its label, unit, icon, class or kind of link. */
function partTraits(part: Element): string[] {
  const text = shownText(part).toLowerCase();
  const before = part.previousElementSibling;
  const inner = part.firstElementChild;
  const lead = inner && inner === part.firstChild && inner.nextSibling ? shownText(inner) : '';
  const link = (part.closest('a') ?? part.querySelector('a'))?.getAttribute('href');
  return [
    before && before.localName !== part.localName && before.matches('dt, th, label, b, strong, i, svg, img')
      ? `after ${shownText(before) || before.getAttribute('class')}`
      : '',
    `label ${/^([^:：\d]+)[:：]/.exec(text)?.[1] ?? lead}`,
    /\d/.test(text) ? `form ${text.replace(/\d[\d.,]*/g, '#').replace(/s\b/g, '')}` : '',
    /\d/.test(text) ? 'figure' : text && 'words',
    `class ${part.getAttribute('class')}`,
    `inner ${inner?.localName} ${inner?.getAttribute('class')}`,
    link ? `link ${/^(?:\w+:\/\/[^/]*)?\/?[^/?#\d]*/.exec(link)?.[0]}` : '',
  ].filter(Boolean);
}

/** For each position, finds the traits that most complete rows have there and that no other position has. */
function distinctiveTraits(full: Element[][], count: number): Set<string>[] {
  const traits = Array.from({ length: count }, (_, slot) =>
    full.flatMap((parts) => partTraits(parts[slot] as Element)),
  );
  const sets = traits.map((each) => new Set(each));
  return traits.map((own, slot) => {
    const usual = [...Map.groupBy(own, (trait) => trait)].filter(([, all]) => all.length * 3 >= full.length * 2);
    return new Set(
      usual.map(([trait]) => trait).filter((trait) => sets.every((other, at) => at === slot || !other.has(trait))),
    );
  });
}

/** Finds the part that belongs at `slot`. Returns null if the row lacks it, and undefined if that cannot be told. */
function partAt(slot: number, parts: Element[], slotTraits: Set<string>[]): Element | null | undefined {
  const claims = parts.map((part) => {
    const traits = partTraits(part);
    const scores = slotTraits.map((own) => traits.filter((trait) => own.has(trait)).length);
    const best = Math.max(...scores);
    return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) : -1;
  });
  const known = claims.map((claim) => (claims.indexOf(claim) === claims.lastIndexOf(claim) ? claim : -1));
  if (known.includes(slot)) return parts[known.indexOf(slot)];

  // The slot's part was not recognised, so it is found by its order between the nearest parts that were.
  const from = known.findLastIndex((each) => each >= 0 && each < slot);
  const to = known.findIndex((each) => each > slot);
  if (to >= 0 && to < from) return undefined;
  const between = parts.slice(from + 1, to < 0 ? undefined : to);
  if (between.length === 0) return null;
  const open = [...slotTraits.keys()].slice((known[from] ?? -1) + 1, known[to]);
  const unmarked = open.filter((each) => slotTraits[each]?.size === 0 || claims.includes(each));
  const fitting = [open, unmarked].find(({ length }) => length === between.length);
  return fitting && (between[fitting.indexOf(slot)] ?? null);
}

function positionFinder(css: string, position: RegExpExecArray, starts: () => Element[]): SlotFinder {
  const slot = Number(position[1]) - 1;
  const kind = `:scope ${withoutCounts(css.slice(0, position.index))}`;
  const rest = css.slice(position.index + position[0].length);
  const partsIn = (start: Element): Element[] => {
    const one = start.querySelector(`${kind}:nth-of-type(${slot + 1})`) ?? start.querySelector(kind);
    const parts: Element[] = [];
    for (let at = one?.parentElement?.firstElementChild; at; at = at.nextElementSibling)
      if (at.localName === one?.localName) parts.push(at);
    return parts;
  };
  const sample = starts().map(partsIn);
  const [commonest] = [...Map.groupBy(sample, ({ length }) => length)]
    .filter(([length]) => length > slot)
    .sort(([a, rowsA], [b, rowsB]) => rowsB.length - rowsA.length || b - a);
  const count = position[2] ? slot + Number(position[2]) : (commonest?.[0] ?? slot + 1);
  const full = sample.filter(({ length }) => length === count);
  const classes = new Set(full.flat().map((part) => part.getAttribute('class')));
  const labels = full.map((parts) => partLabel(parts[slot] as Element));
  const usual = labels.find((label) => labels.filter((each) => each === label).length * 2 > labels.length);
  let slotTraits: Set<string>[] | undefined;

  return (start) => {
    const all = partsIn(start);
    const there = all[slot];
    if (there && usual && all.length === count && partLabel(there) === usual) return undefined;
    if (usual && all.length > 0 && all.every(partLabel)) {
      const part = all.find((each) => partLabel(each) === usual);
      // A different label in the same position may be a synonym, so the part is used but marked as a guess.
      const renamed = !part && all.length === count;
      return { part: renamed ? there : part, rest, sure: !renamed };
    }
    if (all.length === count || all.length === 0) return undefined;
    // An extra badge or button usually has a class that complete rows lack, so such parts are ignored.
    const familiar = all.filter((part) => classes.has(part.getAttribute('class')));
    const parts = all.length > count && familiar.length >= count ? familiar : all;
    slotTraits ??= distinctiveTraits(full, count);
    const found = parts.length === count ? parts[slot] : partAt(slot, parts, slotTraits);
    const part = found === undefined ? all[slot] : (found ?? undefined);
    const fits = part && [...start.querySelectorAll(kind)].includes(part);
    return { part: fits ? part : undefined, rest, sure: found !== undefined };
  };
}

/**
 * Makes a function that finds a positional field in a row with more or fewer parts than usual. It returns nothing for a
 * usual row. `startOf` gives the element of a row at which `css` starts.
 */
function slotFinder(css: string, rows: Set<Element>, startOf: (row: Element) => Element | undefined): SlotFinder {
  const positions = /,|>>>|[+~]/.test(css) ? [] : [...css.matchAll(POSITION)];

  const starts = (): Element[] => sampleRows([...rows]).flatMap((row) => startOf(row) ?? []);
  // Only a position that follows a tag or a class, outside any brackets, can be adjusted.
  const plain = positions.filter(({ index }) => /^([^()]|\([^()]*\))*[^\s>(]$/.test(css.slice(0, index)));
  const finders = plain.map((position) => positionFinder(css, position, starts));
  return (start) => {
    for (const findSlot of finders) {
      const slotMatch = findSlot(start);
      if (slotMatch) return slotMatch;
    }
    return undefined;
  };
}
