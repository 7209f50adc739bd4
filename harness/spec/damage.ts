// Signs that a spreadsheet has changed the ground truth on its way through.
import type { Column } from '../../agent/contract/task.ts';
import { quoted } from '../../agent/values/reading.ts';

/** The day that a spreadsheet means by a number such as 46085. */
export function serialDate(text: string): string | undefined {
  if (!/^[1-7]\d{4}([.,]\d+)?$/.test(text)) return undefined;
  return new Date(Date.UTC(1899, 11, 30 + Number.parseInt(text, 10))).toISOString().slice(0, 10);
}

/** The first cell with each kind of damage. */
export function damageIn(texts: string[], { type }: Column): { row: number; message: string }[] {
  const found: { row: number; message: string }[] = [];
  function look(test: (text: string) => unknown, message: (text: string) => string): void {
    const row = texts.findIndex(test);
    if (row >= 0) found.push({ row, message: `${quoted(texts[row] ?? '')} ${message(texts[row] ?? '')}` });
  }
  if (type === 'date')
    look(
      serialDate,
      (text) => `is a spreadsheet's serial number, read as ${serialDate(text)}. Format the column as dates.`,
    );
  else
    look(
      (text) => /^-?\d([.,]\d+)?E\+\d\d$/.test(text),
      () => 'may be a long number that a spreadsheet has rounded. Format the column as text and enter it again.',
    );
  if (type !== 'text') return found;

  const padded = texts.find((text) => /^0\d+$/.test(text));
  if (padded)
    look(
      (text) => text.length < padded.length && /^[1-9]\d*$/.test(text),
      () => `may have lost its leading zeros: another cell is ${quoted(padded)}.`,
    );
  look(
    (text) => /^#(N\/A|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|#{3,})$/.test(text),
    () => "is a spreadsheet's error, not a value.",
  );
  look(
    (text) => /^\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$/.test(text),
    () => 'may be text that a spreadsheet has turned into a date.',
  );
  return found;
}
