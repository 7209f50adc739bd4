// Reads a sheet's cells as a spreadsheet shows them. A cell's value depends on the type of the column that reads it.
import { isDateFormat } from 'numfmt';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Column } from '../../agent/contract/task.ts';
import { isNumeric } from '../../agent/values/index.ts';
import { quoted } from '../../agent/values/text.ts';
import { MAX_TITLE_ROWS, checkSize, headerRow, cellText, type GridCell, type Grid, type Headers } from './grid.ts';
import { SHORT_DATE, shownAmount, shownText, showsDay } from './number-format.ts';
import type { SheetCell } from './sheet-cell.ts';
import type { Range, Sheet } from './sheet-xml.ts';

type CellResult = { content: GridCell; warning?: string };

const EMPTY: SheetCell = { value: null };

const columnLetters = (position: number): string =>
  (position < 26 ? '' : columnLetters(Math.floor(position / 26) - 1)) + String.fromCharCode(65 + (position % 26));
const normalizeUrl = (address: string): string => (URL.canParse(address) ? new URL(address).href : address);

/** Maps each row of one column to the range that covers it. */
function rangesByRow<T extends Range>(name: string, ranges: T[], position: number, height: number): Map<number, T> {
  const byRow = new Map<number, T>();
  let covered = 0;
  for (const range of ranges.filter(({ left, right }) => left <= position && position <= right))
    for (let row = range.top; row <= Math.min(range.bottom, height - 1); row++) {
      checkSize(name, ++covered, 1);
      byRow.set(row, range);
    }
  return byRow;
}

/** A cell that shows an address gives that address. A cell that shows words, such as "Open", gives its link. */
function readAddress(shown: string, link: string | undefined, formula: string | undefined, where: string): CellResult {
  const linked = /^HYPERLINK\(\s*(?:"([^"]*)"\s*[,)])?/i.exec(formula ?? '');
  const target = linked?.[1] ?? link;
  if (/^(https?:\/)?\//i.test(shown)) {
    if (target === undefined || normalizeUrl(target).endsWith(normalizeUrl(shown))) return { content: shown };
    const warning = `${quoted(shown)} is read as shown, but links to ${quoted(target)}. Correct one of them.`;
    return { content: shown, warning };
  }
  if (linked && target === undefined)
    throw new HarnessError(
      `${where}: a formula makes the link behind ${quoted(shown)}. Show the address itself in the cell.`,
    );
  return { content: shown ? (target ?? shown) : null };
}

function readFormatted({ value, format }: SheetCell, column: Column): CellResult {
  if (format === undefined || column.type === 'boolean') return { content: value };
  const number = cellText(value);
  if (isNumeric(column)) {
    const { text, held } = shownAmount(number, format);
    const shown = held && quoted(shownText(number, format));
    return {
      content: text,
      warning: held && `${shown} is read as shown, but the cell holds ${held}. To compare every digit, show them all.`,
    };
  }
  if (column.type === 'datetime' && showsDay(format)) return { content: shownText(number, 'yyyy-mm-dd hh:mm:ss') };
  if (column.type === 'month' && showsDay(format) && /y/i.test(format))
    return { content: shownText(number, 'yyyy-mm') };
  if (column.type === 'duration' && /h.*:m|m.*:s/i.test(format) && !showsDay(format))
    return { content: shownText(number, '[h]:mm:ss') };
  if (column.type === 'date' && showsDay(format))
    return { content: shownText(String(Math.floor(Number(number))), SHORT_DATE) };
  if (column.type === 'date' && !isDateFormat(format)) return { content: value };
  return { content: shownText(number, format) || value };
}

/** The column's type is not known yet, so the shown text is used only if it does not round the number. */
function untypedValue({ value, format }: SheetCell = EMPTY): GridCell {
  if (format === undefined) return value;
  const shown = shownText(cellText(value), format);
  return Number.isNaN(Number(shown)) || Number(shown) === Number(cellText(value)) ? shown : value;
}

/** The rows among which the header is looked for. */
export const topRows = ({ cells }: Sheet): GridCell[][] =>
  Array.from(cells.slice(0, MAX_TITLE_ROWS), (row = []) => Array.from(row, untypedValue));

export function shownGrid(name: string, sheet: Sheet, headers: Headers): Grid {
  const top = topRows(sheet);
  const head = top[headerRow(top, headers).row] ?? [];
  const compared = head.map((header) => headerRow([[header]], headers).found > 0);
  // An uncalculated formula in a compared column must not pass for a blank, or its row could be skipped.
  const rows = Array.from(sheet.cells, (row = []) =>
    Array.from({ length: sheet.width }, (_, i) => (row[i]?.unsaved && compared[i] ? '=' : untypedValue(row[i]))),
  );

  const cellName = (row: number, position: number): string => `${name}, cell ${columnLetters(position)}${row + 1}`;
  return {
    name,
    rows,
    where: (row) => `${name}, row ${row + 1}`,
    hiddenRows: sheet.hiddenRows,
    readColumn(position, body, column) {
      const merges = rangesByRow(name, sheet.merges, position, rows.length);
      const links = rangesByRow(name, sheet.links, position, rows.length);
      const warnings: string[] = [];
      const cells = body.map((own) => {
        const merge = merges.get(own);
        const row = merge?.left === position ? merge.top : own;
        const cell = sheet.cells[row]?.[position] ?? EMPTY;
        if (cell.unsaved)
          throw new HarnessError(
            `${cellName(row, position)}: the formula has no saved value. Recalculate the workbook in a spreadsheet program and save it, or enter the value.`,
          );
        const { content, warning } =
          column.type === 'url'
            ? readAddress(cellText(cell.value), links.get(row)?.address, cell.formula, cellName(row, position))
            : readFormatted(cell, column);
        if (warning && warnings.length === 0) warnings.push(`${cellName(row, position)}: ${warning}`);
        return content;
      });
      return { cells, warnings };
    },
  };
}
