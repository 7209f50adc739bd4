// Tables as CSV that a spreadsheet opens without running any of it.
import { stringify } from 'csv-stringify/sync';
import type { Values } from '../../agent/contract/result.ts';

const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
const NUMBER = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?%?$/i;

const asText = (value: string): string => (FORMULA.test(value) && !NUMBER.test(value) ? `'${value}` : value);

export function csvLines(lines: (string | null | undefined)[][]): string {
  const cells = lines.map((line) => line.map((value) => asText(value ?? '')));
  // Where the list separator is a semicolon, an unquoted one would start a new cell. A lone empty cell is not a blank line.
  return stringify(cells, { quoted_match: /[;\t\r]/, quoted_empty: lines[0]?.length === 1 });
}

export function toCsv(columns: string[], rows: Values[]): string {
  return csvLines([columns, ...rows.map((row) => columns.map((column) => row[column]))]);
}
