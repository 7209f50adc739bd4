// The model's tools: one for each action, cut down from its schema, because every character is sent on every turn.
import { ACTION_SCHEMAS, type ActionName } from '../contract/action.ts';
import type { Task } from '../contract/task.ts';
import type { JsonSchema, Tool } from './provider.ts';

const DESCRIPTIONS: Record<ActionName, string> = {
  navigate: 'Open a URL.',
  click: 'Click, or tick a box.',
  type: "Replace a field's text. submit presses Enter.",
  select: 'Choose in a dropdown.',
  press: 'Press a key, such as Escape.',
  hover: 'Hover.',
  scroll: 'Scroll, to make more load.',
  back: 'Go back.',
  read: "Show another part of a long page, or find text or a link's address in it.",
  tab: 'Switch to or close a tab.',
  dialog: 'Answer a confirm or prompt.',
  upload: "Attach one of the task's files.",
  download: 'Save a file.',
  screenshot: 'Save a picture as evidence.',
  wait: 'Wait for text, or seconds.',
  collect: `Add rows: you point, code reads the whole page, unshown parts too. Maps are keyed by column; other keys are kept for formulas, where, sort and each. In any text here, * is a wildcard. Give one of:
headers: a table, {column: its header, "" if it has none}; table: words near it, if several fit.
like: any repeated layout, {column: its text in ONE item as shown, such as "12 points"; for a url column, the link's text}.
facts: single values, making one row or added to every row. Such as {a:"its label", b:{row:"Sales",column:"Q*",nth:1}, c:{after:"by",before:"on"}, d:{role:"heading"}, e:{page:"url"}}.
Options:
next: the next-page control, to read ALL pages in this call. scroll: read a growing list.
each: a column of links collected earlier; opens each and adds facts to its row (screenshot: one of each).
join: a column, or "last": fill existing rows. replace: drop earlier rows.
formulas: {column:"round(a/b*100,1)"}. where: {column:"whole cell"|"!Total*"}. sort: column or -column. limit: the first N rows.
values: what you state yourself, only if it cannot be read.`,
  finish:
    'End. success only if the whole goal is met. summary: the answer, and why that status is right. notes: oddities in the data, and assumptions.',
};

const STATED_ROWS = ' rows: only cells that collect cannot read, such as prose, with the first column to match on.';

/** The other endings are for code to declare. */
export const MODEL_ENDINGS: Record<string, string[]> = {
  success: [],
  partial: [],
  blocked: ['refused', 'guard', 'login-wall', 'forbidden', 'rate-limited', 'captcha'],
  failed: ['unreachable', 'unsupported'],
};

const REPLACED: Record<string, JsonSchema> = {
  target: { type: 'integer' },
  next: { type: 'integer' },
  status: { type: 'string', enum: Object.keys(MODEL_ENDINGS) },
  reason: { type: 'string', enum: Object.values(MODEL_ENDINGS).flat() },
};

/** Bounds and the insides of maps are left out: each call is checked against the full schema. */
function slim({ type, enum: values, items }: JsonSchema): JsonSchema {
  return { type, ...(values !== undefined && { enum: values }), ...(items && { items: slim(items) }) };
}

export function toolsFor(task: Pick<Task, 'columns' | 'files'>): Tool[] {
  const table = Object.keys(task.columns ?? {}).length > 0;
  const hidden = ['action', 'why', 'pattern', 'unread', ...(table ? [] : ['rows'])];
  return (Object.keys(ACTION_SCHEMAS) as ActionName[])
    .filter((name) => (name !== 'upload' || task.files?.length) && (name !== 'collect' || table))
    .map((name) => {
      const { properties = {}, required = [] } = ACTION_SCHEMAS[name] as JsonSchema;
      const fields = Object.entries(properties)
        .filter(([key]) => !hidden.includes(key))
        .map(([key, schema]) => [key, REPLACED[key] ?? slim(schema)] as const);
      const needed = [...required.filter((key) => key !== 'action'), ...(name === 'finish' ? ['summary'] : [])];
      return {
        name,
        description: DESCRIPTIONS[name] + (name === 'finish' && table ? STATED_ROWS : ''),
        parameters: {
          type: 'object',
          properties: { why: { type: 'string' }, ...Object.fromEntries(fields) },
          required: ['why', ...needed],
        },
      };
    });
}
