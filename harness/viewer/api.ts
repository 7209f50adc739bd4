// The JSON that the viewer's server sends to its page.
import type { Outcome, RunEvent } from '../../agent/contract/events.ts';
import type { Values } from '../../agent/contract/result.ts';
import type { Source } from '../../agent/contract/status.ts';
import type { AlignedStep } from '../report/align.ts';
import type { NotDone } from '../report/words.ts';
import type { Cause, Check, StepSummary, TrialRecord } from '../trial/store/record.ts';

/** A damaged trial has none of the optional keys. */
export interface TrialListing {
  /** The names of the run's folder and the trial's folder, as `RUN/TRIAL`. */
  key: string;
  title: string;
  source: Source;
  outcome: Outcome | 'running';
  startedAt: string;
  /** The outcome as people read it. */
  verdict: string;
  run: string;
  eval?: string;
  case?: string;
  condition?: string;
  agent?: string;
  cause?: Cause;
  score?: number;
  falseSuccess?: boolean;
}

export const FILTERS = ['eval', 'case', 'condition', 'verdict', 'cause', 'agent', 'run'] as const;
export type Filter = (typeof FILTERS)[number];
export const PAGE_TRIALS = 50;

/** What a filter can be set to, and how many trials each value would find. */
export interface Choices {
  values: { value: string; count: number }[];
  leftOut: number;
}

export interface Found {
  /** One page of the `total` trials that match, newest first. */
  trials: TrialListing[];
  total: number;
  page: number;
  pages: number;
  choices: Record<Filter, Choices>;
}

/** A launch that has no trial yet. With an error, it never will. */
export interface Starting {
  title: string;
  isDrafting: boolean;
  error?: string;
}

export interface Browsed extends Found {
  /** False while the saved trials are still being read for the first time. */
  isComplete: boolean;
  starting: Starting[];
}

export interface Preset {
  id: string;
  goal: string;
  /** The spec's folder. */
  group: string;
}

export interface Launchpad {
  presets: Preset[];
  /** The agent that runs a typed goal. It is absent when no model or agent is set. */
  agent?: string;
  /** An agent with its own loop takes no steps that could be approved. */
  canApprove: boolean;
  /** The error that kept the presets from loading. */
  problem?: string;
}

/** How a trial ended, in words that are ready to show. */
export interface Verdict {
  word: string;
  cause?: Cause;
  score?: number;
  error?: string;
  failed: Check[];
  /** The file and line of a playbook's stale step. */
  staleAt?: string;
  notDone: string;
  falseSuccess?: string;
  verified: string;
  findings: string[];
  claim: string;
  summary?: { by: string; text: string };
  who: string;
}

/** How the trial's rows differ from the ground truth. Each `row` is an index into the trial's rows. */
export interface Differences {
  wrong: { row: number; column: string; expected: string | null }[];
  missing: Values[];
  surplus: { row: number; kind: 'extra' | 'duplicate' }[];
  misordered?: string;
}

/** The stream's last event. It is built from the record, so it reflects regrading, and a killed trial has one too. */
export type Ending = Extract<RunEvent, { type: 'end' }> &
  Pick<TrialRecord, 'error' | 'checks' | 'case' | 'condition' | 'attack'> &
  Differences & { verdict: Verdict };

/** A picture of the page that a cell was read from, or else that page's saved text. */
export interface SourcePage {
  picture?: string;
  text?: string;
}

export interface Kept {
  files: string[];
  /** The command that runs the new eval. */
  command: string;
}

export interface ComparedStep extends Pick<StepSummary, 'step' | 'why' | 'description' | 'message'> {
  setback?: NotDone['how'] | 'failed';
  /** The latest picture. A step that changes nothing may have none of its own. */
  picture?: { path: string; step: number };
  /** The first rows that this step read and the other trial's did not. */
  rows: string[];
  moreRows: number;
}

/** `sides` and each line's `steps` have two entries, the left trial's first. */
export interface Comparison {
  sides: { listing: TrialListing; verdict: Verdict }[];
  lines: { steps: (ComparedStep | null | undefined)[]; difference?: AlignedStep['difference'] }[];
  /** The index of the first line that differs. */
  first?: number;
}
