// Matches the planner's words with the page's, ignoring case and spacing, and quotes them in messages.
import { escapeRegExp } from '../values/text.ts';
import { matchesWildcard, wildcardSource } from '../values/wildcard.ts';

/** Japanese and Chinese have no spaces between words, but a page may break a line or spread a label anywhere. */
const BETWEEN_CJK = /(?<=[\u3040-\u30ff\u4e00-\u9fff])(?=[\u3040-\u30ff\u4e00-\u9fff])/g;

export function collapseSpaces(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Returns the form in which labels are compared: lower case, with plain apostrophes and dashes and no final colon. */
export function labelKey(text: string): string {
  return collapseSpaces(text.normalize('NFC'))
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[‐-―]/g, '-')
    .replace(/ ?[:：]$/, '');
}

/** Returns the source of a regular expression for this text, with any spacing and any style of quotation marks. */
export function literalSource(text: string): string {
  return escapeRegExp(text)
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, '\\s+')
    .replace(BETWEEN_CJK, '\\s*');
}

/** Turns a page's text into a pattern that matches only that text. `\*` stands for a star. */
export const asPattern = (text: string): string => text.replaceAll('*', '\\*');

export function patternSource(pattern: string): string {
  const parts = pattern.split('\\*').map((part) => wildcardSource(part, literalSource));
  return parts.join('\\*');
}

/** Adds boundaries to `source`, which was made from `text`, so that it cannot match part of a word or a number. */
export function withBoundaries(source: string, text: string): string {
  let result = source;
  if (/^\d/.test(text)) result = `(?<!\\d|\\d[.,])${result}`;
  if (/^[a-z]/i.test(text)) result = `(?<![a-z])${result}`;
  if (/\d$/.test(text)) result += '(?!\\d|[.,]\\d)';
  if (/[a-z]$/i.test(text)) result += '(?![a-z])';
  return result;
}

export function wholeMatcher(wanted: string): (text: string) => boolean {
  const normalise = (text: string): string => labelKey(text).replace(/[“”]/g, '"');
  const pattern = normalise(wanted);
  const starless = pattern.replaceAll('\\*', '\0');
  if (pattern.search(BETWEEN_CJK) < 0)
    return (text) => matchesWildcard(starless, normalise(text).replaceAll('*', '\0'));
  // The page may put a space between any two CJK characters, and only a regular expression can make those optional.
  const expression = new RegExp(`^${patternSource(pattern)}$`);
  return (text) => expression.test(normalise(text));
}

export function partMatcher(wanted: string): (text: string) => boolean {
  const key = labelKey(wanted);
  const expression = new RegExp(withBoundaries(patternSource(key), key));
  return (text) => expression.test(labelKey(text));
}

/** The highest rank at which a match is still a whole one. */
export const WHOLE = 1;

/**
 * Finds the items whose labels match `wanted` best. An item may have several labels, such as a group header and then
 * a column header. `rank` is 0 for a whole match, and grows as the match gets looser. With `exact`, only whole
 * matches count.
 */
export function findBestMatches<T>(
  wanted: string,
  items: T[],
  getLabels: (item: T) => string[],
  exact: boolean,
): { best: T[]; rank: number } {
  const whole = wholeMatcher(wanted);
  const part = partMatcher(wanted);
  const words = collapseSpaces(wanted).split(' ').map(partMatcher);
  const tests: ((labels: string[]) => boolean)[] = [
    (labels) => whole(labels.join(' ')) || labels.some((_, from) => whole(labels.slice(from).join(' '))),
    (labels) => labels.some(whole),
    (labels) => part(labels.at(-1) ?? ''),
    (labels) => part(labels.join(' ')),
    (labels) => labels.length > 1 && words.every((word) => word(labels.join(' '))),
  ];
  if (exact) tests.length = WHOLE + 1;
  if (!collapseSpaces(wanted)) tests.length = 1;
  for (const [rank, test] of tests.entries()) {
    const best = items.filter((item) => test(getLabels(item)));
    if (best.length > 0) return { best, rank };
  }
  return { best: [], rank: Infinity };
}

export function quote(text: string, length = 60): string {
  const folded = collapseSpaces(text.slice(0, length * 4));
  return JSON.stringify(folded.length > length ? `${folded.slice(0, length).toWellFormed()}…` : folded);
}

/** Lists the first few items and counts the rest, as in "a, b and 3 more". */
export function listSome(items: string[], shown = 5, total = items.length, separator = ', '): string {
  const first = items.slice(0, shown);
  return first.join(separator) + (total > first.length ? ` and ${total - first.length} more` : '');
}
