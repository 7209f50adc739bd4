// Writes tables as CSV. Text that a spreadsheet would run as a formula is escaped.
import { stringify } from 'csv-stringify/sync';
import type { Values } from '../../../agent/contract/result.ts';

const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?%?$/i;

const escapeFormula = (value: string): string => (FORMULA.test(value) && !NUMBER.test(value) ? `'${value}` : value);

const CONTROL = /[^\P{Cc}\t\n\r]/gu;

/** A terminal that prints the file would obey a control character, so it is written as its symbol, such as ␛. */
const escapeControls = (value: string): string =>
  value.replace(CONTROL, (mark) => (mark < ' ' ? String.fromCharCode(0x2400 + mark.charCodeAt(0)) : '\ufffd'));

/** Whether a CSV would show this text with a symbol in place of a character. */
export const holdsControls = (text: string): boolean => text.search(CONTROL) >= 0;

export function csvLines(lines: (string | null | undefined)[][]): string {
  const cells = lines.map((line) => line.map((value) => escapeFormula(escapeControls(value ?? ''))));
  // Semicolons are quoted because spreadsheets in some countries split cells on them.
  // In a table of one column, an empty cell is quoted so that it is not taken for a blank line.
  return stringify(cells, { quoted_match: /[;\t\r]/, quoted_empty: lines[0]?.length === 1 });
}

export function toCsv(columns: string[], rows: Values[]): string {
  return csvLines([columns, ...rows.map((row) => columns.map((column) => row[column]))]);
}
