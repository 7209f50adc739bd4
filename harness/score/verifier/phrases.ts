// Finds, in running text, the values that take several words: scaled numbers, durations, months and times.
import type { Column } from '../../../agent/contract/task.ts';
import { possibleCurrencies } from '../../../agent/values/currency.ts';
import { toAsciiDigits } from '../../../agent/values/digits.ts';
import { readValue } from '../../../agent/values/index.ts';
import { scalePowers } from '../../../agent/values/locale.ts';
import { isScale } from '../../../agent/values/words.ts';

const GAP = '[ \\u00a0\\u202f]';
const WORDS_AFTER = new RegExp(`^(${GAP}?)([\\p{L}\\p{M}]+)\\.?(${GAP}[\\p{L}\\p{M}]+)?`, 'u');
const CURRENCY_BEFORE = new RegExp(`(\\p{Sc}|\\p{L}+)\\.?${GAP}?[-−(]?$`, 'u');
const CURRENCY_AFTER = new RegExp(`^${GAP}?(\\p{Sc}(?! ?\\d)|\\p{L}+)`, 'u');

interface Scale {
  /** Every power of ten that the word has in some language. Saved text does not say which language it is in. */
  powers: number[];
  /** How many characters it takes. */
  length: number;
  /** False if the word may be something else, as "m" may be metres. */
  isCertain: boolean;
}

/** Finds the scale word that follows a number, given the text on each side of its digits. */
export function scaleAfter(before: string, after: string): Scale | undefined {
  const [all = '', gap = '', word = '', next] = WORDS_AFTER.exec(after) ?? [];
  if (!word) return undefined;
  const choices: [word: string, length: number][] = [[word, all.length - (next?.length ?? 0)]];
  if (next) choices.unshift([word + next.slice(1), all.length]);
  // Chinese, Japanese and Korean put no space between a scale and the next word.
  if (!gap && /^[\p{sc=Han}\p{sc=Hangul}]/u.test(word)) choices.push([word.slice(0, 2), 2], [word.slice(0, 1), 1]);
  const [scale, length = 0] = choices.find(([each]) => scalePowers(each).length > 0) ?? [];
  if (!scale) return undefined;
  const signs = [CURRENCY_BEFORE.exec(before)?.[1], CURRENCY_AFTER.exec(after.slice(length))?.[1]];
  const [currency] = signs.flatMap((sign) => possibleCurrencies(sign ?? ''));
  return { powers: scalePowers(scale), length, isCertain: isScale(scale, { currency, attached: !gap }) };
}

/** The most words that a value of each type is written in. */
const MAX_WORDS = 9;
const PHRASE_WORD = /\d+(?:[.,:]\d+)*|\p{L}+\.?/gu;

/** Lists the values in a line. At each word it takes the longest phrase that reads, so "1h 5min" does not give 5min. */
function valuesInLine(line: string, column: Column): string[] {
  const words = [...line.matchAll(PHRASE_WORD)];
  const values: string[] = [];
  for (let from = 0; from < words.length; from++) {
    const start = words[from]?.index;
    if (column.type === 'duration' && !/^(\d|PT?$)/.test(words[from]?.[0] ?? '')) continue;
    const most = column.type === 'month' ? 4 : MAX_WORDS;
    for (const [count, last] of [...words.slice(from, from + most).entries()].reverse()) {
      const phrase = line.slice(start, last.index + last[0].length);
      const found = readings(phrase, column);
      if (found.length === 0) continue;
      values.push(...found);
      if (column.type === 'duration') from += count;
      if (column.type !== 'month') break;
    }
  }
  return values;
}

function readings(phrase: string, column: Column): string[] {
  // Any small number would read as a month.
  if (column.type === 'month' && /^\d+$/.test(phrase)) return [];
  if (column.type === 'datetime' && !/\d:\d\d|\d ?[ap]\.?m/i.test(phrase)) return [];
  const orders = column.type === 'datetime' && !column.order ? (['dmy', 'mdy'] as const) : [column.order];
  // A clock such as 1:58 supports hours and minutes, or minutes and seconds, as its header may say either.
  const units = column.type === 'duration' && !column.unit && phrase.includes(':') ? ['h', 'min'] : [column.unit];
  const variants = orders.flatMap((order) => units.map((unit) => readValue(phrase, { ...column, order, unit })));
  return variants.flatMap((reading) => ('value' in reading ? (reading.value ?? []) : []));
}

/** Returns a test for whether some phrase in the texts reads as a value, by the reader that typed the value. */
export function phraseFinder(texts: string[]): (value: string, column: Column) => boolean {
  const indexes = new Map<string, Set<string>>();
  return (value, column) => {
    const key = JSON.stringify(column);
    if (!indexes.has(key)) {
      const lines = new Set(texts.flatMap((text) => toAsciiDigits(text).split(/[\n\t|]/)));
      indexes.set(key, new Set([...lines].flatMap((line) => valuesInLine(line, column))));
    }
    return indexes.get(key)?.has(value) ?? false;
  };
}
