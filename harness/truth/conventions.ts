// Works out a file's date order and decimal mark, which may differ from those of the page.
import type { Column, Columns } from '../../agent/contract/task.ts';
import { provenDateOrders } from '../../agent/values/date.ts';
import { hasDay, isNumeric, normaliseText } from '../../agent/values/index.ts';
import { dependsOnMark, provenDecimalMarks } from '../../agent/values/number.ts';
import type { RowsFile } from '../spec/expect.ts';

interface FileColumn {
  /** The task's column, with the date order or decimal mark that this file uses. */
  column: Column;
  /** The first row whose number can be read two ways, if nothing settles the decimal mark. */
  ambiguousRow?: number;
}

/** If the cells prove exactly one order, it overrides a column's `dmy` or `mdy`. */
function dateOrder(cells: string[], { order }: Column): Column['order'] {
  if (order === undefined || order === 'ymd') return order;
  const proven = [...new Set(provenDateOrders([...new Set(cells)].map(normaliseText)).values())];
  return (proven.length === 1 ? proven[0] : undefined) ?? order;
}

/** The file's reading options decide first, then what its cells prove, and last what the task's column declares. */
export function columnInFile(
  name: string,
  texts: Map<string, string[]>,
  columns: Columns,
  file: Partial<RowsFile> & { semicolons?: boolean },
): FileColumn {
  const column = columns[name] ?? { type: 'text' };
  const cells = texts.get(name) ?? [];
  if (hasDay(column)) return { column: { ...column, order: file.order ?? dateOrder(cells, column) } };
  if (!isNumeric(column)) return { column };
  if (file.decimal) return { column: { ...column, decimal: file.decimal } };
  const ambiguousRow = cells.findIndex(dependsOnMark);
  if (ambiguousRow < 0) return { column };

  function provenMark(columnName: string) {
    const other = columns[columnName];
    if (!other || !isNumeric(other)) return undefined;
    return provenDecimalMarks((texts.get(columnName) ?? []).map(normaliseText), other).get('*');
  }
  const ownMark = provenMark(name);
  if (ownMark !== undefined) return { column: column.decimal && ownMark ? { ...column, decimal: ownMark } : column };
  const otherMarks = [...new Set([...texts.keys()].map(provenMark))].filter((mark) => mark !== undefined);
  const decimal = (otherMarks.length === 1 ? otherMarks[0] : undefined) ?? column.decimal;
  return { column: { ...column, decimal }, ambiguousRow: !decimal && file.semicolons ? ambiguousRow : undefined };
}
