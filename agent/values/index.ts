// Text to a typed, canonical value. Collecting and grading both read through here, so they cannot disagree.
import type { Column } from '../contract/task.ts';
import { ordersOf, readDate, type Orders } from './date.ts';
import { marksOf, readNumber, type Marks } from './number.ts';
import { foldText, normalText, quoted, type Reading } from './reading.ts';

export { numberOf } from './digits.ts';
export { normalText } from './reading.ts';

interface Context {
  baseUrl?: string;
}

/** What the rest of the column proves, worked out only if some cell needs it. */
interface Neighbours {
  marks: () => Marks;
  orders: () => Orders;
}

const DASH = /^[-‐‑‒–—―−]{0,3}$/;
const NOT_AVAILABLE = /^(n\/a|n\.a\.|na|null|none|\p{Sc} ?[-–—]|[-–—] ?[\p{Sc}%])$/iu;
const BARE_HOST = /^(www\.[\w.-]+|([\w-]+\.)+(com|org|net|edu|gov|io|dev|app|ai|co|uk|de|fr|test))(:\d+)?([/?#]|$)/i;

export const BOOLEAN_WORDS = {
  true: ['true', 'yes', 'y', '1', 'on', 'checked', '✓', '✔', '✅', '☑', 'wahr', 'ja', 'vrai', 'oui', 'sí', 'verdadero'],
  false: ['false', 'no', 'n', '0', 'off', 'unchecked', '✗', '✘', '❌', '☐', 'falsch', 'nein', 'faux', 'non', 'falso'],
};

function readBoolean(text: string): Reading {
  const word = text.toLowerCase().replace('\ufe0f', '');
  if (BOOLEAN_WORDS.true.includes(word)) return { value: 'true' };
  return BOOLEAN_WORDS.false.includes(word) ? { value: 'false' } : { invalid: `${quoted(text)} is not yes or no` };
}

function readUrl(text: string, baseUrl?: string): Reading {
  const address = BARE_HOST.test(text) ? `https://${text}` : text;
  if (text.includes(' ') && !/^(https?:|mailto:|\.*\/)/i.test(text))
    return { invalid: `${quoted(text)} is not an address` };
  try {
    return { value: new URL(address, baseUrl).href };
  } catch {
    return { invalid: `${quoted(text)} is not an ${baseUrl === undefined ? 'absolute ' : ''}address` };
  }
}

function enumValue(text: string, values: string[]): string | undefined {
  if (values.includes(text)) return text;
  const loose = (word: string) => foldText(word).replace(/(?<=\p{L})[_-](?=\p{L})/gu, ' ');
  const wanted = loose(text);
  return values.find((value) => loose(value) === wanted);
}

function read(text: string, column: Column, context?: Context, neighbours?: Neighbours): Reading {
  const listed = column.type === 'enum' ? enumValue(text, column.values ?? []) : undefined;
  if (listed !== undefined) return { value: listed };
  if (text.length < 4 && DASH.test(text)) return { value: null };
  if (column.type === 'text' || column.type === 'prose') return { value: text };
  if (text.length < 5 && NOT_AVAILABLE.test(text)) return { value: null };
  switch (column.type) {
    case 'date':
      return readDate(text, column.order, neighbours?.orders);
    case 'url':
      return readUrl(text, context?.baseUrl);
    case 'boolean':
      return readBoolean(text);
    case 'enum':
      return column.values
        ? { invalid: `${quoted(text)} is not one of ${column.values.join(', ')}` }
        : { value: text.toLowerCase() };
    default:
      return readNumber(text, column, neighbours?.marks);
  }
}

/** `invalid` quotes the text and says why, with the option that would settle it, if there is one. */
export function readValue(raw: string, column: Column, context?: Context): Reading {
  return read(normalText(raw), column, context);
}

/** The same for a whole column, whose other cells may settle the order of a date or the decimal mark. */
export function readColumn(raws: string[], column: Column, context?: Context): Reading[] {
  let marks: Marks | undefined;
  let orders: Orders | undefined;
  const neighbours = {
    marks: () => (marks ??= marksOf(raws.map(normalText), column)),
    orders: () => (orders ??= ordersOf([...new Set(raws)].map(normalText))),
  };
  const readCell = (raw: string): Reading => read(normalText(raw), column, context, neighbours);
  if (column.type !== 'date' && column.type !== 'enum') return raws.map(readCell);
  // These repeat a few texts many times.
  const seen = new Map<string, Reading>();
  return raws.map((raw) => {
    let reading = seen.get(raw);
    if (!reading) seen.set(raw, (reading = readCell(raw)));
    return reading;
  });
}

export function isNumeric({ type }: Column): boolean {
  return type === 'integer' || type === 'number' || type === 'percent' || type === 'money';
}
