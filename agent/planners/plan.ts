// Turns a model's reply into one action, or into an error for the model. Anything that is dropped becomes a note.
import { MODEL_ENDINGS } from '../actions/finish.ts';
import { findDefinition, missingChoice, type Action } from '../actions/index.ts';
import type { Plan } from '../contract/agent.ts';
import { isRecord } from '../contract/json.ts';
import { validate } from '../contract/validate.ts';
import { truncate } from '../contract/format.ts';
import type { Call, JsonSchema, Reply, Tool } from '../model/provider.ts';
import { parseArguments, toolCalls, coerce } from './coerce.ts';

type Input = Record<string, unknown>;

/** Quotes the model's own words in a message to it. `<` is replaced so that they cannot pass for a tag of the prompt. */
const quoted = (text: string): string => JSON.stringify(truncate(text, 200)).replaceAll('<', '‹');

/** Keys a stated row by the task's columns. A key that matches no column, even in another case, goes into `unknown`. */
function keyByColumn(row: unknown, columns: string[], unknown: Set<string>): unknown {
  if (Array.isArray(row)) return Object.fromEntries(columns.map((column, index) => [column, row[index]]));
  if (!isRecord(row)) return row;
  const cells: [string, unknown][] = [];
  for (const [key, cell] of Object.entries(row)) {
    const inOtherCase = columns.find((each) => each.toLowerCase() === key.toLowerCase() && !(each in row));
    const column = columns.includes(key) ? key : inOtherCase;
    if (column === undefined) unknown.add(key);
    else cells.push([column, cell]);
  }
  return Object.fromEntries(cells);
}

/** Repairs the rows of a `finish` in place. If they cannot be repaired, it returns the error for the model. */
function repairRows(input: Input, columns: string[], disclosures: string[]): string | undefined {
  if (!Array.isArray(input.rows)) return undefined;
  const remedy = `Give each row as an object keyed by: ${columns.join(', ')}.`;
  const ragged = input.rows.findIndex((row) => Array.isArray(row) && row.length !== columns.length);
  if (ragged >= 0) return `Row ${ragged + 1} does not have one cell for each column. ${remedy}`;
  const unknown = new Set<string>();
  const rows = input.rows.map((row) => keyByColumn(row, columns, unknown));
  input.rows = rows;
  if (unknown.size === 0) return undefined;
  const names = [...unknown].map(quoted).join(', ');
  if (columns.length === 0) delete input.rows;
  else if (rows.some((row) => isRecord(row) && Object.keys(row).length === 0))
    return `${names}: no such column. ${remedy}`;
  disclosures.push(`Dropped from the model's rows, because the task has no such column: ${names}.`);
  return undefined;
}

/** Drops a reason that does not go with `success` or `partial`. With other statuses, a wrong reason is an error. */
function dropStrayReason(input: Input, disclosures: string[]): void {
  const { status, reason } = input;
  if (typeof reason !== 'string' || (status !== 'success' && status !== 'partial')) return;
  // Anything may have stopped a partial trial, so it can have the reason of any status.
  if (status === 'partial' && Object.values(MODEL_ENDINGS).flat().includes(reason)) return;
  delete input.reason;
  disclosures.push(`Dropped the model's reason ${quoted(reason)}, which does not go with ${status}.`);
}

/** Returns an error if a model may not claim this status, or may not give this reason with it. */
function wrongEnding({ status, reason }: { status: string; reason?: string }): string | undefined {
  const reasons = MODEL_ENDINGS[status];
  if (!reasons) return `status must be one of: ${Object.keys(MODEL_ENDINGS).join(', ')}.`;
  if (reason === undefined || reasons.length === 0 || reasons.includes(reason)) return undefined;
  return `With ${status}, reason must be left out or be one of: ${reasons.join(', ')}.`;
}

function parseCall(call: Call, tools: Tool[], columns: string[], disclosures: string[]): Action | string {
  const schema = findDefinition(call.name)?.schema;
  if (!schema || !tools.some(({ name }) => name === call.name))
    return `There is no tool ${quoted(String(call.name))}. Use one of: ${tools.map(({ name }) => name).join(', ')}.`;
  const given = parseArguments(call);
  if (!given) return `The arguments of ${call.name} are not a JSON object. Call it again with valid JSON.`;
  // `action` is set twice, so that it is the first key and the model's arguments cannot override it.
  let input = coerce(Object.assign({ action: '' }, given, { action: call.name }), schema as JsonSchema) as Input;
  if (call.name === 'finish') {
    const problem = repairRows(input, columns, disclosures);
    if (problem) return problem;
    dropStrayReason(input, disclosures);
    input = coerce(input, schema as JsonSchema) as Input;
  }
  const result = validate<Action>(schema, input);
  const missing = 'value' in result && missingChoice(result.value);
  if (missing) return `${call.name}: ${missing}`;
  if ('value' in result) return (result.value.action === 'finish' && wrongEnding(result.value)) || result.value;
  const problems = result.problems
    .slice(0, 5)
    .map(({ path, message }) => `${[call.name, ...path].join('.')}: ${message}`);
  return problems.join('\n').slice(0, 1000).replaceAll('<', '‹');
}

export function parseReply(reply: Reply, tools: Tool[], columns: string[]): Plan {
  const words = reply.text.trim();
  if (reply.stop === 'refusal') {
    const summary = words || 'The model refused to go on, and gave no reason.';
    const why = 'The model declined this task.';
    return {
      action: { action: 'finish', why, status: 'blocked', reason: 'refused', summary },
      by: words ? 'agent' : 'code',
    };
  }
  if (reply.stop === 'cut')
    return { invalid: 'The reply was cut off, so nothing was run. Reply with one short tool call.' };

  const [call, ...others] = toolCalls(reply);
  if (!call) {
    const said = words ? `The reply was only text: ${quoted(words)}.` : 'The reply was empty.';
    return { invalid: `${said} Call one tool; to give an answer, call finish.` };
  }
  const disclosures: string[] = [];
  const action = parseCall(call, tools, columns, disclosures);
  // Repairs to a call that was then refused have had no effect, so they are not reported.
  if (typeof action === 'string') disclosures.length = 0;
  if (others.length > 0)
    disclosures.push(
      `The model made ${others.length + 1} calls in one turn. Not run: ${others.map(({ name }) => name).join(', ')}.`,
    );
  return typeof action === 'string' ? { invalid: action, disclosures } : { action, disclosures };
}
