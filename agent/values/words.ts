// Decides what the words around a number are: the column's unit, a scale, the name of what is counted, or unknown.
import type { Column } from '../contract/task.ts';
import { cached, homeLocale, scalePowers, unitNamed } from './locale.ts';
import { escapeRegExp } from './text.ts';

const ORDINAL = /^(st|nd|rd|th)$/;
const PLURAL = /^[a-z]{2,}[^isu]s$/i;
/** These languages make plurals with an s, so their units could be taken for things that are counted. */
const PLURAL_LANGUAGES = ['en', 'en-GB', 'es', 'fr', 'pt', 'nl'];
/** Multiples, fractions and measures that Intl has no word for. */
const MEASURE =
  /^(kilo|mega|giga|tera|mill?[ij]|micro|nano|centi)|illi(on|ard)|^(ten|hundred|thousand|grand|dozen|lac|cent|pence|bp|basi|percentage|half|third|quarter|ton|tonne|decade|centurie)(th)?s?$/i;
/** A label with one of these words says that the number is a bound, an estimate or a change. */
const QUALIFIER =
  /^(minus|negative|down|loss|less|more|over|under|above|below|least|most|about|around|approx\w*|nearly|almost|up|(up|on)wards|not|or|from|min|max|minimum|maximum|est\w*ted?|ago|cr|dr)$/i;

export const singular = (word: string): string => word.toLowerCase().replace(/(ies|es|s|y|e)\b/g, '');

function unitSource(unit: string): string {
  if (ORDINAL.test(unit)) return '(?:st|nd|rd|th)';
  const literal = escapeRegExp(unit).replace(/[2²]/g, '[2²]').replace(/[3³]/g, '[3³]');
  if (!/^\p{L}{4,}$/u.test(unit)) return literal;
  // A whole word may be in the singular or the plural, and may start with a capital.
  const [first = '', ...rest] = singular(unit);
  return `[${first}${first.toUpperCase()}]${rest.join('')}(?:ies|es|s|y|e)?|${literal}`;
}

const unitPattern = cached((units) => {
  const sources = units.split('\n').toSorted((a, b) => b.length - a.length);
  return new RegExp(`(?<!\\p{L})(?:${sources.map(unitSource).join('|')})(?![\\p{L}\\p{No}])`, 'gu');
});

/** Takes the column's unit out of the text. A unit between two digits leaves a mark, so that they stay two numbers. */
export function withoutUnit(text: string, { unit }: Pick<Column, 'unit'>): string {
  if (unit === undefined) return text;
  const marked = text.replace(unitPattern([unit].flat().join('\n')), '\0');
  return /\d\D*\0\D*\d/.test(marked) ? text : marked.replaceAll('\0', ' ').trim();
}

export function startsWithUnit(text: string, { unit }: Pick<Column, 'unit'>): boolean {
  return unit !== undefined && text.trimStart().search(unitPattern([unit].flat().join('\n'))) === 0;
}

export const isQualifier = (word: string): boolean => QUALIFIER.test(word);

/** True if the words only name what is counted, as in "219 points", or what a price is for, as in "per night". */
export function isLabel(words: string[], isOne: boolean, isMoney: boolean): boolean {
  const isRate = /^(per|\/)$/.test(words[0] ?? '') && words.length === 2;
  const nouns = isRate ? words.slice(1) : words;
  // The noun must end the label, or stand before a word such as "added". "10 points lower" is not a count.
  const noun = nouns.findLast((word) => !word.endsWith('ed')) ?? '';
  const counts = !isMoney && (PLURAL.test(noun) || (isOne && nouns.length === 1 && /^[a-z]/.test(noun)));
  const isPlain = (word: string): boolean =>
    /^[A-Za-z][a-z]{3,}$/.test(word) &&
    !MEASURE.test(word) &&
    !isQualifier(word) &&
    scalePowers(word).length === 0 &&
    !PLURAL_LANGUAGES.some((lang) => unitNamed(word, lang));
  return (isRate || counts) && nouns.every(isPlain);
}

interface Surroundings {
  lang?: string;
  currency?: string;
  /** No space stands between the digits and the word. */
  attached: boolean;
}

const isShort = (word: string): boolean => /^\p{sc=Latin}{1,3}$|^[\p{sc=Cyrillic}\p{sc=Greek}]$/u.test(word);

/** True if the word is a scale in some language, and cannot well be a unit or an initial, as "m" and " K" can. */
export function isScale(word: string, { lang, currency, attached }: Surroundings): boolean {
  if (isQualifier(word) || scalePowers(word, lang).length + scalePowers(word).length === 0) return false;
  if (currency !== undefined) return true;
  if (unitNamed(word) || (lang && unitNamed(word, lang))) return false;
  // Of single letters only k and M are surely scales, since 5t may be tonnes and 5G a network.
  if (!isShort(word) || (attached && /^([kKM]|..+)$/.test(word))) return true;
  return word.length > 1 && lang !== undefined && scalePowers(word, lang).length > 0;
}

/** Returns the power of ten that a scale word stands for here. Returns undefined if that would be a guess. */
export function settleScale(word: string, { lang, currency }: Surroundings): number | undefined {
  const home = currency && homeLocale(currency);
  const atHome = home ? scalePowers(word, home) : [];
  const own = lang ? scalePowers(word, lang) : [];
  // A page's `lang` is often left as English, so the language of the currency's country must not disagree with it.
  const powers = new Set(own.length > 0 ? [...own, ...atHome] : scalePowers(word));
  const isStrayAbbreviation = own.length + atHome.length === 0 && isShort(word) && !/^k$/i.test(word);
  return powers.size === 1 && !isStrayAbbreviation ? [...powers][0] : undefined;
}
