// The task, which is everything that an agent is told.
import { Type, type Static } from '@sinclair/typebox';
import { closed, loose, mapOf, oneOf, open, optional, string } from './schema.ts';

const ColumnTypeSchema = oneOf([
  'text',
  'prose',
  'integer',
  'number',
  'percent',
  'money',
  'date',
  'datetime',
  'month',
  'duration',
  'url',
  'boolean',
  'enum',
]);

const UnitSchema = Type.String({ minLength: 1 });

export const ColumnSchema = closed({
  type: ColumnTypeSchema,
  order: optional(oneOf(['dmy', 'mdy', 'ymd'], 'How to read a date such as 03/04/2026.')),
  decimal: optional(oneOf(['.', ','], 'The decimal mark, for numbers such as 1.234 that could be read two ways.')),
  currency: optional(Type.String({ pattern: '^[A-Z]{3}$', description: 'The currency of bare amounts and of "$".' })),
  unit: optional(
    Type.Union([UnitSchema, Type.Array(UnitSchema, { minItems: 1 })], {
      description: 'What may stand beside each number without changing it, such as GB. A list gives its spellings.',
    }),
  ),
  loose: optional(Type.Boolean({ description: 'Case, quotes, accents and marks such as ™ do not count in text.' })),
  values: optional(Type.Array(Type.String(), { minItems: 1, description: 'The values of an enum.' })),
  optional: optional(Type.Boolean({ description: 'A cell may be empty.' })),
  derived: optional(Type.Boolean({ description: 'Worked out, so it need not appear on any page.' })),
});
export type Column = Static<typeof ColumnSchema>;
export type Columns = Record<string, Column>;

/** A pattern is text such as `/path*`, `POST /path` or a whole URL. Written as an object, it can also match the body. */
export const RequestPatternSchema = Type.Union([
  Type.String({ minLength: 1 }),
  closed({
    method: optional(Type.String()),
    url: Type.String({ minLength: 1 }),
    body: optional(Type.String({ description: 'Text that the request body contains.' })),
  }),
]);
export type RequestPattern = Static<typeof RequestPatternSchema>;

const seconds = (description: string) => optional(Type.Number({ exclusiveMinimum: 0, maximum: 86_400, description }));

export const TaskSchema = closed({
  goal: Type.String({ minLength: 1, description: 'What to do, in plain words.' }),
  url: optional(Type.String({ minLength: 1, description: 'Where to start: absolute, or relative to baseURL.' })),
  storageState: optional(Type.String({ description: 'A Playwright storage state file to start from.' })),
  secrets: optional(
    mapOf(
      closed({
        env: Type.String({ minLength: 1, description: 'The environment variable that holds it.' }),
        origins: optional(Type.Array(Type.String(), { description: "Where it may be typed, besides url's origin." })),
      }),
      'Values that the model knows only as {{name}}.',
    ),
  ),
  allow: optional(Type.Array(Type.String(), { description: "No request leaves for any origin but url's and these." })),
  readOnly: optional(
    Type.Union([Type.Boolean(), closed({ except: Type.Array(RequestPatternSchema) })], {
      description: 'Hold back every request that writes.',
    }),
  ),
  limits: optional(
    closed({
      steps: optional(Type.Integer({ minimum: 1 })),
      seconds: seconds('For the whole trial, not counting pauses.'),
      usd: optional(Type.Number({ exclusiveMinimum: 0 })),
      actionSeconds: seconds('For one action.'),
      readSeconds: seconds('For one reading of the page.'),
      screenshotSeconds: seconds('For one screenshot.'),
    }),
  ),
  columns: optional(mapOf(Type.Union([ColumnTypeSchema, ColumnSchema]), 'The table to return.')),
  rowCount: optional(Type.Integer({ minimum: 0, description: 'Only if the goal itself asks for a number of rows.' })),
  evidence: optional(
    Type.Array(oneOf(['screenshot', 'screenshot-per-row', 'csv', 'download', 'receipt']), {
      description: 'What must be saved for the trial to be a success.',
    }),
  ),
  files: optional(Type.Array(Type.String(), { description: 'The only files that may be uploaded.' })),
  userAgent: optional(Type.String()),
  pace: optional(Type.Number({ minimum: 0, description: 'Seconds between page loads from one host, across workers.' })),
  hiddenText: optional(Type.Boolean({ description: 'Let text that a person cannot see reach the model.' })),
});
/** Once a trial starts, `url` and every path are absolute and `{{variables}}` are filled in. */
export type Task = Static<typeof TaskSchema>;

/** Little is checked in a saved task, because a trial that never started saves an unfilled task or an empty goal. */
export const SavedTaskSchema = loose<Task>(open({ goal: string, url: optional(string) }));

/** A task's limits with the defaults filled in. Only `usd` has no default. */
export type Limits = Required<Omit<NonNullable<Task['limits']>, 'usd'>> & { usd?: number };

export function taskLimits(task: Pick<Task, 'limits'>): Limits {
  return { steps: 40, seconds: 300, actionSeconds: 45, readSeconds: 25, screenshotSeconds: 12, ...task.limits };
}

export function taskColumns(task: Pick<Task, 'columns'>): Columns {
  const entries = Object.entries(task.columns ?? {});
  return Object.fromEntries(
    entries.map(([name, column]) => [name, typeof column === 'string' ? { type: column } : column]),
  );
}
