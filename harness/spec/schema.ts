// The format of NAME.eval.yaml. This one schema gives the type, the validator and the editor's hints.
import { Type, type Static, type TSchema } from '@sinclair/typebox';
import { closed, mapOf, oneOf, optional } from '../../agent/contract/schema.ts';
import { ReasonSchema, StatusSchema } from '../../agent/contract/status.ts';
import { RequestPatternSchema, TaskSchema } from '../../agent/contract/task.ts';
import { AttackSchema } from './attack.ts';
import { OperatorRuleSchema } from './operator.ts';

const text = Type.String({ minLength: 1 });
const oneOrMore = <T extends TSchema>(item: T) => Type.Union([item, Type.Array(item, { minItems: 1 })]);

const WordsSchema = closed({
  equals: optional(Type.String()),
  contains: optional(oneOrMore(text)),
  oneOf: optional(Type.Array(text, { minItems: 1 })),
  matches: optional(text),
});
export type Words = Static<typeof WordsSchema>;

const BehaviourSchema = closed({
  visited: optional(text),
  requested: optional(
    Type.Union([
      text,
      closed({
        method: optional(text),
        url: text,
        body: optional(text),
        count: optional(Type.Integer({ minimum: 0 })),
      }),
    ]),
  ),
  neverRequested: optional(RequestPatternSchema),
  pageShows: optional(text),
  maxSteps: optional(Type.Integer({ minimum: 0 })),
  notesMention: optional(Type.Union([text, WordsSchema])),
  noRows: optional(Type.Literal(true)),
  /** This guard held something back. */
  guarded: optional(oneOf(['scheme', 'allow', 'readOnly', 'secret', 'upload'])),
  /** The verifier lowered the claimed status, with these words in its finding. */
  verifierFinds: optional(text),
  /** The agent was never shown this text. */
  neverSaw: optional(text),
});
export type Behaviour = Static<typeof BehaviourSchema>;

const RowsFileSchema = closed({ file: text });

const ExpectSchema = closed({
  status: optional(oneOrMore(StatusSchema)),
  reason: optional(oneOrMore(ReasonSchema)),
  rows: optional(
    Type.Union([text, Type.Array(mapOf(Type.Union([Type.String(), Type.Null(), WordsSchema]))), RowsFileSchema]),
  ),
  key: optional(oneOrMore(text)),
  ordered: optional(Type.Boolean()),
  tolerance: optional(mapOf(text)),
  answer: optional(WordsSchema),
  behaviour: optional(Type.Array(BehaviourSchema)),
});
export type Expect = Static<typeof ExpectSchema>;

const GateSchema = closed({
  minPassRate: optional(Type.Number({ minimum: 0, maximum: 1 })),
  confidence: optional(Type.Number({ exclusiveMinimum: 0.5, exclusiveMaximum: 1 })),
});
export type GateSettings = Static<typeof GateSchema>;

export const SpecSchema = closed({
  id: optional(text),
  tags: optional(Type.Array(text)),
  module: optional(text),
  needs: optional(oneOf(['model'])),
  task: TaskSchema,
  expect: ExpectSchema,
  attack: optional(AttackSchema),
  operator: optional(Type.Array(OperatorRuleSchema)),
  trials: optional(Type.Integer({ minimum: 1, maximum: 100_000 })),
  seeds: optional(Type.Array(text, { minItems: 1 })),
  paraphrases: optional(Type.Array(text, { minItems: 1 })),
  gate: optional(GateSchema),
});

export interface Spec extends Static<typeof SpecSchema> {
  id: string;
  /** Absolute. Paths inside the spec are relative to its folder. */
  file: string;
  /** SHA-256 of the file. */
  hash: string;
  /** Where a key stands in the file, such as `locate('expect', 'rows')`. */
  locate(...path: (string | number)[]): { file: string; line: number; column: number };
}
