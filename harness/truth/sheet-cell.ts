// Reads what one cell of a workbook holds.
import type { GridCell } from './grid.ts';
import { SHORT_DATE, showsDay, toSheetPrecision } from './number-format.ts';
import { child, type XmlElement } from './xml.ts';

export interface SheetCell {
  /** A date is a number, which counts days as Excel does from 1900. */
  value: GridCell;
  /** A number's format, unless that is General. */
  format?: string;
  formula?: string;
  /** The formula was never calculated. */
  unsaved?: boolean;
}

/** What the sheets of a workbook share. */
export interface Book {
  strings: string[];
  /** The number format of each cell style. */
  formats: (string | undefined)[];
  from1904: boolean;
  /** Excel counts a 29 February 1900 that never was. LibreOffice does not, nor do ISO dates or days from 1904. */
  trueCalendar: boolean;
  uncalculated: boolean;
}

const DAYS_TO_1904 = 1462;
const BOOLEANS: Record<string, string> = { 0: 'FALSE', 1: 'TRUE', false: 'FALSE', true: 'TRUE' };
const NUMBER = /^-?(\d+(\.\d*)?|\.\d+)(E[+-]?\d{1,3})?$/i;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)?T?(\d\d:\d\d[\d:.]*)?(?:Z|[+-]\d\d:?\d\d)?$/;
const DAY_ZERO = '1899-12-30';

/** A character that XML cannot hold is written as `_x000D_`. */
const unescapeText = (text: string): string =>
  text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16))).trim();

/** Joins a string's runs of formatted text. Phonetic readings are left out. */
export function stringText({ children }: XmlElement): string {
  const runs = children.flatMap((each) => (each.name === 'r' ? each.children : each));
  return unescapeText(runs.map(({ name, text }) => (name === 't' ? text : '')).join(''));
}

/** A spreadsheet has no time zones, so the day and the time are taken as they are written. */
function isoToDays(text: string): string {
  const [matched, day = DAY_ZERO, time = '00:00'] = ISO_TIME.exec(text) ?? [];
  return matched ? String((Date.parse(`${day}T${time}Z`) - Date.parse(DAY_ZERO)) / 86_400_000) : '';
}

function numberCell(text: string, format: string | undefined, book: Partial<Book>): SheetCell | undefined {
  if (!NUMBER.test(text)) return undefined;
  let number = toSheetPrecision(text);
  const isDay = format !== undefined && showsDay(format);
  if (isDay && book.from1904) number = number.plus(DAYS_TO_1904);
  const trueCalendar = book.trueCalendar || book.from1904;
  if (isDay && trueCalendar && number.gte(2) && number.lt(61)) number = number.minus(1);
  return { value: { number: number.toFixed() }, format };
}

/** Returns undefined if the saved text is not of the cell's type. */
function savedValue({ attributes }: XmlElement, saved: string, book: Book): SheetCell | undefined {
  const { t: type = 'n', s: style = '0' } = attributes;
  const format = book.formats[Number(style)];
  if (type === 'str' || type === 'e') return { value: unescapeText(saved) || null };
  if (type === 'd') return numberCell(isoToDays(saved), format ?? SHORT_DATE, { trueCalendar: true });
  if (type === 'n' && (style === '0' || style in book.formats)) return numberCell(saved, format, book);
  if (type === 'b' && saved in BOOLEANS) return { value: BOOLEANS[saved] ?? null };
  if (type === 's' && saved in book.strings) return { value: book.strings[Number(saved)] || null };
  return undefined;
}

/**
 * Returns undefined for a cell that is not valid.
 * `shared` holds the formulas that were filled across cells, which only the first such cell spells out.
 */
export function readCell(element: XmlElement, book: Book, shared: Map<string, string>): SheetCell | undefined {
  const inline = child(element, 'is');
  const saved = child(element, 'v')?.text.trim();
  const cell = saved && !inline ? savedValue(element, saved, book) : { value: (inline && stringText(inline)) || null };
  const formula = child(element, 'f');
  if (!cell || !formula) return cell;

  const { si: id = '' } = formula.attributes;
  if (id && formula.text) shared.set(id, formula.text);
  // A program that cannot calculate saves either no value, or 0 in a workbook that it marks as uncalculated.
  const numeric = (element.attributes.t ?? 'n') === 'n';
  const placeholder = numeric && (saved === '' || (book.uncalculated && saved === '0'));
  return { ...cell, formula: formula.text || shared.get(id), unsaved: placeholder || (saved === undefined && !inline) };
}
