// A sheet read as its cells are shown. What a cell gives depends on the type of the column that reads it.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Column } from '../../agent/contract/task.ts';
import { isNumeric } from '../../agent/values/index.ts';
import { quoted } from '../../agent/values/reading.ts';
import { checkSize, headerRow, textIn, type Entry, type Grid, type Headers } from './grid.ts';
import { shownAmount, shownText, showsDay } from './number-format.ts';
import type { CellDetails, Range, SheetDetails } from './sheet-xml.ts';

type Read = { entry: Entry; warning?: string };

const lettersOf = (position: number): string =>
  (position < 26 ? '' : lettersOf(Math.floor(position / 26) - 1)) + String.fromCharCode(65 + (position % 26));
const hrefOf = (address: string): string => (URL.canParse(address) ? new URL(address).href : address);

/** The range that covers each row of one column. */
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

/** Words such as "Open" stand for their link. An address that is shown stands for itself. */
function addressIn(shown: string, link: string | undefined, formula: string | undefined, where: string): Read {
  const linked = /^HYPERLINK\(\s*(?:"([^"]*)"\s*[,)])?/i.exec(formula ?? '');
  const target = linked?.[1] ?? link;
  if (/^(https?:\/)?\//i.test(shown)) {
    const differs = target !== undefined && !hrefOf(target).endsWith(hrefOf(shown));
    return {
      entry: shown,
      warning: differs
        ? `${quoted(shown)} is read as shown, but links to ${quoted(target)}. Correct one of them.`
        : undefined,
    };
  }
  if (linked && target === undefined)
    throw new HarnessError(
      `${where}: a formula makes the link behind ${quoted(shown)}. Show the address itself in the cell.`,
    );
  return { entry: shown ? (target ?? shown) : null };
}

function valueIn(value: Entry, { number, format }: Partial<CellDetails>, column: Column, from1904: boolean): Read {
  if (number === undefined || format === undefined || column.type === 'boolean') return { entry: value };
  if (isNumeric(column)) {
    const { text, held } = shownAmount(number, format);
    const shown = held && quoted(shownText(number, format));
    return {
      entry: text,
      warning: held && `${shown} is read as shown, but the cell holds ${held}. To compare every digit, show them all.`,
    };
  }
  const dated = column.type === 'date' && (typeof value !== 'string' || showsDay(format));
  return { entry: dated ? value : shownText(number, format, from1904) || value };
}

export function shownGrid(name: string, values: Entry[][], sheet: SheetDetails, headers: Headers): Grid {
  const rows = values.map((row) => [...row]);
  const details: CellDetails[][] = [];
  const head = values[headerRow(values, headers).row] ?? [];
  const wanted = head.map((header) => headerRow([[header]], headers).found > 0);
  const width = head.length;
  for (const cell of sheet.cells) {
    const { row, position, number, format, formula } = cell;
    const unsaved = cell.unsaved && wanted[position];
    if (row < 0) continue;
    (details[row] ??= [])[position] = cell;
    // The reader leaves out last rows that hold only formulas with no value.
    if (unsaved) while (rows.length <= row) rows.push(Array<Entry>(width).fill(null));
    const entries = rows[row];
    if (!entries || position >= width) continue;
    if (unsaved) entries[position] = `=${formula}`;
    else if (number !== undefined && format !== undefined) {
      // With no column to say what it is, a rounded number keeps its digits.
      const shown = shownText(number, format, sheet.from1904);
      if (Number.isNaN(Number(shown)) || Number(shown) === Number(number)) entries[position] = shown;
    }
  }

  const cellName = (row: number, position: number): string => `${name}, cell ${lettersOf(position)}${row + 1}`;
  return {
    name,
    rows,
    where: (row) => `${name}, row ${row + 1}`,
    hiddenRows: sheet.hiddenRows,
    readColumn(position, body, column) {
      const merges = rangesByRow(name, sheet.merges, position, rows.length);
      const links = rangesByRow(name, sheet.links, position, rows.length);
      const warnings: string[] = [];
      const entries = body.map((own) => {
        const merge = merges.get(own);
        const row = merge?.left === position ? merge.top : own;
        const [value = null, cell] = [values[row]?.[position], details[row]?.[position]];
        if (cell?.unsaved)
          throw new HarnessError(
            `${cellName(row, position)}: the formula has no saved value. Recalculate the workbook in a spreadsheet program and save it, or enter the value.`,
          );
        const { entry, warning } =
          column.type === 'url'
            ? addressIn(textIn(value), links.get(row)?.address, cell?.formula, cellName(row, position))
            : valueIn(value, cell ?? {}, column, sheet.from1904);
        if (warning && warnings.length === 0) warnings.push(`${cellName(row, position)}: ${warning}`);
        return entry;
      });
      return { entries, warnings };
    },
  };
}
