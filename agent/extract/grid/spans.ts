// The one layout of spans. It gives every cell its place, for the observation and for `collect`.

/** A span or a column index beyond this is cut to it, as browsers do. */
export const MAX_COLUMNS = 1000;

export interface Span {
  columns: number;
  rows: number;
  /** The cell's first column, counted from 0, if the document declares it. */
  column?: number;
}

/** Gives each row one slot for each column. A cell appears in every slot that it covers. */
export function layOutSpans<C extends Span>(rows: C[][]): (C | undefined)[][] {
  const grid: (C | undefined)[][] = rows.map(() => []);
  for (let row = 0; row < rows.length; row++) {
    const slots = grid[row]!;
    let slot = 0;
    for (const cell of rows[row]!) {
      slot = cell.column ?? slot;
      while (slots[slot]) slot++;
      const end = Math.min(rows.length, row + cell.rows);
      for (let down = row; down < end; down++)
        for (let across = 0; across < cell.columns; across++) grid[down]![slot + across] = cell;
      slot += cell.columns;
    }
  }
  return grid;
}
