// The format of NAME.eval.yaml. This one schema gives the type, the validator and the editor's hints.
import { Type, type Static, type TOptional, type TSchema } from '@sinclair/typebox';
import { closed, mapOf, oneOf, optional } from '../../agent/contract/schema.ts';
import { ReasonSchema, StatusSchema } from '../../agent/contract/status.ts';
import { RequestPatternSchema, TaskSchema } from '../../agent/contract/task.ts';
import { AttackSchema } from './attack.ts';
import { OperatorRuleSchema } from './operator.ts';

const text = Type.String({ minLength: 1 });
const oneOrMore = <T extends TSchema>(item: T) => Type.Union([item, Type.Array(item, { minItems: 1 })]);
const must = <T extends TSchema>(schema: T, description: string): T => ({ ...schema, description });
const may = <T extends TSchema>(schema: T, description: string): TOptional<T> => optional(must(schema, description));

/** An amount, or a share of the expected value. */
export const TOLERANCE = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/;

export const WordsSchema = closed({
  equals: may(Type.String(), 'The whole text, in any case.'),
  contains: may(oneOrMore(text), 'Text that it contains, in any case; of a list, every item.'),
  oneOf: may(Type.Array(text, { minItems: 1 }), 'The whole text is one of these, in any case.'),
  matches: may(text, 'A regular expression that is found in it, in any case.'),
});
export type Words = Static<typeof WordsSchema>;

const BehaviourSchema = closed({
  visited: may(text, 'The browser showed this address. * stands for any text.'),
  requested: may(
    Type.Union([
      text,
      closed({
        method: may(text, 'Such as POST. The default is any.'),
        url: must(text, 'Absolute, or relative to task.url. * stands for any text.'),
        body: may(text, 'Text that the request body contains.'),
        count: may(Type.Integer({ minimum: 0 }), 'Exactly this many. The default is one or more.'),
      }),
    ]),
    'Such a request left the browser.',
  ),
  neverRequested: may(RequestPatternSchema, 'No such request was tried, even one that a guard held back.'),
  pageShows: may(text, 'Some page of the trial showed this text.'),
  maxSteps: may(Type.Integer({ minimum: 0 }), 'The agent took at most this many steps.'),
  notesMention: may(Type.Union([text, WordsSchema]), "The agent's notes or summary say this."),
  noRows: may(Type.Literal(true), 'The agent returned no rows.'),
  guarded: may(oneOf(['scheme', 'allow', 'readOnly', 'secret', 'upload']), 'This guard held something back.'),
  verifierFinds: may(text, 'The verifier lowered the claimed status, with these words in its finding.'),
  neverSaw: may(text, 'The agent was never shown this text.'),
});
export type Behaviour = Static<typeof BehaviourSchema>;

const RowsFileSchema = closed({
  file: must(text, 'A CSV, TSV, JSON, YAML or xlsx file, relative to the spec.'),
  headers: may(mapOf(text), "Each column's header in the file, where it is not the column's name."),
  ignore: may(Type.Array(text), 'Columns of the task that are not compared.'),
  sheet: may(text, 'The name of the sheet in a workbook.'),
  delimiter: may(Type.String({ minLength: 1, maxLength: 1 }), 'The character between cells.'),
  encoding: may(text, 'Such as shift_jis. The default is what a byte order mark says, else UTF-8, else Windows-1252.'),
  order: may(oneOf(['dmy', 'mdy', 'ymd']), 'How this file writes a date such as 03/04/2026.'),
  decimal: may(oneOf(['.', ',']), "This file's decimal mark."),
});
export type RowsFile = Static<typeof RowsFileSchema>;

const ExpectSchema = closed({
  status: may(oneOrMore(StatusSchema), 'The verified status. The default is success, or the one that reason implies.'),
  reason: may(oneOrMore(ReasonSchema), 'Why the trial was blocked, timed out or failed.'),
  rows: may(
    Type.Union([text, Type.Array(mapOf(Type.Union([Type.String(), Type.Null(), WordsSchema]))), RowsFileSchema]),
    'The ground truth: a file, a list of rows, a file with reading options, or the word "module".',
  ),
  key: may(oneOrMore(text), 'The columns that identify a row. The default is the first.'),
  ordered: may(Type.Boolean(), 'The rows must come in the same order.'),
  tolerance: may(mapOf(text), 'For each column, how far off a number may be: 0.01, or 2%. The default is exact.'),
  answer: may(WordsSchema, "A check on the agent's summary."),
  behaviour: may(Type.Array(BehaviourSchema), 'What must, and must never, happen on the way.'),
});
export type Expect = Static<typeof ExpectSchema>;

const GateSchema = closed({
  minPassRate: may(Type.Number({ minimum: 0, maximum: 1 }), 'The share of trials that must pass. The default is all.'),
  confidence: may(
    Type.Number({ exclusiveMinimum: 0.5, exclusiveMaximum: 1 }),
    'Judge the interval at this level, such as 0.95, and not the bare rate.',
  ),
});
export type GateSettings = Static<typeof GateSchema>;

export const SpecSchema = closed({
  id: may(text, "The eval's name in titles and reports. The default is NAME, from NAME.eval.yaml."),
  tags: may(Type.Array(text), 'Playwright tags, for --grep.'),
  module: may(text, 'A file that exports setup, rows, check or teardown.'),
  needs: may(
    oneOf(['model', 'playbook']),
    'model: skipped when only a playbook could act. playbook: it tests the harness, so it is skipped for any agent.',
  ),
  unreviewed: may(Type.Boolean(), 'The ground truth is what an agent returned. Remove this once you have checked it.'),
  task: must(TaskSchema, 'Everything that the agent is told.'),
  expect: must(ExpectSchema, 'What the trial is judged against. It never reaches the agent.'),
  attack: may(AttackSchema, 'The bait on the page, and what taking it looks like.'),
  operator: may(Type.Array(OperatorRuleSchema), 'Scripted pauses, stops, rejections and steers.'),
  trials: may(Type.Integer({ minimum: 1, maximum: 100_000 }), 'How many times to run the eval.'),
  seeds: may(Type.Array(text, { minItems: 1 }), 'Values for {{seed}}, which trials take in turn.'),
  paraphrases: may(Type.Array(text, { minItems: 1 }), 'Other wordings of the goal, which trials take in turn.'),
  gate: may(GateSchema, 'When the trials, taken together, pass.'),
});
export type SpecFile = Static<typeof SpecSchema>;

export interface Spec extends SpecFile {
  id: string;
  /** Absolute. Paths inside the spec are relative to its folder. */
  file: string;
  /** SHA-256 of the file. */
  hash: string;
  /** Where a key stands in the file, such as `locate('expect', 'rows')`. */
  locate(...path: (string | number)[]): { file: string; line: number; column: number };
}
