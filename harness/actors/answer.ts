// Validates the final answer of an agent with its own loop, and turns it into events and a claim.
import { Type, type Static, type TSchema } from '@sinclair/typebox';
import type { Journal } from '../../agent/contract/events.ts';
import { isRecord } from '../../agent/contract/json.ts';
import type { Cell, Claim, Row } from '../../agent/contract/result.ts';
import { mapOf, optional } from '../../agent/contract/schema.ts';
import { REASONS, ReasonSchema, StatusSchema } from '../../agent/contract/status.ts';
import { taskColumns, type Column, type Task } from '../../agent/contract/task.ts';
import { validate, type Problem } from '../../agent/contract/validate.ts';
import { readColumn, readValue } from '../../agent/values/index.ts';

const AgentAnswerSchema = Type.Object({
  status: StatusSchema,
  reason: optional(ReasonSchema),
  rows: optional(Type.Array(mapOf(Type.Union([Type.String(), Type.Number(), Type.Boolean(), Type.Null()])))),
  notes: optional(Type.Array(Type.String())),
  summary: optional(Type.String()),
});
export type AgentAnswer = Static<typeof AgentAnswerSchema> & {
  /** How likely the agent thinks it is that its result is right, from 0 to 1. */
  confidence?: number;
};
type StatedRow = NonNullable<AgentAnswer['rows']>[number];

export const crashed = (summary: string): Claim => ({ status: 'failed', reason: 'crashed', summary, by: 'code' });

/** A field that is null counts as absent, because that is how Python's None arrives. */
export function readFields<T>(schema: TSchema, given: unknown): ReturnType<typeof validate<T>> {
  const entries = isRecord(given) ? Object.entries(given) : [];
  return validate<T>(schema, Object.fromEntries(entries.filter(([, value]) => value !== null)));
}

export function describeProblems(problems: Problem[]): string {
  const sentences = problems.slice(0, 3).map(({ path, message }) => `${path.join('.')}: ${message}`);
  return sentences.join(' ');
}

/** Writes a JSON value as text, and a number without an exponent. */
function toText(value: string | number | boolean): string {
  if (typeof value !== 'number') return String(value);
  return value.toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 });
}

function readCells(rows: StatedRow[], name: string, column: Column, baseUrl?: string): Cell[] {
  const values = rows.map((row) => (Object.hasOwn(row, name) ? row[name] : null) ?? '');
  const strings = values.map((value) => (typeof value === 'string' ? value : ''));
  const parsedStrings = readColumn(strings, column, { baseUrl });
  return values.map((value, index) => {
    const raw = toText(value);
    // A JSON number always uses a decimal point, even if the column says that the page uses a comma.
    const parsed = (typeof value === 'string' && parsedStrings[index]) || readValue(raw, { ...column, decimal: '.' });
    return 'invalid' in parsed ? { value: raw, raw, how: 'stated', ...parsed } : { ...parsed, raw, how: 'stated' };
  });
}

function noteLeftOut(journal: Journal, what: string): void {
  journal.emit({ type: 'note', by: 'code', text: `Left out ${what}.` });
}

function recordRows(stated: StatedRow[], task: Task, journal: Journal): void {
  const names = [...new Set(stated.flatMap((row) => Object.keys(row)))];
  const columns = task.columns
    ? Object.entries(taskColumns(task))
    : names.map((name): [string, Column] => [name, { type: 'text' }]);
  const unknown = names.filter((name) => !columns.some(([known]) => known === name));
  if (unknown.length > 0)
    noteLeftOut(journal, `columns that the task does not have: ${unknown.slice(0, 20).join(', ')}`);
  const table = columns.map(([name, column]) => ({ name, cells: readCells(stated, name, column, task.url) }));
  const rows = stated.map(
    (_, index) => Object.fromEntries(table.map(({ name, cells }) => [name, cells[index]])) as Row,
  );
  journal.emit({ type: 'rows', from: 0, rows });
}

/** Records the answer's rows and notes, and returns its claim. An invalid answer counts as a crash. */
export function recordAnswer(given: unknown, task: Task, journal: Journal): Claim {
  if (typeof given !== 'object' || given === null)
    return crashed("The agent gave no answer. Return { status: 'success', … }.");
  const result = readFields<AgentAnswer>(AgentAnswerSchema, given);
  if ('problems' in result) return crashed(`The agent's answer is not valid. ${describeProblems(result.problems)}`);
  const { status, reason, rows = [], notes = [], summary = '', confidence } = result.value;
  const reasons: readonly string[] = status === 'success' || status === 'partial' ? [] : REASONS[status];
  if (rows.length > 0) recordRows(rows, task, journal);
  for (const text of notes) journal.emit({ type: 'note', by: 'agent', text });
  const fits = reason !== undefined && reasons.includes(reason);
  if (reason !== undefined && !fits) noteLeftOut(journal, `the reason ${reason}, which does not go with ${status}`);
  // A bad confidence does not spoil the answer, because the first release ignored the field.
  const isChance = typeof confidence === 'number' && confidence >= 0 && confidence <= 1;
  if (confidence !== undefined && !isChance) noteLeftOut(journal, 'the confidence, which is not a number from 0 to 1');
  return { status, ...(fits && { reason }), summary, by: 'agent', ...(isChance && { confidence }) };
}
