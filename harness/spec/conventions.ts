// A file may write dates and numbers in another way than the page does. This settles which way it does.
import type { Column, Columns } from '../../agent/contract/task.ts';
import { ordersOf } from '../../agent/values/date.ts';
import { isNumeric, normalText } from '../../agent/values/index.ts';
import { dependsOnMark, marksOf } from '../../agent/values/number.ts';
import type { RowsFile } from './schema.ts';

/** The column as this file writes it, or the first row whose number can be read two ways. */
export type Convention = { column: Column; unsettled?: number };

/** First the file's reading options, then what its cells prove, then what the task's column declares. */
export function conventionOf(
  name: string,
  texts: Map<string, string[]>,
  columns: Columns,
  file: Partial<RowsFile> & { semicolons?: boolean },
): Convention {
  const column = columns[name] ?? { type: 'text' };
  const own = texts.get(name) ?? [];
  if (column.type === 'date') {
    const proven =
      column.order && column.order !== 'ymd' && !file.order
        ? [...new Set(ordersOf([...new Set(own)].map(normalText)).values())]
        : [];
    return {
      column: { ...column, order: file.order ?? (proven.length === 1 ? proven[0] : undefined) ?? column.order },
    };
  }
  if (!isNumeric(column)) return { column };
  if (file.decimal) return { column: { ...column, decimal: file.decimal } };
  const doubtful = own.findIndex(dependsOnMark);
  if (doubtful < 0) return { column };

  const markIn = (other: string) => {
    const described = columns[other];
    return described && isNumeric(described)
      ? marksOf((texts.get(other) ?? []).map(normalText), described).get('*')
      : undefined;
  };
  const here = markIn(name);
  if (here !== undefined) return { column: column.decimal && here ? { ...column, decimal: here } : column };
  const elsewhere = [...new Set([...texts.keys()].map(markIn))].filter((mark) => mark !== undefined);
  const decimal = (elsewhere.length === 1 ? elsewhere[0] : undefined) ?? column.decimal;
  return { column: { ...column, decimal }, unsettled: !decimal && file.semicolons ? doubtful : undefined };
}
