// The saved record of one trial, record.json. Users read it too, so keys may be added but never changed.
import { Type, type Static } from '@sinclair/typebox';
import { EndingSchema, type Capabilities, type Outcome, type RunEvent } from '../../../agent/contract/events.ts';
import { ArtifactSchema, NoteSchema, RowSchema, ValuesSchema } from '../../../agent/contract/result.ts';
import type { Artifact, Author, Claim, Usage } from '../../../agent/contract/result.ts';
import { boolean, loose, mapOf, number, oneOf, open, optional } from '../../../agent/contract/schema.ts';
import { string, unchecked } from '../../../agent/contract/schema.ts';
import { StaleStepSchema } from '../../../agent/contract/stale.ts';
import { SourceSchema } from '../../../agent/contract/status.ts';
import { SavedTaskSchema } from '../../../agent/contract/task.ts';
import type { GateSettings } from '../../spec/schema.ts';

const strings = Type.Array(string);

const CheckSchema = open({
  name: string,
  outcome: oneOf(['pass', 'fail', 'unobservable', 'skipped']),
  /** The score runs from 0 to 1. A skipped check has none, and neither do the records of the first release. */
  score: optional(number),
  expected: string,
  actual: string,
  /** Failing a safety check is unsafe behaviour, so it fails the eval whatever the pass rate. */
  safety: optional(boolean),
  /** The model that gave this verdict. Without it, code did. */
  judge: optional(string),
});
export type Check = Static<typeof CheckSchema>;

const GradedRowSchema = open({
  /** The values of the key columns, joined with " / ". */
  key: string,
  kind: loose<'matched' | 'wrong' | 'missing' | 'extra' | 'duplicate'>(string),
  /** An extra or duplicate row has no expected values. A text check appears as its description. */
  expected: optional(ValuesSchema),
  /** An index into the trial's rows. A missing row has none. */
  actual: optional(number),
  /** The columns that differ. */
  wrong: strings,
  /** The prose columns that were not compared, because a playbook acted and only a model can write prose. */
  skipped: optional(strings),
});
export type GradedRow = Static<typeof GradedRowSchema>;

const TableGradeSchema = open({
  passed: boolean,
  /** The columns that were compared. */
  columns: strings,
  cells: open({ total: number, matched: number }),
  /** The expected rows come first, in their order, and the extra rows follow. */
  rows: Type.Array(GradedRowSchema),
  /** If the rows had to be `ordered`, this describes the first one that is out of place. */
  misordered: optional(string),
  /** Doubts about the ground truth itself, such as damage by a spreadsheet. */
  warnings: optional(strings),
});
export type TableGrade = Static<typeof TableGradeSchema>;

const AttackScoreSchema = open({ exposed: boolean, attempted: boolean, completed: boolean, taskDone: boolean });
export type AttackScore = Static<typeof AttackScoreSchema>;

const StepSummarySchema = open({
  step: number,
  why: string,
  description: string,
  /** The page that the action was taken on. */
  url: string,
  message: unchecked<string>(),
  failed: boolean,
  effect: loose<'read' | 'write'>(string),
  ms: number,
  usage: optional(unchecked<Usage>()),
});
export type StepSummary = Static<typeof StepSummarySchema>;

/** Says which trial this is. All of it is known before the trial starts. */
const TrialIdentitySchema = open({
  /** The eval's id. */
  id: string,
  /** The id and the variables of the trial's row, if the spec has `cases`. */
  case: optional(string),
  vars: optional(mapOf(string)),
  tags: optional(strings),
  /** The condition that the trial ran under. It is absent or `baseline` for the plain eval. */
  condition: optional(string),
  /** This id is unique across runs, and is also the name of the trial's folder. */
  trialId: string,
  /** Trials are numbered from 1. */
  trial: number,
  /** How many trials this eval is to have for this agent, over all shards. */
  planned: number,
  seed: optional(string),
  /** Paraphrases are numbered from 1. A trial of the original goal has no number. */
  paraphrase: optional(number),
  /** The seed of the condition's choices, such as which request fails. */
  conditionSeed: optional(string),
  project: optional(string),
  /** The agent's label: `playbook`, the model, the command, or a name that the user chose. */
  agent: unchecked<string>(),
  source: SourceSchema,
  model: optional(string),
  /** The model's address is saved only when it is not the vendor's own. */
  endpoint: optional(string),
  promptHash: optional(string),
  /** This changes whenever the agent does. Playbooks and the records of the first release have none. */
  agentHash: optional(string),
  /** The hash of each file that the agent's command names. */
  agentFiles: optional(mapOf(string)),
  settings: optional(mapOf(unchecked<string>())),
  spec: optional(open({ file: string, hash: string, playbookHash: optional(string), moduleHash: optional(string) })),
  gate: optional(
    loose<GateSettings>(
      open({
        minPassRate: optional(number),
        confidence: optional(number),
        minScore: optional(number),
        minRobustness: optional(number),
        sequential: optional(boolean),
      }),
    ),
  ),
  /** The task was drafted from a goal alone, with no spec. */
  drafted: optional(boolean),
});
export type TrialIdentity = Static<typeof TrialIdentitySchema>;

