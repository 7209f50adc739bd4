// A trial as programs see it: what `proofrun run --json` prints and `agent.run()` returns.
import type { Outcome } from '../../agent/contract/events.ts';
import { valuesOf, type Note, type Values } from '../../agent/contract/result.ts';
import type { Reason, Source, Status } from '../../agent/contract/status.ts';
import type { Check, SavedTrial } from '../grade/record.ts';

export interface RunResult {
  version: 1;
  id: string;
  outcome: Outcome;
  error?: string;
  agent: string;
  source: Source;
  claimed: Status | null;
  /** What the verifier allows. */
  status: Status | null;
  reason: Reason | null;
  /** Why the verifier lowered the status. */
  findings: string[];
  falseSuccess: boolean;
  summary: string;
  rows: Values[];
  notes: Note[];
  /** The trial's folder, with its record, events and artifacts. */
  dir: string;
  checks: Pick<Check, 'name' | 'outcome' | 'expected' | 'actual'>[];
}

export function resultOf(trial: SavedTrial): RunResult {
  const { id, outcome, error, agent, source, claimed, status, reason, findings, falseSuccess, summary, notes, dir } =
    trial;
  return {
    version: 1,
    id,
    outcome,
    error,
    agent,
    source,
    claimed,
    status,
    reason,
    findings,
    falseSuccess,
    summary,
    rows: trial.rows.map(valuesOf),
    notes,
    dir,
    checks: trial.checks.map(({ name, outcome, expected, actual }) => ({ name, outcome, expected, actual })),
  };
}
