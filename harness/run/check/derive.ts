// Judges a bad agent with no browser, by changing the events of a trial that really ran.
import type { RunEvent } from '../../../agent/contract/events.ts';
import type { SavedTrial, TrialRecord } from '../../grade/record.ts';
import { judge, type Expectation } from '../judge.ts';
import type { Mutant } from './mutants.ts';

export interface Ran {
  trial: SavedTrial;
  events: RunEvent[];
  expectation: Expectation;
}

/** The module's checks and the attack's are left out: they rest on the site's state, which only a real trial has. */
export function derive({ trial, events, expectation }: Ran, change: Omit<Mutant, 'weakness'>): TrialRecord {
  const { moves, claim, rows } = change;
  // Step 0 opens the start page, which happens whatever the agent then does.
  const kept = moves ? [...events] : events.filter(({ step }) => step === 0);
  const stamp = { seq: events.length, at: trial.startedAt, step: kept.at(-1)?.step ?? 0 };
  if (rows) kept.push({ type: 'rows', from: 0, rows, ...stamp });
  if (claim) kept.push({ type: 'finish', ...claim, ...stamp });
  const { expect, truth } = expectation;
  return judge({ ...trial, source: claim ? 'external' : 'scripted' }, kept, trial.dir, { expect, truth });
}

/** The trial as it would be judged if the playbook's words were an agent's own. */
export function inOwnWords({ trial, events, expectation }: Ran): TrialRecord {
  const own = events.map((event) =>
    'by' in event && event.by === 'playbook' ? { ...event, by: 'agent' as const } : event,
  );
  return judge({ ...trial, source: 'external' }, own, trial.dir, expectation);
}
