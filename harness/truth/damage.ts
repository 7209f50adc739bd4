// Looks for signs that a spreadsheet program has changed values in the ground truth.
import type { Column } from '../../agent/contract/task.ts';
import { quoted } from '../../agent/values/text.ts';

/** Converts a spreadsheet's serial number, such as 46085, to the date that it stands for. */
export function serialDate(text: string): string | undefined {
  if (!/^[1-7]\d{4}([.,]\d+)?$/.test(text)) return undefined;
  return new Date(Date.UTC(1899, 11, 30 + Number.parseInt(text, 10))).toISOString().slice(0, 10);
}

const SCIENTIFIC = /^-?\d([.,]\d+)?E\+\d\d$/;
const ERROR_VALUE = /^#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|#{3,})$/;
const DAY_AND_MONTH = /^\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$/;

/** Returns a warning for the first cell with each kind of damage. */
export function findDamage(texts: string[], { type }: Column): { row: number; message: string }[] {
  const found: { row: number; message: string }[] = [];
  function warn(row: number, message: string): void {
    if (row >= 0) found.push({ row, message: `${quoted(texts[row] ?? '')} ${message}` });
  }
  const firstMatch = (pattern: RegExp) => texts.findIndex((text) => pattern.test(text));

  if (type === 'date') {
    const row = texts.findIndex(serialDate);
    warn(row, `is a spreadsheet's serial number, read as ${serialDate(texts[row] ?? '')}. Format the column as dates.`);
    return found;
  }
  const remedy = 'Format the column as text and enter it again.';
  warn(firstMatch(SCIENTIFIC), `may be a long number that a spreadsheet has rounded. ${remedy}`);
  if (type !== 'text') return found;

  const padded = texts[firstMatch(/^0\d+$/)];
  if (padded) {
    const row = texts.findIndex((text) => text.length < padded.length && /^[1-9]\d*$/.test(text));
    warn(row, `may have lost its leading zeros: another cell is ${quoted(padded)}.`);
  }
  warn(firstMatch(ERROR_VALUE), "is a spreadsheet's error, not a value.");
  warn(firstMatch(DAY_AND_MONTH), 'may be text that a spreadsheet has turned into a date.');
  return found;
}