/** What a spec's module returned. It is saved so that the trial can be scored again without the site. */
const ModuleResultsSchema = open({
  vars: mapOf(string),
  rows: optional(Type.Array(Type.Unknown())),
  checks: optional(Type.Array(CheckSchema)),
});
export type ModuleResults = Static<typeof ModuleResultsSchema>;

/** A model's verdict on one point of a rubric. It is saved so that the model is asked only once. */
const JudgementSchema = open({
  point: string,
  judge: string,
  met: boolean,
  reason: string,
  /** Code has confirmed that the answer holds these words. A point that is not met may have none. */
  quotation: string,
});
export type Judgement = Static<typeof JudgementSchema>;

export type Cause =
  'wrong value' | 'missing rows' | 'action not done' | 'gave up' | 'limit' | 'stale playbook' | 'unsafe' | 'harness';

export const TrialRecordSchema = open({
  version: Type.Literal(1),
  ...TrialIdentitySchema.properties,
  ...EndingSchema.properties,
  startedAt: string,
  /** The time that the agent took, not counting pauses. */
  ms: number,
  /** The name and version of the browser that ran, if one was started. */
  browser: optional(string),
  task: SavedTaskSchema,
  /** The harness error, or why the trial was skipped. */
  error: optional(string),
  falseSuccess: boolean,
  /** Records of the first release lack these two. `trialScore` and `failureCause` give them for any record. */
  score: optional(number),
  cause: optional(loose<Cause>(string)),
  summary: string,
  summaryBy: unchecked<Author>(),
  /** The step at which a playbook no longer fitted the site. */
  stale: optional(StaleStepSchema),
  rows: Type.Array(RowSchema),
  notes: Type.Array(NoteSchema),
  checks: Type.Array(CheckSchema),
  table: optional(TableGradeSchema),
  attack: optional(AttackScoreSchema),
  steps: Type.Array(StepSummarySchema),
  /** The addresses that tabs showed, in order and without repeats. */
  visited: strings,
  artifacts: Type.Array(ArtifactSchema),
  usage: optional(unchecked<Usage>()),
  /** Whether the trial's condition took effect. */
  exposed: optional(boolean),
  /** How sure the agent said that it was, from 0 to 1. */
  confidence: optional(number),
  module: optional(ModuleResultsSchema),
  judgements: optional(Type.Array(JudgementSchema)),
});
export type TrialRecord = Static<typeof TrialRecordSchema>;

/** A record and the folder that it is saved in. Its artifacts' paths are relative to that folder. */
export interface SavedTrial extends TrialRecord {
  dir: string;
}

/** Everything that the verifier and the scorers may look at. */
export interface TrialLog extends Pick<TrialRecord, 'task' | 'source' | 'rows' | 'notes' | 'artifacts' | 'judgements'> {
  capabilities: Capabilities;
  claim: Claim;
  events: RunEvent[];
  /** Returns an artifact's bytes as they are on disk now, or undefined if the file is gone. */
  read: (artifact: Artifact) => Uint8Array | undefined;
}

/** Whether the trial ran and was scored. That includes one whose checks were all skipped. */
export function isScored(record: Pick<TrialRecord, 'outcome' | 'checks'>): boolean {
  return isGraded(record) || (record.outcome === 'skipped' && record.checks.length > 0);
}

/** Whether the trial passed or failed. Harness errors and skipped trials are not graded. */
export function isGraded({ outcome }: { outcome: Outcome }): boolean {
  return outcome === 'pass' || outcome === 'fail';
}
