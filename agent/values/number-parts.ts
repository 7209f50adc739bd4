// Splits a written number into its digits, sign, scale, currency and label. Any character left over refuses it.
import type { Column } from '../contract/task.ts';
import { possibleCurrencies, resolveCurrency } from './currency.ts';
import { toAsciiDigits } from './digits.ts';
import { unitNamed } from './locale.ts';
import { quoted, type Refusal } from './text.ts';
import { isLabel, isQualifier, isScale, settleScale, singular, withoutUnit } from './words.ts';

export interface Parts {
  digits: string;
  exponent?: string;
  /** The power of ten that a word such as "million" adds. */
  scale?: number;
  negative: boolean;
  percent: boolean;
  currencies: string[];
  /** What is counted, in the singular. */
  label?: string;
}

const MAX_LENGTH = 200;
/** Matches the simple form that most cells have, which needs no search for surrounding words. */
const SIMPLE_NUMBER = /^(?:([A-Z]{3}|[$€£]) ?)?(-?)(\d(?:[\d.,]{0,60}\d)?)(?: ?([€£]))?$/;
const ONE_NUMBER = /^(\D*?)((?:(?<![\p{L}.])\.)?\d(?:[\d.,'’ ]*\d)?)(?:[eE]([+-]?\d{1,3}))?(\D*)$/u;
const TOKEN = /\$US|[A-Z]{1,2}[$¥]|[円元]|(?:(?![円元])[\p{L}\p{M}])+|\S/gu;
/** A number sign, a star, a footnote mark and a full stop cannot change a number. */
const HARMLESS_BEFORE = /^(?:[#№★⭐]\ufe0f?|No\.) ?/u;
const HARMLESS_AFTER = /[*†‡★⭐]\ufe0f?|\.(?!\.)/gu;
const CAPTION = /^([A-Za-z ]{3,}): ?/;

const tokens = (text: string): string[] => text.match(TOKEN) ?? [];

/** An arrow gives a percentage its sign. Japanese accounts write ▲ for a minus, where others write it for a rise. */
function withArrowAsSign(text: string, lang?: string): string {
  const signed = text.replace(/^[▼▾↓] ?-?(?=\d[\d.,]* ?%$)/, '-');
  return lang?.startsWith('ja') ? signed : signed.replace(/^[▲▴↑] ?\+?(?=\d[\d.,]* ?%$)/, '');
}

/** A caption in another language may say "from" or "about", so only an English one is known to be harmless. */
function withoutCaption(before: string, lang = 'en'): string {
  if (!/^en\b/.test(lang)) return before;
  const [caption = '', words = ''] = CAPTION.exec(before) ?? [];
  return words.split(' ').some(isQualifier) ? before : before.slice(caption.length);
}

function leftOver(text: string): Refusal {
  if (/[▲△▴▼▽▾↑↓]/.test(text))
    return { invalid: 'has an arrow that may or may not be a minus sign: make the column text to keep it' };
  const advice = "if the column's numbers are all meant that way, set the column's unit to it";
  return { invalid: `has ${quoted(text)}, which may change what the number means: ${advice}`, option: 'unit' };
}

/** Takes a scale of one or two words, such as "mil millones", from the start of `words`. */
function takeScale(words: string[], around: Parameters<typeof isScale>[1]): number | Refusal | undefined {
  const length = [2, 1].find((count) => count <= words.length && isScale(words.slice(0, count).join(''), around));
  if (length === undefined) return undefined;
  const scale = words.splice(0, length);
  const advice = "write the number in full, or set the column's unit to that word to count in it";
  const invalid = `has ${quoted(scale.join(' '))}, a scale that the page's language does not settle: ${advice}`;
  return settleScale(scale.join(''), around) ?? { invalid, option: 'unit' };
}

function splitWorded(text: string, column: Column, lang?: string): Parts | Refusal {
  const ascii = withArrowAsSign(toAsciiDigits(text).replace(/[−–—‒‑﹣]/g, '-'), lang);
  const match = ONE_NUMBER.exec(withoutUnit(ascii, column).replace(/(?<=\d)[.,]-+(?= |$)/, ''));
  if (!match) return { invalid: /\d/.test(ascii) ? 'is not one number' : 'is not a number' };
  const [, before = '', digits = '', exponent, after = ''] = match;

  const lead = tokens(
    withoutCaption(before, lang)
      .replace(HARMLESS_BEFORE, '')
      .replace(/(?<=\p{L})\./gu, ' '),
  );
  const tail = tokens(after.replace(HARMLESS_AFTER, ' '));
  const isMoney = column.type === 'money';
  // Outside a column of money, "5 ft" and "5 pounds" are measures.
  const isCurrency = (word: string) =>
    word === column.currency ||
    (possibleCurrencies(word).length > 0 && (isMoney || !/^\p{Ll}/u.test(word) || !unitNamed(word)));
  const currencies = [...lead, ...tail].filter(isCurrency);
  const percent = [...lead, ...tail].includes('%');
  const [left = [], right = []] = [lead, tail].map((words) =>
    words.filter((word) => !isCurrency(word) && word !== '%'),
  );

  const signs = left.join('');
  if (!/^(\(?[-+]?|-\()$/.test(signs)) return leftOver(left.join(' ').replace(/^[-+( ]+(?=.)/, ''));
  const bracketed = signs.includes('(');
  if (bracketed && right.pop() !== ')') return { invalid: 'has brackets that may or may not mean a negative' };
  const trailingMinus = signs === '' && right.join('') === '-';
  const words = trailingMinus ? [] : right;

  const currency = currencies.length > 0 ? resolveCurrency(currencies, column.currency) : undefined;
  // A scale stands next to the digits, so the K of "5 € K" is none.
  const mayBeScaled = words.length > 0 && words[0] === tail[0];
  const attached = !after.startsWith(' ') && !/^\d{4}/.test(digits);
  const around = { lang, currency: currency === '?' ? undefined : currency, attached };
  const scale = mayBeScaled ? takeScale(words, around) : undefined;
  if (typeof scale === 'object') return scale;
  if (words.length > 0 && !isLabel(words, digits === '1' && !scale, isMoney || percent)) {
    const written = after.replace(/[()]/g, '').trim();
    return leftOver(words.length === tail.length ? written : words.join(' '));
  }
  // Brackets around a count, as in "(12 reviews)", are only brackets.
  const negative = signs.includes('-') || trailingMinus || (bracketed && words.length === 0 && !signs.includes('+'));
  const label = singular(words.join(' ').replace('/', 'per')) || undefined;
  return { digits, exponent, scale, negative, percent, currencies, label };
}

/** Splits a number into its parts, or gives the reason why the text is not exactly one number. */
export function splitNumber(text: string, column: Column, lang?: string): Parts | Refusal {
  const simple = SIMPLE_NUMBER.exec(text);
  const currency = simple?.[1] ?? simple?.[4];
  if (simple?.[3] && !(simple[1] && simple[4]) && (!currency || possibleCurrencies(currency).length > 0))
    return { digits: simple[3], negative: simple[2] === '-', percent: false, currencies: currency ? [currency] : [] };
  if (text.startsWith('#DIV/')) return { invalid: "is a spreadsheet's error" };
  return text.length > MAX_LENGTH ? { invalid: 'is not one number' } : splitWorded(text, column, lang);
}
