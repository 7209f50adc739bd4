// What the viewer's server and its page say to each other.
import type { Outcome, RunEvent } from '../../agent/contract/events.ts';
import type { Source } from '../../agent/contract/status.ts';
import type { Check } from '../grade/record.ts';

export interface TrialEntry {
  /** `RUN/TRIAL`: the names of its two folders. */
  key: string;
  title: string;
  source: Source;
  outcome: Outcome | 'running';
  startedAt: string;
}

export interface Preset {
  id: string;
  goal: string;
  /** The spec's folder. */
  group: string;
}

export interface Launchpad {
  presets: Preset[];
  /** Who acts on a typed goal. Absent when only playbooks can. */
  agent?: string;
  /** Why there are no presets. */
  problem?: string;
}

/** The stream's last event. It is made from the record, so it follows a regrading, and a killed trial has one too. */
export type Ending = Extract<RunEvent, { type: 'end' }> & {
  error?: string;
  checks: Check[];
  /** Cells that differ from the ground truth, by the index of their row. */
  wrong: { row: number; column: string; expected: string | null }[];
};
