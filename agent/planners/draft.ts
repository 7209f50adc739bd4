// Turns a goal in plain words into a task. A model drafts what it requires, and code finds only the start address.
import { Type, type Static } from '@sinclair/typebox';
import { HarnessError } from '../contract/errors.ts';
import { textPart } from '../contract/part.ts';
import type { Usage } from '../contract/result.ts';
import { closed, oneOf, optional } from '../contract/schema.ts';
import type { Task } from '../contract/task.ts';
import { validate } from '../contract/validate.ts';
import { ModelClient, type ModelSettings } from '../model/client.ts';
import { addressIn } from './goal.ts';
import type { JsonSchema, Message, Reply, Tool } from '../model/provider.ts';
import { parseArguments, toolCalls, coerce } from './coerce.ts';

const DraftSchema = closed({
  columns: Type.Array(
    closed({
      name: Type.String({ minLength: 1 }),
      type: oneOf(['text', 'prose', 'integer', 'number', 'percent', 'money', 'date', 'url', 'boolean']),
      optional: optional(Type.Boolean({ description: 'Some rows may lack it.' })),
      derived: optional(Type.Boolean({ description: 'Calculated, not shown on any page.' })),
    }),
  ),
  rowCount: optional(Type.Integer({ minimum: 0 })),
  evidence: optional(Type.Array(oneOf(['screenshot', 'screenshot-per-row', 'csv', 'download']))),
});
type Draft = Static<typeof DraftSchema>;

const TOOL: Tool = { name: 'draft', description: 'Say what a complete answer consists of.', parameters: DraftSchema };
const SYSTEM = `A browser agent will be given the user's goal. Do not carry it out or answer it. Call draft once, from the goal's text alone.
- columns: every column of the table that it asks for, in snake_case and in the goal's own words, first the one that identifies a row. prose is for the agent's own words. None if the goal is an action or a single question.
- rowCount: only if the goal states how many rows.
- evidence: only what the goal asks to be saved.`;
const MAX_ATTEMPTS = 2;

function buildTask(goal: string, draft: Draft): Task {
  if (!goal.trim()) throw new HarnessError('The goal is empty. Say in plain words what to do.');
  const url = addressIn(goal);
  const columns = draft.columns.map(
    ({ name, ...column }) => [name, column.optional || column.derived ? column : column.type] as const,
  );
  // A task without a table has no rows, so it gets no row count and no screenshot per row.
  const hasTable = columns.length > 0;
  const rowCount = hasTable && draft.rowCount;
  const kinds = draft.evidence?.map((kind) => (kind === 'screenshot-per-row' && !hasTable ? 'screenshot' : kind));
  const evidence = [...new Set(kinds)];
  return {
    goal,
    ...(url && { url }),
    ...(hasTable && { columns: Object.fromEntries(columns) }),
    ...(rowCount && { rowCount }),
    ...(evidence.length > 0 && { evidence }),
  };
}

/** The task when no model drafts one. It has the goal and its start address, and no requirements. */
export function taskFromGoal(goal: string): Task {
  return buildTask(goal, { columns: [] });
}

function parseDraft(reply: Reply): { value: Draft } | { problem: string } {
  const call = toolCalls(reply).find(({ name }) => name === TOOL.name);
  if (!call || reply.stop !== 'done') return { problem: 'it had no complete call of draft' };
  const result = validate<Draft>(DraftSchema, coerce(parseArguments(call), DraftSchema as JsonSchema));
  if ('value' in result) return result;
  return { problem: result.problems.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ') };
}

/** If the model gives no usable draft, the task has no requirements. */
export async function draftTask(
  settings: ModelSettings,
  goal: string,
  signal: AbortSignal,
): Promise<{ task: Task; usage: Usage }> {
  const undrafted = taskFromGoal(goal);
  const client = new ModelClient(settings);
  const messages: Message[] = [{ role: 'user', parts: [textPart(goal)] }];
  let system = SYSTEM;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const reply = await client.ask({ system, tools: [TOOL], messages }, signal);
    // If the model refuses the goal, the trial still runs, so that the refusal is recorded there.
    if (reply.stop === 'refusal') break;
    const draft = parseDraft(reply);
    if ('value' in draft) return { task: buildTask(goal, draft.value), usage: client.takeUsage() };
    system = `${SYSTEM}\nAn earlier reply could not be used: ${draft.problem}`;
  }
  return { task: undrafted, usage: client.takeUsage() };
}
