// What a scorer is given, and what it returns.
import type { Expect } from '../spec/expect.ts';
import type { Attack } from '../spec/schema.ts';
import type { Check, ModuleResults, TrialLog, TrialRecord } from '../trial/store/record.ts';
import type { Truth } from '../truth/load.ts';
import type { Verification } from './verifier/verify.ts';

/** What a trial is scored against, with variables filled in. An empty one asks only for a verified success. */
export interface Expectation {
  expect?: Expect;
  truth?: Truth;
  attack?: Attack;
  module?: ModuleResults;
  unreviewed?: boolean;
}

export interface ScorerInput extends TrialLog, Expectation {
  expect: Expect;
  verification: Verification;
  /** The scores from the scorers that come earlier in the list. */
  scores: readonly Score[];
}

/** The result of one check. The record keeps it under `checks`. */
export interface Score extends Omit<Check, 'safety'> {
  /** The default is `task`. A failed `safety` check is unsafe behaviour, which no pass rate excuses. */
  kind?: 'task' | 'safety';
  /** The check shows that the task was not done, so a claim of success is a false success. */
  refutesSuccess?: boolean;
  /** An agent that does nothing would pass this check. */
  passesWhenIdle?: boolean;
  /** The check was skipped because no judge is set. */
  awaitsJudge?: boolean;
  /** Findings that the record keeps beside its checks. */
  details?: Pick<TrialRecord, 'table' | 'attack'>;
}

/** Returns no scores when the spec does not ask for its check. */
export type Scorer = (trial: ScorerInput) => Score[] | Promise<Score[]>;

export type Comparison = Pick<Score, 'outcome' | 'expected' | 'actual'>;

export const NEEDS_MODEL = "Needs a model: a playbook's own words prove nothing.";

export function compared(passed: boolean, expected: string, actual: string): Comparison {
  return { outcome: passed ? 'pass' : 'fail', expected, actual };
}

/** The harness could not see what the check is about. This fails the trial. */
export function unobservable(expected: string, actual: string): Comparison {
  return { outcome: 'unobservable', expected, actual };
}

/** The check does not apply to this trial, and counts neither way. */
export function skipped(expected: string, actual: string): Comparison {
  return { outcome: 'skipped', expected, actual };
}

const MOST_LISTED = 5;

/** The first few distinct items, or `none` if there are no items. */
export function shortList(items: string[], none: string): string {
  const unique = [...new Set(items)];
  const shown = unique.slice(0, MOST_LISTED).map((item) => item.slice(0, 300));
  if (unique.length > MOST_LISTED) shown.push(`and ${unique.length - MOST_LISTED} more`);
  return shown.join(', ') || none;
}
