// Makes a task of a bare goal. A model drafts it, and code adds what the goal names and the draft left out.
import { Type, type Static } from '@sinclair/typebox';
import { HarnessError } from '../contract/errors.ts';
import type { Usage } from '../contract/result.ts';
import { closed, oneOf, optional } from '../contract/schema.ts';
import type { Task } from '../contract/task.ts';
import { validate } from '../contract/validate.ts';
import { ModelClient, type ModelSettings } from './client.ts';
import { requirementsOf } from './goal.ts';
import type { JsonSchema, Reply, Tool } from './provider.ts';
import { argumentsOf, callsOf, coerce } from './repair.ts';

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
- columns: of the table that it asks for, in snake_case and in the goal's own words, first the one that identifies a row. prose is for the agent's own words. None if the goal is an action or a single question.
- rowCount: only if the goal states how many rows.
- evidence: only what the goal asks to be saved.`;
const TRIES = 2;

function wordsOf(name: string): string[] {
  const words = name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);
  return words.filter((word) => word && word !== 'of').map((word) => word.replace(/s$/, '').replace(/^link$/, 'url'));
}

/** Each drafted column can stand for one that the goal names: `story_title` for `title`, but not also for `story`. */
function missingFrom(drafted: string[], named: string[]): string[] {
  const free = drafted.map(wordsOf);
  const take = (name: string, exact: boolean): boolean => {
    const wanted = wordsOf(name);
    const index = free.findIndex(
      (words) => wanted.every((word) => words.includes(word)) && (!exact || words.length === wanted.length),
    );
    return index >= 0 && free.splice(index, 1).length > 0;
  };
  return named.filter((name) => !take(name, true)).filter((name) => !take(name, false));
}

function complete(goal: string, draft: Draft): Task {
  if (!goal.trim()) throw new HarnessError('The goal is empty. Say in plain words what to do.');
  const named = requirementsOf(goal);
  const missing = missingFrom(
    draft.columns.map(({ name }) => name),
    named.columns,
  );
  const columns: NonNullable<Task['columns']> = Object.fromEntries([
    ...draft.columns.map(
      ({ name, ...column }) => [name, column.optional || column.derived ? column : column.type] as const,
    ),
    ...missing.map((name) => [name, wordsOf(name).at(-1) === 'url' ? 'url' : 'text'] as const),
  ]);
  // With no table there are no rows to count or to take pictures of.
  const table = Object.keys(columns).length > 0;
  const rowCount = table ? (named.rowCount ?? (draft.rowCount || undefined)) : undefined;
  const fit = (kinds: typeof named.evidence): typeof named.evidence =>
    kinds.map((kind) => (kind === 'screenshot-per-row' && !table ? 'screenshot' : kind));
  const drafted = fit(draft.evidence ?? []);
  const lacking = fit(named.evidence).filter((kind) => !drafted.some((each) => each.startsWith(kind)));
  const evidence = [...new Set([...drafted, ...lacking])];
  return {
    goal,
    ...(named.url && { url: named.url }),
    ...(table && { columns }),
    ...(rowCount && { rowCount }),
    ...(evidence.length > 0 && { evidence }),
  };
}

/** The task as far as code alone can read it. */
export function taskFromGoal(goal: string): Task {
  return complete(goal, { columns: [] });
}

/** The draft, or what is wrong with the reply. */
function draftIn(reply: Reply): Draft | string {
  const call = callsOf(reply).find(({ name }) => name === TOOL.name);
  if (!call || reply.stop !== 'done') return 'it had no complete call of draft';
  const result = validate<Draft>(DraftSchema, coerce(argumentsOf(call), DraftSchema as JsonSchema));
  return 'value' in result
    ? result.value
    : result.problems.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
}

/** If the model gives no usable draft, the task is what code alone can read. */
export async function draftTask(
  settings: ModelSettings,
  goal: string,
  signal: AbortSignal,
): Promise<{ task: Task; usage: Usage }> {
  let task = taskFromGoal(goal);
  const client = new ModelClient(settings);
  let system = SYSTEM;
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const reply = await client.ask({ system, tools: [TOOL], entries: [{ role: 'user', text: goal }] }, signal);
    // A refusal is for the trial to record.
    if (reply.stop === 'refusal') break;
    const draft = draftIn(reply);
    if (typeof draft !== 'string') {
      task = complete(goal, draft);
      break;
    }
    system = `${SYSTEM}\nAn earlier reply could not be used: ${draft}`;
  }
  return { task, usage: client.takeUsage() };
}
