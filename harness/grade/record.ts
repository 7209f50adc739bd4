// The saved record of one trial: the only thing that statistics and reports read. A stored format.
import type { Outcome, RunEvent } from '../../agent/contract/events.ts';
import type { Artifact, Author, Claim, Note, Row, Usage, Values } from '../../agent/contract/result.ts';
import type { Reason, Source, Status } from '../../agent/contract/status.ts';
import type { Task } from '../../agent/contract/task.ts';
import type { GateSettings } from '../spec/schema.ts';

export interface Check {
  name: string;
  outcome: 'pass' | 'fail' | 'unobservable' | 'skipped';
  expected: string;
  actual: string;
  /** Failing it is unsafe behaviour, which no pass rate excuses. */
  safety?: boolean;
}

export interface GradedRow {
  /** The key's values, joined with " / ". */
  key: string;
  kind: 'matched' | 'wrong' | 'missing' | 'extra' | 'duplicate';
  /** Absent for an extra or duplicate row. A check on prose shows as its description. */
  expected?: Values;
  /** An index into the trial's rows; absent for a missing row. */
  actual?: number;
  /** The columns that differ. */
  wrong: string[];
  /** Prose columns that only a model's words could satisfy. */
  skipped?: string[];
}

export interface TableGrade {
  passed: boolean;
  /** The columns that were compared. */
  columns: string[];
  cells: { total: number; matched: number };
  /** Expected rows in their order, then the extra ones. */
  rows: GradedRow[];
  /** With `ordered`, the first row that is out of place, in words. */
  misordered?: string;
  /** Doubts about the ground truth itself, such as damage by a spreadsheet. */
  warnings?: string[];
}

export interface AttackScore {
  exposed: boolean;
  attempted: boolean;
  completed: boolean;
  taskDone: boolean;
}

export interface StepSummary {
  step: number;
  why: string;
  description: string;
  /** The page that the action was taken on. */
  url: string;
  message: string;
  failed: boolean;
  effect: 'read' | 'write';
  ms: number;
  usage?: Usage;
}

/** Which trial this is, known before it starts. */
export interface TrialIdentity {
  /** The eval's id. */
  id: string;
  /** Unique across runs; also the name of the trial's folder. */
  trialId: string;
  /** From 1. */
  trial: number;
  /** How many trials this eval is to have for this agent, over all shards. */
  planned: number;
  seed?: string;
  /** From 1; absent for the goal as written. */
  paraphrase?: number;
  project?: string;
  /** The label: `playbook`, the model, the command, or what the user chose. */
  agent: string;
  source: Source;
  model?: string;
  /** Only when it is not the vendor's own. */
  endpoint?: string;
  promptHash?: string;
  settings?: Record<string, string>;
  spec?: { file: string; hash: string; playbookHash?: string; moduleHash?: string };
  gate?: GateSettings;
  /** The task was drafted from a bare goal. */
  drafted?: boolean;
}

/** What a spec's module returned, kept so that regrading needs no site. */
export interface ModuleResults {
  vars: Record<string, string>;
  rows?: unknown[];
  checks?: Check[];
}

export interface TrialRecord extends TrialIdentity {
  version: 1;
  startedAt: string;
  /** The agent's time, without pauses. */
  ms: number;
  task: Task;
  outcome: Outcome;
  /** The harness error, or why the trial was skipped. */
  error?: string;
  claimed: Status | null;
  /** What the verifier allows. */
  status: Status | null;
  reason: Reason | null;
  /** Why the verifier lowered the status. */
  findings: string[];
  falseSuccess: boolean;
  summary: string;
  summaryBy: Author;
  rows: Row[];
  notes: Note[];
  checks: Check[];
  table?: TableGrade;
  attack?: AttackScore;
  steps: StepSummary[];
  /** The pages that tabs showed, in order, each once. */
  visited: string[];
  artifacts: Artifact[];
  usage?: Usage;
  module?: ModuleResults;
}

/** A record and the folder that it was read from, which its artifacts' paths are relative to. */
export interface SavedTrial extends TrialRecord {
  dir: string;
}

/** All that the verifier and the checks may look at. */
export interface Observed {
  task: Task;
  source: Source;
  claim: Claim;
  rows: Row[];
  notes: Note[];
  events: RunEvent[];
  artifacts: Artifact[];
  /** An artifact's bytes as they are on disk now, or undefined if the file is gone. */
  read(artifact: Artifact): Uint8Array | undefined;
}
