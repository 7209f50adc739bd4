// Shows the result's table. Selecting a cell shows where its value came from.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Cell, Row, Values } from '../../../agent/contract/result.ts';
import type { Differences } from '../api.ts';
import { Badge, useReveal } from './parts.tsx';

const PAGE_ROWS = 200;
const ORIGIN_LABELS = {
  read: 'Read from the page by code',
  computed: 'Computed by a formula',
  stated: 'Stated by the agent',
  seen: 'Read from a picture by the agent, and unverified',
};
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

interface OriginProps {
  cell: Cell;
  column: string;
  expected?: string | null;
  onTrace: () => void;
}

function Origin({ cell, column, expected, onTrace }: OriginProps): VNode {
  const panel = useReveal<HTMLElement>(cell);
  const { step } = cell;
  const facts = {
    Expected: expected === null ? '(empty)' : expected,
    How: ORIGIN_LABELS[cell.how],
    [cell.how === 'computed' ? 'Formula' : 'Raw text']: cell.raw,
    Problem: cell.invalid,
    Page: cell.url,
    Place: cell.place,
  };
  return (
    <aside ref={panel} class="origin" aria-label="Where this cell came from">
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
      {step !== undefined && <button onClick={onTrace}>Go to step {step}</button>}
    </aside>
  );
}

function MissingRow({ values, columns }: { values: Values; columns: string[] }): VNode {
  return (
    <tr class="missing">
      <th scope="row">
        <Badge of="missing" />
      </th>
      {columns.map((column) => (
        <td key={column}>{values[column] ?? '–'}</td>
      ))}
    </tr>
  );
}

interface TableProps extends Partial<Differences> {
  rows: Row[];
  onTrace: (row: number, column: string) => void;
}

export function Table({ rows, wrong = [], missing = [], surplus = [], onTrace }: TableProps): VNode {
  const [picked, setPicked] = useState<{ row: number; column: string }>();
  const [shown, setShown] = useState(PAGE_ROWS);
  const columns = Object.keys({ ...rows[0], ...missing[0] });
  const expected = new Map(wrong.map((each) => [`${each.row} ${each.column}`, each.expected]));
  const marks = new Map([
    ...wrong.map(({ row }): [number, string] => [row, 'wrong']),
    ...surplus.map(({ row, kind }): [number, string] => [row, kind]),
  ]);
  const hasMarks = marks.size > 0 || missing.length > 0;
  // The rows that differ come first, so that none is hidden far down the table.
  const order = [...rows.keys()].sort((a, b) => Number(marks.has(b)) - Number(marks.has(a)));
  const left = Math.max(0, rows.length - shown) + Math.max(0, missing.length - shown);
  const cell = picked && rows[picked.row]?.[picked.column];
  const tabStop = picked ?? { row: order[0], column: columns[0] };

  function toCell(row: number, column: string): VNode {
    const { value, invalid } = rows[row]?.[column] ?? {};
    const isWrong = expected.has(`${row} ${column}`);
    return (
      <td key={column} class={isWrong || invalid ? 'wrong' : ''}>
        <button
          tabIndex={tabStop.row === row && tabStop.column === column ? 0 : -1}
          aria-pressed={picked?.row === row && picked.column === column}
          onClick={() => setPicked({ row, column })}
        >
          {value ?? '–'}
        </button>
        {isWrong && <small>expected {expected.get(`${row} ${column}`) ?? '(empty)'}</small>}
      </td>
    );
  }

  return (
    <div class="table">
      <div class="scroller" tabIndex={rows.length === 0 ? 0 : undefined}>
        <table onKeyDown={moveFocus}>
          <thead>
            <tr>
              {hasMarks && <th class="marks">Row</th>}
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {missing.slice(0, shown).map((values, index) => (
              <MissingRow key={`missing ${index}`} values={values} columns={columns} />
            ))}
            {order.slice(0, shown).map((row) => (
              <tr key={row}>
                {hasMarks && (
                  <th scope="row">
                    {row + 1} {marks.has(row) && <Badge of={marks.get(row) ?? ''} />}
                  </th>
                )}
                {columns.map((column) => toCell(row, column))}
              </tr>
            ))}
          </tbody>
        </table>
        {left > 0 && <button onClick={() => setShown(shown + PAGE_ROWS)}>Show more ({left} left)</button>}
      </div>
      {cell && (
        <Origin
          cell={cell}
          column={picked.column}
          expected={expected.get(`${picked.row} ${picked.column}`)}
          onTrace={() => onTrace(picked.row, picked.column)}
        />
      )}
    </div>
  );
}
