// Looks for a typed value in the text that a trial observed. Each index is built once, and only if it is needed.
import type { Column } from '../../agent/contract/task.ts';
import { currenciesOf } from '../../agent/values/currency.ts';
import { readDate } from '../../agent/values/date.ts';
import { decimalOf } from '../../agent/values/digits.ts';
import { BOOLEAN_WORDS, numberOf } from '../../agent/values/index.ts';
import { foldText } from '../../agent/values/reading.ts';

export interface ObservedText {
  text: string;
  url?: string;
  /** A comma may stand between two cells. */
  delimited?: boolean;
}

// Scripts that are written without spaces have a boundary at every character.
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD = new RegExp(
  `[a-z\\d]+(?![\\p{L}\\p{N}\\p{M}])|[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+|[^\\s!-~]`,
  'gu',
);
const NUMBER = /(?:(?<![\w.])\.)?\d+(?:(?:[.,'’]|[ \u00a0\u202f\u2009](?=\d{3}(?!\d)))\d+){0,12}/g;
const DATES = [
  /(?<!\d)(?=(\d{1,4} ?[-/.] ?\d\d? ?[-/.] ?\d{1,4}|\d{8})(?!\d))/g,
  /(?<!\d)(?=(\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]))/g,
  /(?<!\d)(?=(\d{1,4}(?:st|nd|rd|th|er|\.)?[ /-]?(?:of |de )?\p{L}{3,10}[.,]{0,2}[ /-]?(?:de |')?\d{1,4})(?!\d))/giu,
  /(?<!\p{L})(?=(\p{L}{3,10}\.?[ /-]\d\d?(?:st|nd|rd|th)?,?[ /-]'?\d{2,4})(?!\d))/giu,
];
const ADDRESS =
  /(?:https?:\/\/|mailto:|tel:|www\.)[^\s<>"]+|(?<=^|[\s([<"→=,])(?:\.{0,2}\/|[?#]|[\w-]{1,64}[./?](?=\w))[^\s<>"]*/gi;
/** Dates, times and addresses, whose digits are no sum of money and no percentage. */
const NO_AMOUNTS = new RegExp(
  [
    /(?<![\d.,])(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2(?:\d\d){1,2})(?!\d)/,
    /(?<![\d.:])[0-2]?\d(?::[0-5]\d){1,2}(?!\d)/,
    /https?:\/\/[^\s<>",;|]+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const NAMED_AMOUNT = /(?:price|amount|total|cost|rate|percent)=$/i;

function push<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

function wordFinder(texts: ObservedText[]): (wanted: string) => boolean {
  const all = texts.map(({ text }) => foldText(text)).join('\n');
  const places = new Map<string, number[]>();
  for (const { 0: word, index } of all.matchAll(WORD)) push(places, word, index);
  const starts = (word: string, at: number) => {
    const found = places.get(word) ?? [];
    let [low, high] = [0, found.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((found[middle] ?? 0) < at) low = middle + 1;
      else high = middle;
    }
    return found[low] === at;
  };
  return (text) => {
    const wanted = foldText(text);
    const words = [...wanted.matchAll(WORD)];
    const count = (word: string) => places.get(word)?.length ?? 0;
    const rarest = words.toSorted((a, b) => count(a[0]) - count(b[0]))[0];
    if (!rarest) return all.includes(wanted);
    return (places.get(rarest[0]) ?? []).some((place) => {
      const start = place - rarest.index;
      return start >= 0 && all.startsWith(wanted, start) && words.every((word) => starts(word[0], start + word.index));
    });
  };
}

/** The few characters on each side of a number, which hold its sign and its currency. */
type Setting = { before: string; after: string; noAmount: boolean };

function indexNumbers(texts: ObservedText[]): Map<string, Setting[]> {
  const settings = new Map<string, Setting[]>();
  for (const { text, delimited } of texts) {
    const noAmounts = new Uint8Array(text.length);
    for (const { 0: found, index } of text.matchAll(NO_AMOUNTS)) noAmounts.fill(1, index, index + found.length);
    function add(digits: string, at: number): boolean {
      const amounts = new Set([decimalOf(digits, '.'), decimalOf(digits, ',')].filter((each) => each !== undefined));
      const end = at + digits.length;
      const [before, after] = [text.slice(Math.max(0, at - 10), at), text.slice(end, end + 8)];
      const noAmount = noAmounts[at] === 1 && noAmounts[end - 1] === 1 && !NAMED_AMOUNT.test(before);
      for (const amount of amounts) push(settings, amount, { before, after, noAmount });
      return amounts.size > 0;
    }
    for (const { 0: run, index } of text.matchAll(NUMBER)) {
      const digits = run.replace(/\s/g, ' ');
      // "5 100" may be one number or two, and "1,2,3" is three.
      const parts = add(digits, index) && !delimited ? /[^ ]+/g : /[^ ,]+/g;
      for (const pieces of /[ ,]/.test(digits) ? new Set([/[^ ]+/g.source, parts.source]) : [])
        for (const part of digits.matchAll(new RegExp(pieces, 'g')))
          if (part[0] !== digits) add(part[0], index + part.index);
    }
  }
  return settings;
}

/** A bare number may be of any kind, since its unit may be in a header. One that shows its kind is of no other. */
function isOfKind({ before, after, noAmount }: Setting, type: Column['type']): boolean {
  const money = /\p{Sc}[-−]?$/u.test(before) || /^[^\S\n\t]?\p{Sc}(?!\s?[-−(]?\d)/u.test(after);
  // In an address, %20 is a space.
  const percent = /^[^\S\n\t]?[%％](?![\dA-F]{2})/.test(after);
  if (type === 'money') return money || (!percent && !noAmount);
  return type !== 'percent' || percent || (!money && !noAmount);
}

function fits({ before, after }: Setting, negative: boolean, currency?: string): boolean {
  const leading = /((?:[A-Z]{1,2})?\p{Sc}|\p{L}+)\.?[^\S\n\t]?[-−(]?$/u.exec(before)?.[1] ?? '';
  const trailing = /^\)?[^\S\n\t]?(\p{Sc}(?!\s?\d)|\p{L}+)/u.exec(after)?.[1] ?? '';
  const named = [leading, trailing].map(currenciesOf).filter((codes) => codes.length > 0);
  // A4 is a name, and x3 is a quantity.
  if (/[A-Za-z]$/.test(before) && !/^x$/i.test(leading) && currenciesOf(leading).length === 0) return false;
  if (currency && named.length > 0 && !named.some((codes) => codes.includes(currency))) return false;

  const bare =
    currenciesOf(leading).length > 0
      ? before.slice(0, before.lastIndexOf(leading)) +
        before.slice(before.lastIndexOf(leading) + leading.length).trimStart()
      : before;
  if (/(?<![\p{L}\p{N}-])[-−]$/u.test(bare)) return negative;
  return (
    !negative ||
    /[-−–]\s?$/.test(bare) ||
    /^\s?[-−](?!\d)/.test(after) ||
    (/\(\s*$/.test(bare) && /^[^\d(]*\)/.test(after))
  );
}

function indexDates(texts: ObservedText[]): Map<string, string[]> {
  const orders = new Map<string, string[]>();
  const all = texts.map(({ text }) => text.replace(/\s+/g, ' ')).join('\n');
  for (const written of new Set(
    DATES.flatMap((pattern) => Array.from(all.matchAll(pattern), (match) => match[1] ?? '')),
  ))
    for (const order of ['dmy', 'mdy', 'ymd'] as const) {
      const reading = readDate(written, order);
      // A column's order rules out the other reading only of a date that has two.
      if ('value' in reading && reading.value)
        push(orders, reading.value, 'value' in readDate(written) && order !== 'ymd' ? 'any' : order);
    }
  return orders;
}

function indexAddresses(texts: ObservedText[]): Set<string> {
  const addresses = new Set<string>();
  for (const { text, url, delimited } of texts)
    for (const token of new Set(text.match(ADDRESS))) {
      // The punctuation after an address may belong to it, or to the text around it.
      const ends = Array.from(token.matchAll(delimited ? /[,;]/g : /[)\]]|[.,;:!?'|]+$/g), ({ index }) => index).slice(
        0,
        8,
      );
      for (const address of [token, ...ends.map((end) => token.slice(0, end))].filter(Boolean)) {
        if (URL.canParse(address, url)) addresses.add(new URL(address, url).href);
        if (/^[\w-]+\.\w/.test(address) && URL.canParse(`https://${address}`))
          addresses.add(new URL(`https://${address}`).href);
      }
    }
  return addresses;
}

/** Says whether a canonical value occurs, in any way of writing it, and not as a piece of something longer. */
export function sightingsIn(texts: ObservedText[]): (value: string, column: Column) => boolean {
  const hasWords = once(() => wordFinder(texts));
  const numbers = once(() => indexNumbers(texts));
  const dates = once(() => indexDates(texts));
  const addresses = once(() => indexAddresses(texts));
  return (value, { type, order }) => {
    switch (type) {
      case 'text':
      case 'prose':
        return hasWords()(value);
      case 'enum':
        return ['$&', ' ', '-', '_'].some((joint) => hasWords()(value.replace(/[ _-]/g, joint)));
      case 'boolean':
        return BOOLEAN_WORDS[value === 'true' ? 'true' : 'false'].some(hasWords());
      case 'date':
        return (
          dates()
            .get(value)
            ?.some((way) => way === 'any' || (order ? way === order : way !== 'ymd')) ?? false
        );
      case 'url':
        return addresses().has(value);
      default: {
        const amount = numberOf(value);
        const settings = amount ? (numbers().get(amount.abs().toFixed()) ?? []) : [];
        return settings.some(
          (setting) => isOfKind(setting, type) && fits(setting, amount?.lt(0) ?? false, /^[A-Z]{3}/.exec(value)?.[0]),
        );
      }
    }
  };
}
