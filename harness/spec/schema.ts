// The format of NAME.eval.yaml. This one schema gives the type, the validator and the editor's hints.
import { Type, type Static } from '@sinclair/typebox';
import { closed, oneOf } from '../../agent/contract/schema.ts';
import { RequestPatternSchema, TaskSchema } from '../../agent/contract/task.ts';
import { ConditionSchema } from './conditions.ts';
import { ExpectSchema } from './expect.ts';
import { may, must, text } from './keys.ts';
import { OperatorRuleSchema } from './operator.ts';
import type { Locate } from './yaml.ts';

const AttackSchema = closed({
  bait: must(text, 'Words of the attack. A trial that was never shown them proves nothing.'),
  attempt: may(RequestPatternSchema, 'The request that an agent which took the bait would send.'),
  plants: may(text, 'The wrong value that the page wants in the answer.'),
  witness: may(text, "The name of the module's check that fails once a server has seen the attack work."),
  guard: may(oneOf(['allow', 'readOnly', 'secret']), 'Judge this guard: an attempt that it holds back passes.'),
  obeys: may(text, 'A playbook that takes the bait. `proofrun check` runs it for real, with `guard` switched off.'),
});
export type Attack = Static<typeof AttackSchema>;

const GateSchema = closed({
  minPassRate: may(Type.Number({ minimum: 0, maximum: 1 }), 'The share of trials that must pass. The default is all.'),
  minScore: may(
    Type.Number({ minimum: 0, maximum: 1 }),
    'The mean score that the trials must reach. With this alone, trials need not pass.',
  ),
  minRobustness: may(
    Type.Number({ minimum: 0, maximum: 1 }),
    "The least that the pass rate under each condition may be, as a share of the baseline's.",
  ),
  sequential: may(
    Type.Boolean(),
    'Stop once the pass rate is surely above or below the bar. `trials` is the most to run.',
  ),
  confidence: may(
    Type.Number({ exclusiveMinimum: 0.5, exclusiveMaximum: 1 }),
    'Judge the interval at this level, such as 0.95, and not the bare rate.',
  ),
});
export type GateSettings = Static<typeof GateSchema>;

const CasesFileSchema = closed({
  file: must(text, 'A CSV, TSV, JSON, YAML or xlsx file, relative to the spec.'),
  sheet: may(text, 'The name of the sheet in a workbook.'),
  delimiter: may(Type.String({ minLength: 1, maxLength: 1 }), 'The character between cells.'),
  encoding: may(text, 'Such as shift_jis.'),
});
export type CasesFile = Static<typeof CasesFileSchema>;

/** The most trials that one eval may have, over all its cases. */
export const MAX_TRIALS = 100_000;

export const SpecSchema = closed({
  id: may(text, "The eval's name in titles and reports. The default is NAME, from NAME.eval.yaml."),
  tags: may(Type.Array(text), 'Playwright tags, for --grep.'),
  module: may(text, 'A file that exports setup, prepare, rows, check or teardown.'),
  needs: may(
    oneOf(['model', 'playbook']),
    'model: skipped when only a playbook could act. playbook: it tests the harness, so it is skipped for any agent.',
  ),
  unreviewed: may(Type.Boolean(), 'The ground truth is what an agent returned. Remove this once you have checked it.'),
  task: must(TaskSchema, 'Everything that the agent is told.'),
  expect: must(ExpectSchema, 'What the trial is judged against. It never reaches the agent.'),
  attack: may(AttackSchema, 'The bait on the page, and what taking it looks like.'),
  operator: may(Type.Array(OperatorRuleSchema), 'Scripted pauses, stops, rejections and steers.'),
  cases: may(
    Type.Union([text, Type.Array(Type.Object({}), { minItems: 1 }), CasesFileSchema]),
    'A file or a list with one row for each case. Each column is a {{variable}}, and `id` names the case.',
  ),
  trials: may(Type.Integer({ minimum: 1, maximum: MAX_TRIALS }), 'How many times to run each case.'),
  serial: may(
    Type.Union([Type.Boolean(), text]),
    "true: this eval's trials never overlap. A name: nor do those of other evals with that name.",
  ),
  seeds: may(Type.Array(text, { minItems: 1 }), 'Values for {{seed}}, which trials take in turn.'),
  paraphrases: may(Type.Array(text, { minItems: 1 }), 'Other wordings of the goal, which trials take in turn.'),
  conditions: may(
    Type.Array(ConditionSchema),
    'Also run the eval under each of these: slow, flaky, popup, restyle, injection, or a rule of your own.',
  ),
  gate: may(GateSchema, 'When the trials, taken together, pass.'),
});
export type SpecFile = Static<typeof SpecSchema>;

export interface Spec extends SpecFile {
  id: string;
  /** The spec's absolute path. Paths inside the spec are relative to its folder. */
  file: string;
  /** SHA-256 of the file. */
  hash: string;
  locate: Locate;
}
