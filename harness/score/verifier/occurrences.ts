// Looks for a typed value in the text that a trial observed. Each index is built once, and only if it is needed.
import Big from 'big.js';
import type { Column } from '../../../agent/contract/task.ts';
import { possibleCurrencies } from '../../../agent/values/currency.ts';
import { readDate } from '../../../agent/values/date.ts';
import { parseDecimal, toAsciiDigits } from '../../../agent/values/digits.ts';
import { BOOLEAN_WORDS, parseAmount } from '../../../agent/values/index.ts';
import { foldLoosely, foldText } from '../../../agent/values/text.ts';
import { comparableUrl } from '../../../agent/values/url.ts';
import { startsWithUnit } from '../../../agent/values/words.ts';
import { phraseFinder, scaleAfter } from './phrases.ts';

export interface ObservedText {
  text: string;
  url?: string;
  /** The text may be CSV, where a comma separates two cells. */
  delimited?: boolean;
}

// These scripts are written without spaces, so each of their characters counts as a word.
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
/** Matches dates, times and addresses. Digits inside these are not taken for money or a percentage. */
const NOT_AN_AMOUNT = new RegExp(
  [
    /(?<![\d.,])(?:\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2(?:\d\d){1,2})(?!\d)/,
    /(?<![\d.:])[0-2]?\d(?::[0-5]\d){1,2}(?!\d)/,
    /https?:\/\/[^\s<>",;|]+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** A number in an address is an amount after all if its parameter says so, as in `?price=45`. */
const AMOUNT_PARAMETER = /(?:price|amount|total|cost|rate|percent)=$/i;

function push<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

function sortedIncludes(sorted: number[], wanted: number): boolean {
  let low = 0;
  let high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) < wanted) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === wanted;
}

/** Returns a test for whether a phrase occurs as whole words. For example, "Ann" is not found in "Annabel". */
function indexWords(texts: ObservedText[], fold = foldText): (phrase: string) => boolean {
  const all = texts.map(({ text }) => fold(text)).join('\n');
  const index = new Map<string, number[]>();
  for (const match of all.matchAll(WORD)) push(index, match[0], match.index);
  const offsets = (word: RegExpExecArray) => index.get(word[0]) ?? [];
  return (phrase) => {
    const wanted = fold(phrase);
    const words = [...wanted.matchAll(WORD)];
    // Starting from the phrase's rarest word leaves the fewest places to try.
    const rarest = words.toSorted((a, b) => offsets(a).length - offsets(b).length)[0];
    if (!rarest) return all.includes(wanted);
    return offsets(rarest).some((offset) => {
      const start = offset - rarest.index;
      if (start < 0 || !all.startsWith(wanted, start)) return false;
      return words.every((word) => sortedIncludes(offsets(word), start + word.index));
    });
  };
}

/** The text on each side of a number, which may hold its sign and its currency. `scaled` marks the 7 of "7 million". */
type NumberContext = { before: string; after: string; notAnAmount: boolean; scaled: boolean };

/** Maps each number, without its sign, to the contexts that it occurs in. */
function indexNumbers(texts: ObservedText[]): Map<string, NumberContext[]> {
  const contexts = new Map<string, NumberContext[]>();
  for (const { text: written, delimited } of texts) {
    const text = toAsciiDigits(written);
    const excluded = new Uint8Array(text.length);
    for (const { 0: found, index } of text.matchAll(NOT_AN_AMOUNT)) excluded.fill(1, index, index + found.length);
    /** Indexes the digits under both decimal marks, and returns whether they form a number under either. */
    function add(digits: string, start: number): boolean {
      const numbers = new Set(
        [parseDecimal(digits, '.'), parseDecimal(digits, ',')].filter((each) => each !== undefined),
      );
      const end = start + digits.length;
      const before = text.slice(Math.max(0, start - 10), start);
      const after = text.slice(end, end + 40);
      const notAnAmount = excluded[start] === 1 && excluded[end - 1] === 1 && !AMOUNT_PARAMETER.test(before);
      const scale = scaleAfter(before, after);
      for (const number of numbers) {
        push(contexts, number, { before, after, notAnAmount, scaled: scale?.isCertain ?? false });
        for (const power of scale?.powers ?? []) {
          const context = { before, after: after.slice(scale?.length), notAnAmount, scaled: false };
          push(contexts, new Big(`${number}e${power}`).toFixed(), context);
        }
      }
      return numbers.size > 0;
    }
    for (const { 0: run, index } of text.matchAll(NUMBER)) {
      const digits = run.replace(/\s/g, ' ');
      const isOneNumber = add(digits, index);
      if (!/[ ,]/.test(digits)) continue;
      // "5 100" may be one number or two, so its parts are indexed too. Commas split "1,2,3", and any number in a CSV.
      const partPatterns = isOneNumber && !delimited ? [/[^ ]+/g] : [/[^ ]+/g, /[^ ,]+/g];
      for (const pattern of partPatterns)
        for (const part of digits.matchAll(pattern)) if (part[0] !== digits) add(part[0], index + part.index);
    }
  }
  return contexts;
}

/** "7%" is not money and "$24" is not a percentage. A bare number may be either, since its unit may be in a header. */
function fitsType({ before, after, notAnAmount }: NumberContext, type: Column['type']): boolean {
  const money = /\p{Sc}[-−]?$/u.test(before) || /^[^\S\n\t]?\p{Sc}(?!\s?[-−(]?\d)/u.test(after);
  // A % that is followed by two hexadecimal digits is an escape in an address, such as %20.
  const percent = /^[^\S\n\t]?[%％](?![\dA-F]{2})/.test(after);
  if (type === 'money') return money || (!percent && !notAnAmount);
  return type !== 'percent' || percent || (!money && !notAnAmount);
}

/** A plain minus settles the sign. "10-20", "5-" and "(5)" may or may not be negative, so they fit either sign. */
function fitsSign(before: string, after: string, negative: boolean): boolean {
  if (/(?<![\p{L}\p{N}-])[-−]$/u.test(before)) return negative;
  if (!negative) return true;
  const hasDash = /[-−–▲△▼▽▾↓]\s?$/.test(before) || /^\s?[-−](?!\d)/.test(after);
  return hasDash || (/\(\s*$/.test(before) && /^[^\d(]{0,7}\)/.test(after));
}

function fitsCurrencyAndSign({ before, after }: NumberContext, negative: boolean, currency?: string): boolean {
  const prefix = /((?:[A-Z]{1,2})?\p{Sc}|\p{L}+)\.?[^\S\n\t]?[-−(]?$/u.exec(before)?.[1] ?? '';
  const suffix = /^\)?[^\S\n\t]?(\p{Sc}(?!\s?\d)|\p{L}+)/u.exec(after)?.[1] ?? '';
  const prefixIsCurrency = possibleCurrencies(prefix).length > 0;
  // Digits straight after a letter are part of a name, such as "A4". The exception is a quantity, such as "x3".
  if (/[A-Za-z]$/.test(before) && !/^x$/i.test(prefix) && !prefixIsCurrency) return false;
  const shown = [...possibleCurrencies(prefix), ...possibleCurrencies(suffix)];
  if (currency && shown.length > 0 && !shown.includes(currency)) return false;
  if (!prefixIsCurrency) return fitsSign(before, after, negative);

  // The currency is taken out, so that the minus in "-$5" stands next to the digits.
  const at = before.lastIndexOf(prefix);
  return fitsSign(before.slice(0, at) + before.slice(at + prefix.length).trimStart(), after, negative);
}

/** Maps each date to the orders in which some text reads as that date. An unambiguous text has the order `any`. */
function indexDates(texts: ObservedText[]): Map<string, string[]> {
  const orders = new Map<string, string[]>();
  const all = texts.map(({ text }) => toAsciiDigits(text).replace(/\s+/g, ' ')).join('\n');
  const candidates = DATES.flatMap((pattern) => Array.from(all.matchAll(pattern), (match) => match[1] ?? ''));
  for (const written of new Set(candidates))
    for (const order of ['dmy', 'mdy', 'ymd'] as const) {
      const date = readDate(written, order);
      if (!('value' in date) || !date.value) continue;
      const isUnambiguous = order !== 'ymd' && 'value' in readDate(written);
      push(orders, date.value, isUnambiguous ? 'any' : order);
    }
  return orders;
}

function indexAddresses(texts: ObservedText[]): Set<string> {
  const addresses = new Set<string>();
  for (const { text, url, delimited } of texts)
    for (const token of new Set(text.match(ADDRESS))) {
      // Punctuation may belong to the address or to the text around it, so the address is indexed both ways.
      const punctuation = [...token.matchAll(delimited ? /[,;]/g : /[)\]]|[.,;:!?'|]+$/g)];
      const shortened = punctuation.slice(0, 8).map(({ index }) => token.slice(0, index));
      for (const address of [token, ...shortened].filter(Boolean)) {
        if (URL.canParse(address, url)) addresses.add(comparableUrl(new URL(address, url).href));
        if (/^[\w-]+\.\w/.test(address) && URL.canParse(`https://${address}`))
          addresses.add(comparableUrl(new URL(`https://${address}`).href));
      }
    }
  return addresses;
}

/** Returns a test for whether a canonical value occurs in the texts, however it is written. "11" is not found in "711". */
export function occurrenceFinder(texts: ObservedText[]): (value: string, column: Column) => boolean {
  const hasWords = once(() => indexWords(texts));
  const hasLooseWords = once(() => indexWords(texts, foldLoosely));
  const hasPhrase = phraseFinder(texts.map(({ text }) => text));
  const numbers = once(() => indexNumbers(texts));
  const dates = once(() => indexDates(texts));
  const addresses = once(() => indexAddresses(texts));

  function hasDate(value: string, declared: Column['order']): boolean {
    const accepted = declared ? ['any', declared] : ['any', 'dmy', 'mdy'];
    return (dates().get(value) ?? []).some((order) => accepted.includes(order));
  }

  function hasAmount(value: string, column: Column): boolean {
    const amount = parseAmount(value);
    if (!amount) return false;
    const negative = amount.number.lt(0);
    const contexts = numbers().get(amount.number.abs().toFixed()) ?? [];
    // In a column whose unit is "million", the 7 of "7 million" is the value.
    const isWhole = ({ scaled, after }: NumberContext) => !scaled || startsWithUnit(after, column);
    return contexts.some(
      (each) => isWhole(each) && fitsType(each, column.type) && fitsCurrencyAndSign(each, negative, amount.currency),
    );
  }

  return (value, column) => {
    const { type, order, loose } = column;
    if (type === 'text' || type === 'prose') return (loose ? hasLooseWords : hasWords)()(value);
    if (type === 'duration' || type === 'month' || type === 'datetime') return hasPhrase(value, column);
    // "past-due" may be shown as "past due" or "past_due". The replacement $& keeps the value as it is.
    if (type === 'enum') return ['$&', ' ', '-', '_'].some((joint) => hasWords()(value.replace(/[ _-]/g, joint)));
    if (type === 'boolean') return BOOLEAN_WORDS[value === 'true' ? 'true' : 'false'].some(hasWords());
    if (type === 'url') return addresses().has(comparableUrl(value));
    return type === 'date' ? hasDate(value, order) : hasAmount(value, column);
  };
}
