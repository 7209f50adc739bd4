// Works out the template that cuts an example from the text around it, using only what the rows have in common.
import { cutter } from './path.ts';

const TOKEN = /\s+|[\p{L}\p{M}]+|\d+(?:[.,:/-]\d+)*|./gsu;

/** `others` are the same element's texts in every row, and `taken` the other fields' examples in it. */
export function templateFor(text: string, example: string, others: string[], taken: string[]): string | undefined {
  const lower = others.map((other) => other.toLowerCase());
  const isCommon = (token: string): boolean => {
    if (/[\d*{}]/.test(token)) return false;
    if (!/\p{L}/u.test(token)) return true;
    const stem = token.toLowerCase().replace(/(?<=...)s$/, '');
    const label = text.includes(`${token}:`);
    if (lower.length < 3) return label || token === token.toLowerCase();
    return label || lower.filter((other) => other.includes(stem)).length >= lower.length * 0.6;
  };
  const skeleton = (side: string): string[] =>
    (side.match(TOKEN) ?? [])
      .map((token) => (isCommon(token) ? token : '*'))
      .join('')
      .replace(/\*[\s*]*\*/g, '*')
      .match(TOKEN) ?? [];
  // From nothing to the whole side, a token at a time, starting next to the example.
  const widths = (tokens: string[]): string[][] => {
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
  // The 1 of "1 comment" is not the 1 of "Mar 1".
  const free = taken
    .filter((part) => part.length > example.length)
    .reduce((rest, part) => rest.replace(part, '\0'.repeat(part.length)), text);
  const within = free.includes(example) ? free : text;
  for (let at = within.indexOf(example); at >= 0; at = within.indexOf(example, at + 1)) {
    for (const left of widths(skeleton(text.slice(0, at)).reverse())) {
      for (const right of widths(skeleton(text.slice(at + example.length)))) {
        // "1 point" and "2 points" are the same field.
        const after = right
          .join('')
          .replace(/^( \p{L}{3,}?)s?( \*)?$/u, (whole, word: string) => (numeric ? `${word}*` : whole));
        const template = `${left.toReversed().join('')}${numeric ? '{#}' : '{}'}${after}`.replace(/\*+/g, '*');
        const cut = cutter(template);
        if (cut(text) !== example) continue;
        // Words that say what the value is are worth a few empty cells: without them, any number would do.
        const worded = /\p{L}/u.test(left.slice(0, 3).join('') + right.slice(0, 2).join(''));
        const covered = others.filter((other) => cut(other)).length / Math.max(1, others.length);
        const score = covered + (worded ? 0.45 : 0) - template.length / 1000;
        if (!best || score > best.score) best = { template, score };
      }
    }
    if (best) break;
  }
  return best?.template;
}
