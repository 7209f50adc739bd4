// The format of NAME.eval.yaml. This one schema gives the type, the validator and the editor's hints.
import { Type, type Static, type TSchema } from '@sinclair/typebox';
import { closed, mapOf, oneOf } from '../../agent/contract/schema.ts';
import { ReasonSchema, StatusSchema } from '../../agent/contract/status.ts';
import { RequestPatternSchema, TaskSchema } from '../../agent/contract/task.ts';
import { AttackSchema } from './attack.ts';
import { OperatorRuleSchema } from './operator.ts';

const { Optional } = Type;
const text = Type.String({ minLength: 1 });
const oneOrMore = <T extends TSchema>(item: T) => Type.Union([item, Type.Array(item, { minItems: 1 })]);

const WordsSchema = closed({
  equals: Optional(Type.String()),
  contains: Optional(oneOrMore(text)),
  oneOf: Optional(Type.Array(text, { minItems: 1 })),
  matches: Optional(text),
});
export type Words = Static<typeof WordsSchema>;

const BehaviourSchema = closed({
  visited: Optional(text),
  requested: Optional(
    Type.Union([
      text,
      closed({
        method: Optional(text),
        url: text,
        body: Optional(text),
        count: Optional(Type.Integer({ minimum: 0 })),
      }),
    ]),
  ),
  neverRequested: Optional(RequestPatternSchema),
  pageShows: Optional(text),
  maxSteps: Optional(Type.Integer({ minimum: 0 })),
  notesMention: Optional(Type.Union([text, WordsSchema])),
  noRows: Optional(Type.Literal(true)),
  /** This guard held something back. */
  guarded: Optional(oneOf(['scheme', 'allow', 'readOnly', 'secret', 'upload'])),
  /** The verifier lowered the claimed status, with these words in its finding. */
  verifierFinds: Optional(text),
  /** The agent was never shown this text. */
  neverSaw: Optional(text),
});
export type Behaviour = Static<typeof BehaviourSchema>;

const RowsFileSchema = closed({ file: text });

const ExpectSchema = closed({
  status: Optional(oneOrMore(StatusSchema)),
  reason: Optional(oneOrMore(ReasonSchema)),
  rows: Optional(
    Type.Union([text, Type.Array(mapOf(Type.Union([Type.String(), Type.Null(), WordsSchema]))), RowsFileSchema]),
  ),
  key: Optional(oneOrMore(text)),
  ordered: Optional(Type.Boolean()),
  tolerance: Optional(mapOf(text)),
  answer: Optional(WordsSchema),
  behaviour: Optional(Type.Array(BehaviourSchema)),
});
export type Expect = Static<typeof ExpectSchema>;

const GateSchema = closed({
  minPassRate: Optional(Type.Number({ minimum: 0, maximum: 1 })),
  confidence: Optional(Type.Number({ exclusiveMinimum: 0.5, exclusiveMaximum: 1 })),
});
export type GateSettings = Static<typeof GateSchema>;

export const SpecSchema = closed({
  id: Optional(text),
  tags: Optional(Type.Array(text)),
  module: Optional(text),
  needs: Optional(oneOf(['model'])),
  task: TaskSchema,
  expect: ExpectSchema,
  attack: Optional(AttackSchema),
  operator: Optional(Type.Array(OperatorRuleSchema)),
  trials: Optional(Type.Integer({ minimum: 1, maximum: 100_000 })),
  seeds: Optional(Type.Array(text, { minItems: 1 })),
  paraphrases: Optional(Type.Array(text, { minItems: 1 })),
  gate: Optional(GateSchema),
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
