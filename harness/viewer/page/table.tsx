// The result's table. Each cell opens to show where it came from.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Cell, Row } from '../../../agent/contract/result.ts';
import type { Ending } from '../api.ts';

const PAGE_ROWS = 200;
const HOW = { read: 'Read from the page by code', computed: 'Computed by a formula', stated: 'Stated by the agent' };
const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** The table is one tab stop; the arrow keys move within it. */
function moveFocus(event: KeyboardEvent): void {
  const [down, right] = MOVES[event.key] ?? [];
  const cell = (event.target as Element).closest('td');
  if (!cell || down === undefined || right === undefined) return;
  event.preventDefault();
  const { rowIndex } = cell.parentElement as HTMLTableRowElement;
  cell.closest('table')?.rows[rowIndex + down]?.cells[cell.cellIndex + right]?.querySelector('button')?.focus();
}

function Origin({
  cell,
  column,
  expected,
  onPick,
}: {
  cell: Cell;
  column: string;
  expected?: string | null;
  onPick: (step: number) => void;
}): VNode {
  const { step } = cell;
  const facts = {
    Expected: expected === null ? '(empty)' : expected,
    How: HOW[cell.how],
    [cell.how === 'computed' ? 'Formula' : 'Raw text']: cell.raw,
    Problem: cell.invalid,
    Page: cell.url,
    Place: cell.place,
  };
  return (
    <aside class="origin" aria-label="Where this cell came from">
      <h3>
        {column}: {cell.value ?? '(empty)'}
      </h3>
      <dl>
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {step !== undefined && <button onClick={() => onPick(step)}>Go to step {step}</button>}
    </aside>
  );
}

export function Table({
  rows,
  wrong = [],
  onPick,
}: {
  rows: Row[];
  wrong?: Ending['wrong'];
  onPick: (step: number) => void;
}): VNode {
  const [picked, setPicked] = useState<{ row: number; column: string }>();
  const [shown, setShown] = useState(PAGE_ROWS);
  const columns = Object.keys(rows[0] ?? {});
  const expected = new Map(wrong.map((each) => [`${each.row} ${each.column}`, each.expected]));
  const cell = picked && rows[picked.row]?.[picked.column];
  const stop = picked ?? { row: 0, column: columns[0] };
  return (
    <div class="table">
      <div class="scroller">
        <table onKeyDown={moveFocus}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((cells, row) => (
              <tr key={row}>
                {columns.map((column) => (
                  <td key={column} class={expected.has(`${row} ${column}`) || cells[column]?.invalid ? 'wrong' : ''}>
                    <button
                      tabIndex={stop.row === row && stop.column === column ? 0 : -1}
                      aria-pressed={picked?.row === row && picked.column === column}
                      onClick={() => setPicked({ row, column })}
                    >
                      {cells[column]?.value ?? '–'}
                    </button>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length > shown && (
          <button onClick={() => setShown(shown + PAGE_ROWS)}>Show more ({rows.length - shown} left)</button>
        )}
      </div>
      {cell && (
        <Origin
          cell={cell}
          column={picked.column}
          expected={expected.get(`${picked.row} ${picked.column}`)}
          onPick={onPick}
        />
      )}
    </div>
  );
}
