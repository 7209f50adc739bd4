// A trial as programs see it: what `proofrun run --json` prints and `agent.run()` returns.
import { rowValues, type Values } from '../../../agent/contract/result.ts';
import { BASELINE } from '../../spec/conditions.ts';
import type { Check, SavedTrial } from './record.ts';
import { differences, failureCause, trialScore } from './score.ts';

type IdentityKey = 'version' | 'id' | 'case' | 'agent' | 'source';
type EndingKey = 'outcome' | 'error' | 'claimed' | 'status' | 'reason' | 'findings' | 'falseSuccess' | 'cause';

export interface RunResult extends Pick<SavedTrial, IdentityKey | EndingKey | 'summary' | 'notes' | 'stale'> {
  /** From 0 to 1. A harness error or a skipped trial has none. */
  score: number | null;
  /** What the trial cost, in US dollars. It is null if no usage was reported, or its price is unknown. */
  usd: number | null;
  /** The cost is the agent's own account, which Proofrun cannot check. */
  selfReported?: true;
  /** How likely the agent said it was that its result is right, from 0 to 1. */
  confidence?: number;
  condition: string;
  /** Whether the condition took effect. The baseline has none. */
  exposed?: boolean;
  attack?: SavedTrial['attack'];
  rows: Values[];
  /** The trial's folder, which holds its record, events and artifacts. */
  dir: string;
  checks: Pick<Check, 'name' | 'outcome' | 'score' | 'expected' | 'actual' | 'judge'>[];
  /** How the rows differ from the ground truth. With no ground truth, these three are empty. */
  wrong: ReturnType<typeof differences>['wrong'];
  missing: Values[];
  extra: Values[];
}

export function toRunResult(trial: SavedTrial): RunResult {
  return {
    version: 1,
    id: trial.id,
    case: trial.case,
    condition: trial.condition ?? BASELINE,
    exposed: trial.exposed,
    attack: trial.attack,
    outcome: trial.outcome,
    error: trial.error,
    agent: trial.agent,
    source: trial.source,
    claimed: trial.claimed,
    status: trial.status,
    reason: trial.reason,
    findings: trial.findings,
    falseSuccess: trial.falseSuccess,
    score: trialScore(trial) ?? null,
    cause: failureCause(trial),
    usd: trial.usage?.usd ?? null,
    selfReported: trial.usage?.selfReported,
    confidence: trial.confidence,
    summary: trial.summary,
    rows: trial.rows.map(rowValues),
    notes: trial.notes,
    ...(trial.stale && { stale: trial.stale }),
    dir: trial.dir,
    checks: trial.checks.map(({ name, outcome, score, expected, actual, judge }) => ({
      name,
      outcome,
      score,
      expected,
      actual,
      judge,
    })),
    ...(trial.table ? differences(trial.table, trial.rows) : { wrong: [], missing: [], extra: [] }),
  };
}
