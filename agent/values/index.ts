// Reads text into a typed, canonical value. Collecting and grading both use this reader, so they cannot disagree.
import type { Column } from '../contract/task.ts';
import { provenDateOrders, readDate, type DateContext, type Orders } from './date.ts';
import { readDuration } from './duration.ts';
import { knownLocale } from './locale.ts';
import { countedThings, provenDecimalMarks, readNumber, type Marks, type NumberContext } from './number.ts';
import { foldText, normaliseText, quoted, type ParsedValue } from './text.ts';
import { readDateTime, readMonth } from './time.ts';
import { readUrl } from './url.ts';

export { parseNumber, parseAmount, type Amount } from './digits.ts';
export { normaliseText } from './text.ts';

interface Context {
  baseUrl?: string;
  /** The `lang` of the page that the text is from. It settles words such as "billion", and the names of months. */
  lang?: string;
}

type CellContext = Context & DateContext & NumberContext;

const DASH = /^[-‐‑‒–—―−]{0,3}$/;
const NOT_AVAILABLE = /^(n\/a|n\.a\.|na|null|none|\p{Sc} ?[-–—]|[-–—] ?[\p{Sc}%])$/iu;
const TWO_LINES = /\d[^\S\n]*\n\s*\d/;

export const BOOLEAN_WORDS = {
  true: ['true', 'yes', 'y', '1', 'on', 'checked', '✓', '✔', '✅', '☑', 'wahr', 'ja', 'vrai', 'oui', 'sí', 'verdadero'],
  false: ['false', 'no', 'n', '0', 'off', 'unchecked', '✗', '✘', '❌', '☐', 'falsch', 'nein', 'faux', 'non', 'falso'],
};

function readBoolean(text: string): ParsedValue {
  const word = text.toLowerCase().replace('\ufe0f', '');
  if (BOOLEAN_WORDS.true.includes(word)) return { value: 'true' };
  return BOOLEAN_WORDS.false.includes(word) ? { value: 'false' } : { invalid: `${quoted(text)} is not yes or no` };
}

function enumValue(text: string, values: string[]): string | undefined {
  if (values.includes(text)) return text;
  const loose = (word: string) => foldText(word).replace(/(?<=\p{L})[_-](?=\p{L})/gu, ' ');
  const wanted = loose(text);
  return values.find((value) => loose(value) === wanted);
}

function read(raw: string, column: Column, context: CellContext): ParsedValue {
  const text = normaliseText(raw);
  const listed = column.type === 'enum' ? enumValue(text, column.values ?? []) : undefined;
  if (listed !== undefined) return { value: listed };
  if (text.length < 4 && DASH.test(text)) return { value: null };
  if (column.type === 'text' || column.type === 'prose') return { value: text };
  if (text.length < 5 && NOT_AVAILABLE.test(text)) return { value: null };
  switch (column.type) {
    case 'date':
      return readDate(text, column.order, context);
    case 'datetime':
      return readDateTime(text, column, context);
    case 'month':
      return readMonth(text, context.lang);
    case 'duration':
      return readDuration(text, column, context.lang);
    case 'url':
      return readUrl(text, context.baseUrl);
    case 'boolean':
      return readBoolean(text);
    case 'enum':
      return column.values
        ? { invalid: `${quoted(text)} is not one of ${column.values.join(', ')}` }
        : { value: text.toLowerCase() };
    default:
      if (text !== raw && text.length < 200 && TWO_LINES.test(raw))
        return { invalid: `${quoted(text)} is two numbers on two lines` };
      return readNumber(text, column, context);
  }
}

const withKnownLocale = (context?: Context): Context => ({
  ...context,
  lang: context?.lang ? knownLocale(context.lang) : undefined,
});

/** Reads one value. If it is invalid, the message quotes it, says why, and names any column option that would help. */
export function readValue(raw: string, column: Column, context?: Context): ParsedValue {
  return read(raw, column, withKnownLocale(context));
}

/** Reads a whole column, so that clear cells can settle the date order or the decimal mark of ambiguous ones. */
export function readColumn(raws: string[], column: Column, context?: Context): ParsedValue[] {
  let marks: Marks | undefined;
  let orders: Orders | undefined;
  let labels: Set<string> | undefined;
  const known = withKnownLocale(context);
  const distinct = (): string[] => [...new Set(raws)].map(normaliseText);
  const cellContext: CellContext = {
    ...known,
    marks: () => (marks ??= provenDecimalMarks(raws.map(normaliseText), column, known.lang)),
    orders: () => (orders ??= provenDateOrders(distinct())),
    labels: () => (labels ??= countedThings(distinct(), column, known.lang)),
  };
  const readCell = (raw: string): ParsedValue => read(raw, column, cellContext);
  if (column.type !== 'date' && column.type !== 'enum') return raws.map(readCell);
  // Date and enum columns repeat a few texts many times, so each text is read only once.
  const seen = new Map<string, ParsedValue>();
  return raws.map((raw) => {
    let reading = seen.get(raw);
    if (!reading) seen.set(raw, (reading = readCell(raw)));
    return reading;
  });
}

export function hasDay({ type }: Column): boolean {
  return type === 'date' || type === 'datetime';
}

export function isNumeric({ type }: Column): boolean {
  return type === 'integer' || type === 'number' || type === 'percent' || type === 'money';
}
