// Matching the planner's words with the page's: case and spacing aside, and `*` for any text.
import { escaped } from '../../values/reading.ts';

/** Between two characters of a script without spaces, where a line may break or a label be spread out. */
const UNSPACED = /(?<=[\u3040-\u30ff\u4e00-\u9fff])(?=[\u3040-\u30ff\u4e00-\u9fff])/g;

export function fold(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The form in which two labels are compared. */
export function labelKey(text: string): string {
  return fold(text.normalize('NFC'))
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[‐-―]/g, '-')
    .replace(/ ?[:：]$/, '');
}

/** A regular expression's source for exactly this text, however it is spaced and whichever quotes it is set in. */
export function literal(text: string): string {
  return escaped(text)
    .replace(/['‘’]/g, "['‘’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, '\\s+')
    .replace(UNSPACED, '\\s*');
}

export function wildcard(text: string): string {
  return text.split(/\*+/).map(literal).join('[^\\n]*?');
}

/** Keeps a match from starting or ending inside a word or a number. */
export function bounded(source: string, text: string): string {
  const start = /^\d/.test(text) ? '(?<!\\d|\\d[.,])' : /^[a-z]/i.test(text) ? '(?<![a-z])' : '';
  const end = /\d$/.test(text) ? '(?!\\d|[.,]\\d)' : /[a-z]$/i.test(text) ? '(?![a-z])' : '';
  return `${start}${source}${end}`;
}

export function wholeMatcher(wanted: string): (text: string) => boolean {
  const expression = new RegExp(`^${wildcard(labelKey(wanted))}$`);
  return (text) => expression.test(labelKey(text));
}

export function partMatcher(wanted: string): (text: string) => boolean {
  const key = labelKey(wanted);
  const expression = new RegExp(bounded(wildcard(key), key));
  return (text) => expression.test(labelKey(text));
}

/**
 * The items that a label names best. An item has a stack of labels, the outermost first.
 * `rank` is 0 for a whole match and grows as the match gets looser.
 */
export function bestNamed<T>(wanted: string, items: T[], labelsOf: (item: T) => string[]): { best: T[]; rank: number } {
  const whole = wholeMatcher(wanted);
  const part = partMatcher(wanted);
  const words = fold(wanted).split(' ').map(partMatcher);
  const tests: ((labels: string[]) => boolean)[] = [
    (labels) => whole(labels.join(' ')) || labels.some((_, from) => whole(labels.slice(from).join(' '))),
    (labels) => labels.some(whole),
    (labels) => part(labels.at(-1) ?? ''),
    (labels) => part(labels.join(' ')),
    (labels) => labels.length > 1 && words.every((word) => word(labels.join(' '))),
  ];
  for (const [rank, test] of tests.slice(0, fold(wanted) ? undefined : 1).entries()) {
    const best = items.filter((item) => test(labelsOf(item)));
    if (best.length > 0) return { best, rank };
  }
  return { best: [], rank: tests.length };
}

export function quote(text: string, length = 60): string {
  const folded = fold(text.slice(0, length * 4));
  return JSON.stringify(folded.length > length ? `${folded.slice(0, length).toWellFormed()}…` : folded);
}

/** The first few, and how many more there are. */
export function some(items: string[], shown = 5, total = items.length, separator = ', '): string {
  const first = items.slice(0, shown);
  return first.join(separator) + (total > first.length ? ` and ${total - first.length} more` : '');
}
