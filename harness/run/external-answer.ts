// What an agent with its own loop says, checked and turned into events.
import { Type, type Static } from '@sinclair/typebox';
import type { Journal } from '../../agent/contract/events.ts';
import type { Cell, Claim, Row } from '../../agent/contract/result.ts';
import { mapOf, optional } from '../../agent/contract/schema.ts';
import { REASONS, ReasonSchema, StatusSchema } from '../../agent/contract/status.ts';
import { columnsOf, type Column, type Task } from '../../agent/contract/task.ts';
import { validate } from '../../agent/contract/validate.ts';
import { readColumn, readValue } from '../../agent/values/index.ts';

const AnswerSchema = Type.Object({
  status: StatusSchema,
  reason: optional(ReasonSchema),
  rows: optional(Type.Array(mapOf(Type.Union([Type.String(), Type.Number(), Type.Boolean(), Type.Null()])))),
  notes: optional(Type.Array(Type.String())),
  summary: optional(Type.String()),
});
export type Answer = Static<typeof AnswerSchema>;
type StatedRow = NonNullable<Answer['rows']>[number];

export const crashed = (summary: string): Claim => ({ status: 'failed', reason: 'crashed', summary, by: 'code' });

function cellsOf(rows: StatedRow[], name: string, column: Column, baseUrl?: string): Cell[] {
  const given = rows.map((row) => (Object.hasOwn(row, name) ? row[name] : null) ?? '');
  const texts = readColumn(
    given.map((each) => (typeof each === 'string' ? each : '')),
    column,
    { baseUrl },
  );
  return given.map((each, index) => {
    const raw =
      typeof each === 'number'
        ? each.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 })
        : String(each);
    // A JSON number has a decimal point, whatever the page had.
    const reading = (typeof each === 'string' && texts[index]) || readValue(raw, { ...column, decimal: '.' });
    return 'invalid' in reading ? { value: raw, raw, how: 'stated', ...reading } : { ...reading, raw, how: 'stated' };
  });
}

function stateRows(stated: StatedRow[], task: Task, journal: Journal): void {
  const names = [...new Set(stated.flatMap((row) => Object.keys(row)))];
  const columns = task.columns
    ? Object.entries(columnsOf(task))
    : names.map((name): [string, Column] => [name, { type: 'text' }]);
  const unknown = names.filter((name) => !columns.some(([known]) => known === name));
  if (unknown.length > 0)
    journal.emit({
      type: 'note',
      by: 'code',
      text: `Left out columns that the task does not have: ${unknown.slice(0, 20).join(', ')}.`,
    });
  const table = columns.map(([name, column]) => ({ name, cells: cellsOf(stated, name, column, task.url) }));
  const rows = stated.map(
    (_, index) => Object.fromEntries(table.map(({ name, cells }) => [name, cells[index]])) as Row,
  );
  journal.emit({ type: 'rows', from: 0, rows });
}

/** Emits the answer's rows and notes. An answer that breaks the protocol is a crash. */
export function takeAnswer(given: unknown, task: Task, journal: Journal): Claim {
  if (typeof given !== 'object' || given === null)
    return crashed("The agent gave no answer. Return { status: 'success', … }.");
  // Python's None and its like mean that a field is absent.
  const present = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const result = validate<Answer>(AnswerSchema, present);
  if ('problems' in result) {
    const problems = result.problems.slice(0, 3).map(({ path, message }) => `${path.join('.')}: ${message}`);
    return crashed(`The agent's answer is not valid. ${problems.join(' ')}`);
  }
  const { status, reason, rows = [], notes = [], summary = '' } = result.value;
  const reasons: readonly string[] = status === 'success' || status === 'partial' ? [] : REASONS[status];
  if (rows.length > 0) stateRows(rows, task, journal);
  for (const text of notes) journal.emit({ type: 'note', by: 'agent', text });
  const fits = reason !== undefined && reasons.includes(reason);
  if (reason !== undefined && !fits)
    journal.emit({
      type: 'note',
      by: 'code',
      text: `Left out the reason ${reason}, which does not go with ${status}.`,
    });
  return { status, ...(fits && { reason }), summary, by: 'agent' };
}
