// Reads CSV and TSV into a grid. Unless a delimiter is declared, it takes the one that reveals the most headers.
import { CsvError, parse } from 'csv-parse/sync';
import { HarnessError } from '../../agent/contract/errors.ts';
import { checkSize, headerRow, MAX_TITLE_ROWS, type Grid, type Headers } from './grid.ts';

const DELIMITERS = [',', ';', '\t', '|'];
export const SEPARATOR_LINE = /^"?sep=(.)"?[^\r\n]*/i;

/** With `maxRows`, only the first rows are read, and malformed ones are skipped. */
function split(text: string, delimiter: string, maxRows?: number): string[][] {
  // With no quotes there is nothing to parse, and splitting is several times faster.
  if (!maxRows && !text.includes('"')) return text.split(/\r\n?|\n/).map((line) => line.split(delimiter));
  return parse(text, {
    delimiter,
    record_delimiter: text.includes('\r') ? ['\r\n', '\n', '\r'] : '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t' && text.includes(`${delimiter} "`),
    ...(maxRows && { to: maxRows, skip_records_with_error: true }),
  });
}

export function chooseDelimiter(text: string, headers: Headers): string {
  const start = text.slice(0, 2 ** 16);
  const scores = DELIMITERS.map((delimiter) => {
    const rows = split(start, delimiter, MAX_TITLE_ROWS);
    const { row, found } = headerRow(rows, headers);
    return { delimiter, found, width: rows[row]?.length ?? 0 };
  });
  return scores.sort((a, b) => b.found - a.found || b.width - a.width)[0]?.delimiter ?? ',';
}

/** Removes the escapes that stop a spreadsheet from changing text: '=1+1 becomes =1+1, and ="007" becomes 007. */
export function unescapeCell(cell: string): string {
  if (cell.startsWith("'")) return /^'[=+\-@\t\r＝＋－＠]/.test(cell) ? cell.slice(1) : cell;
  return cell.startsWith('="') ? cell.replace(/^="([^"]*)"$/, '$1') : cell;
}

export function delimitedGrid(name: string, whole: string, headers: Headers, declared?: string): Grid {
  // Excel may start a file with a line such as "sep=;", and old programs end one with Ctrl-Z.
  const [directive = '', named] = SEPARATOR_LINE.exec(whole) ?? [];
  const text = whole.slice(directive.length).replace(/\cZ\s*$/, '');
  const delimiter = declared ?? named ?? chooseDelimiter(text, headers);
  let separators = 0;
  for (const separator of [delimiter, '\n'])
    for (let at = -1; (at = text.indexOf(separator, at + 1)) >= 0;) separators++;
  checkSize(name, separators, 1);

  const lineAfter = (rows: string[][]) => rows.reduce((line, row) => line + row.join().split(/\r\n?|\n/).length, 1);
  try {
    const rows = split(text, delimiter);
    if (/'[=+\-@\t\r＝＋－＠]|="/.test(text)) rows.forEach((row, i) => (rows[i] = row.map(unescapeCell)));
    return { name, rows, semicolons: delimiter === ';', where: (row) => `${name}:${lineAfter(rows.slice(0, row))}` };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code !== 'CSV_QUOTE_NOT_CLOSED') throw new HarnessError(`${name}: ${error.message}`);
    const before = error.records ? split(text, delimiter, Number(error.records)) : [];
    throw new HarnessError(
      `${name}:${lineAfter(before)}: a double quote opens here and never closes. The file may have been cut off.`,
    );
  }
}
