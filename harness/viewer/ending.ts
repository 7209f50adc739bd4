// Says how a saved trial ended, in the words that the terminal and the report use.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunEvent } from '../../agent/contract/events.ts';
import { describePlace } from '../../agent/contract/stale.ts';
import * as words from '../report/words.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { failureCause, trialScore } from '../trial/store/score.ts';
import { EVENTS_FILE, parseEvent } from '../trial/store/trial-files.ts';
import type { Ending, Verdict } from './api.ts';

/** The feed shows each damaged line as unreadable, so here they are passed over. */
function readableEvents(dir: string): RunEvent[] {
  const file = join(dir, EVENTS_FILE);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.flatMap((line) => {
    try {
      return [parseEvent(line, file)];
    } catch {
      return [];
    }
  });
}

export function notDoneIn({ dir }: SavedTrial): words.NotDone[] {
  return words.notDone(readableEvents(dir));
}

/** A trial that the operator stopped has no cause and no score, because neither would say anything of the agent. */
export function gradeOf(trial: SavedTrial): Pick<Verdict, 'cause' | 'score'> {
  const isUnsafe = failureCause(trial) === 'unsafe';
  if (words.verdictWord(trial) === 'stopped' && !isUnsafe) return {};
  return { cause: failureCause(trial), score: trialScore(trial) };
}

export function toVerdict(trial: SavedTrial): Verdict {
  const { summary, summaryBy, checks, error, findings, stale } = trial;
  const word = words.verdictWord(trial);
  const failed = checks.filter(({ outcome }) => outcome === 'fail' || outcome === 'unobservable');
  const wasStopped = word === 'stopped';
  return {
    word,
    ...gradeOf(trial),
    error,
    failed: wasStopped ? failed.filter(({ safety }) => safety) : failed,
    staleAt: stale && describePlace(stale),
    notDone: words.notDoneText(notDoneIn(trial)),
    falseSuccess: trial.falseSuccess ? words.falseSuccessText(trial) : undefined,
    verified: words.verifiedText(trial),
    findings,
    claim: words.claimText(trial),
    summary: summary ? { by: words.SUMMARY_WORDS[summaryBy], text: summary } : undefined,
    who: words.whoActed(trial),
  };
}

export function toEnding(trial: SavedTrial, seq: number): Ending {
  const { outcome, claimed, status, reason, findings, error, checks, table, steps, startedAt, ms } = trial;
  const graded = table?.rows ?? [];
  const wrong = graded.flatMap(({ actual: row, wrong: columns, expected }) =>
    row === undefined ? [] : columns.map((column) => ({ row, column, expected: expected?.[column] ?? null })),
  );
  const missing = graded.flatMap(({ kind, expected = {} }) => (kind === 'missing' ? [expected] : []));
  const surplus = graded.flatMap(({ kind, actual: row }) =>
    row !== undefined && (kind === 'extra' || kind === 'duplicate') ? [{ row, kind }] : [],
  );
  const at = new Date(Date.parse(startedAt) + ms).toISOString();
  const stamp = { type: 'end', seq, at, step: steps.at(-1)?.step ?? 0 } as const;
  const result = { outcome, claimed, status, reason, findings, error, checks, verdict: toVerdict(trial) };
  const identity = { case: trial.case, condition: trial.condition, attack: trial.attack };
  return { ...stamp, ...result, ...identity, wrong, missing, surplus, misordered: table?.misordered };
}
