// Turns a model's reply into one action, or into the error that it is told. Whatever is dropped is disclosed.
import { ACTION_SCHEMAS, type Action, type ActionName } from '../contract/action.ts';
import type { Plan } from '../contract/agent.ts';
import { isRecord } from '../contract/json.ts';
import { validate } from '../contract/validate.ts';
import { shortened } from '../contract/words.ts';
import type { Call, JsonSchema, Reply, Tool } from './provider.ts';
import { argumentsOf, callsOf, coerce } from './repair.ts';
import { MODEL_ENDINGS } from './tools.ts';

type Input = Record<string, unknown>;

/** For the model's own words in a message of ours, where they must not pass for a tag. */
const quoted = (text: string): string => JSON.stringify(shortened(text, 200)).replaceAll('<', '‹');

/** Returns what is wrong, if the rows cannot be mended. */
function mendRows(input: Input, columns: string[], disclosures: string[]): string | undefined {
  if (!Array.isArray(input.rows)) return undefined;
  const rows: unknown[] = input.rows;
  const ragged = rows.findIndex((row) => Array.isArray(row) && row.length !== columns.length);
  if (ragged >= 0)
    return `Row ${ragged + 1} does not have one cell for each column. Give each row as an object keyed by: ${columns.join(', ')}.`;
  const unknown = new Set<string>();
  input.rows = rows.map((row) => {
    if (Array.isArray(row)) return Object.fromEntries(columns.map((column, index) => [column, row[index]]));
    if (!isRecord(row)) return row;
    return Object.fromEntries(
      Object.entries(row).flatMap(([key, cell]) => {
        const column = columns.includes(key)
          ? key
          : columns.find((each) => each.toLowerCase() === key.toLowerCase() && !(each in row));
        if (column === undefined) unknown.add(key);
        return column === undefined ? [] : [[column, cell]];
      }),
    );
  });
  if (unknown.size === 0) return undefined;
  const names = [...unknown].map(quoted).join(', ');
  if (columns.length === 0) delete input.rows;
  else if ((input.rows as unknown[]).some((row) => isRecord(row) && Object.keys(row).length === 0))
    return `${names}: no such column. Give each row as an object keyed by: ${columns.join(', ')}.`;
  disclosures.push(`Dropped from the model's rows, because the task has no such column: ${names}.`);
  return undefined;
}

function mendReason(input: Input, disclosures: string[]): void {
  const { status, reason } = input;
  if (typeof reason !== 'string' || typeof status !== 'string') return;
  // A trial that is partial may have been stopped by anything.
  const fitting = Object.entries(MODEL_ENDINGS).flatMap(([each, reasons]) =>
    each === status || status === 'partial' ? reasons : [],
  );
  // Free text beside `blocked` or `failed` goes back as an error, so that the model picks from the list.
  if (fitting.includes(reason) || (status !== 'success' && status !== 'partial')) return;
  delete input.reason;
  disclosures.push(`Dropped the model's reason ${quoted(reason)}, which does not go with ${status}.`);
}

/** `blocked` for `unreachable`, or an ending that only code may declare. */
function wrongEnding({ status, reason }: { status: string; reason?: string }): string | undefined {
  const reasons = MODEL_ENDINGS[status];
  if (!reasons) return `status must be one of: ${Object.keys(MODEL_ENDINGS).join(', ')}.`;
  if (reason === undefined || reasons.length === 0 || reasons.includes(reason)) return undefined;
  return `With ${status}, reason must be left out or be one of: ${reasons.join(', ')}.`;
}

function actionOf(call: Call, tools: Tool[], columns: string[], disclosures: string[]): Action | string {
  if (!tools.some(({ name }) => name === call.name))
    return `There is no tool ${quoted(String(call.name))}. Use one of: ${tools.map(({ name }) => name).join(', ')}.`;
  const given = argumentsOf(call);
  if (!given) return `The arguments of ${call.name} are not a JSON object. Call it again with valid JSON.`;
  const schema = ACTION_SCHEMAS[call.name as ActionName];
  // `action` leads, and the model cannot override it.
  let input = coerce(Object.assign({ action: '' }, given, { action: call.name }), schema as JsonSchema) as Input;
  if (call.name === 'finish') {
    const problem = mendRows(input, columns, disclosures);
    if (problem) return problem;
    mendReason(input, disclosures);
    input = coerce(input, schema as JsonSchema) as Input;
  }
  const result = validate<Action>(schema, input);
  if ('value' in result) return (result.value.action === 'finish' && wrongEnding(result.value)) || result.value;
  const problems = result.problems
    .slice(0, 5)
    .map(({ path, message }) => `${[call.name, ...path].join('.')}: ${message}`);
  return problems.join('\n').slice(0, 1000).replaceAll('<', '‹');
}

export function planOf(reply: Reply, tools: Tool[], columns: string[]): Plan {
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

  const [call, ...others] = callsOf(reply);
  if (!call) {
    const said = words ? `The reply was only text: ${quoted(words)}.` : 'The reply was empty.';
    return { invalid: `${said} Call one tool; to give an answer, call finish.` };
  }
  const disclosures: string[] = [];
  const action = actionOf(call, tools, columns, disclosures);
  // What was mended in a call that then failed has had no effect.
  if (typeof action === 'string') disclosures.length = 0;
  if (others.length > 0)
    disclosures.push(
      `The model made ${others.length + 1} calls in one turn. Not run: ${others.map(({ name }) => name).join(', ')}.`,
    );
  return typeof action === 'string' ? { invalid: action, disclosures } : { action, disclosures };
}
