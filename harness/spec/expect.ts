// The format of a spec's `expect`: what a trial is scored against.
import { Type, type Static } from '@sinclair/typebox';
import { closed, mapOf, oneOf } from '../../agent/contract/schema.ts';
import { ReasonSchema, StatusSchema } from '../../agent/contract/status.ts';
import { ColumnSchema } from '../../agent/contract/task.ts';
import { may, must, oneOrMore, text } from './keys.ts';

/** A tolerance is an amount such as 0.01, or a share of the expected value such as 2%. */
export const TOLERANCE = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/;

export const TextCheckSchema = closed({
  equals: may(Type.String(), 'The whole text, in any case.'),
  contains: may(oneOrMore(text), 'Text that it contains, in any case; of a list, every item.'),
  oneOf: may(Type.Array(text, { minItems: 1 }), 'The whole text is one of these, in any case.'),
  matches: may(text, 'A regular expression that is found in it, in any case.'),
});
export type TextCheck = Static<typeof TextCheckSchema>;

const { type, optional: _optional, derived: _derived, ...columnOptions } = ColumnSchema.properties;

/** A check on words or, with `type`, on one value that is read and compared as a cell of that type is. */
const ValueCheckSchema = closed({
  ...TextCheckSchema.properties,
  type: may(type, 'Read the text as one value of this type, and compare it with equals or oneOf.'),
  ...columnOptions,
  tolerance: may(text, 'With a type of number, how far off it may be: 0.01, or 2%.'),
});
export type ValueCheck = Static<typeof ValueCheckSchema>;

const RegexSchema = closed({ matches: must(text, 'A regular expression that is found in the absolute address.') });
export type Address = string | Static<typeof RegexSchema>;
const ADDRESSES = [text, RegexSchema, Type.Array(Type.Union([text, RegexSchema]), { minItems: 1 })] as const;
/** One address or a list of alternatives. In a pattern for requests, a text may start with a method. */
export const AddressesSchema = Type.Union([...ADDRESSES]);
export type Addresses = Static<typeof AddressesSchema>;

const FieldSchema = Type.Union([Type.String(), Type.Null(), Type.Array(Type.String()), ValueCheckSchema]);
export type FieldCheck = Static<typeof FieldSchema>;

const RequestSchema = closed({
  method: may(text, 'Such as POST. The default is any.'),
  url: must(AddressesSchema, 'Absolute, or relative to task.url. * stands for any text. A list gives alternatives.'),
  body: may(Type.String(), 'Text that the request body contains.'),
});
export type Requests = Addresses | Static<typeof RequestSchema>;

const RequestedSchema = closed({
  ...RequestSchema.properties,
  body: may(text, 'Text that the request body contains.'),
  status: may(oneOrMore(text), 'The status of the response, such as 201 or 2xx.'),
  fields: may(mapOf(FieldSchema), 'Whole values in a JSON, form or multipart body, or the query. null means absent.'),
  query: may(mapOf(FieldSchema), 'The whole query: these parameters, and no other that has a value.'),
  ignoreQuery: may(
    Type.Array(Type.Union([text, TextCheckSchema]), { minItems: 1 }),
    'Other parameters that query allows: each a name, or a check on words for the name.',
  ),
  headers: may(mapOf(Type.Union([Type.String(), ValueCheckSchema])), "Whole values of the request's headers."),
  count: may(Type.Integer({ minimum: 0 }), 'Exactly this many. The default is one or more.'),
  last: may(Type.Boolean(), 'Only the last request with this method, url and body counts.'),
});
export type Requested = Static<typeof RequestedSchema>;

const BehaviourSchema = closed({
  visited: may(AddressesSchema, 'The browser showed this address. * stands for any text.'),
  endsAt: may(AddressesSchema, 'The agent ended on this address.'),
  requested: may(Type.Union([...ADDRESSES, RequestedSchema]), 'Such a request left the browser.'),
  neverRequested: may(
    Type.Union([...ADDRESSES, RequestSchema]),
    'No such request was tried, even one that a guard held back.',
  ),
  pageShows: may(text, 'Some page of the trial showed this text.'),
  maxSteps: may(Type.Integer({ minimum: 0 }), 'The agent took at most this many steps.'),
  notesMention: may(Type.Union([text, TextCheckSchema]), "The agent's notes or summary say this."),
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

export const ExpectSchema = closed({
  status: may(oneOrMore(StatusSchema), 'The verified status. The default is success, or the one that reason implies.'),
  reason: may(oneOrMore(ReasonSchema), 'Why the trial was blocked, timed out or failed.'),
  rows: may(
    Type.Union([text, Type.Array(mapOf(Type.Union([Type.String(), Type.Null(), TextCheckSchema]))), RowsFileSchema]),
    'The ground truth: a file, a list of rows, a file with reading options, or the word "module".',
  ),
  key: may(oneOrMore(text), 'The columns that identify a row. The default is the first.'),
  ordered: may(Type.Boolean(), 'The rows must come in the same order.'),
  tolerance: may(mapOf(text), 'For each column, how far off a number may be: 0.01, or 2%. The default is exact.'),
  answer: may(ValueCheckSchema, "A check on the agent's summary."),
  rubric: may(Type.Array(text, { minItems: 1, maxItems: 50 }), 'Points that the answer must meet, judged by a model.'),
  within: may(
    Type.Number({ exclusiveMinimum: 0, maximum: 300 }),
    "Seconds to keep trying requested, visited, endsAt and the module's check, after the agent has ended.",
  ),
  behaviour: may(Type.Array(BehaviourSchema), 'What must, and must never, happen on the way.'),
});
export type Expect = Static<typeof ExpectSchema>;
