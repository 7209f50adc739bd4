// The trials that checking a spec takes: real ones in a browser, and ones derived from a real trial's events.
import type { Planner } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { RunEvent } from '../../agent/contract/events.ts';
import type { Claim } from '../../agent/contract/result.ts';
import type { Actor } from '../actors/actor.ts';
import { playbookReplay } from '../actors/choose.ts';
import { loopActor } from '../actors/loop.ts';
import { firstCase } from '../cases/case.ts';
import { loadExpectation } from '../cases/setup.ts';
import { scoreTrial } from '../score/index.ts';
import type { Expectation } from '../score/scorer.ts';
import { playbookPath } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import { runTrial, type TrialOptions } from '../trial/run.ts';
import type { SavedTrial, TrialRecord } from '../trial/store/record.ts';
import { artifactReader, readEvents } from '../trial/store/trial-files.ts';
import type { Mutation } from './mutants.ts';

/** What all the trials of one `proofrun check` share. */
export interface ProofOptions extends Pick<TrialOptions, 'runDir' | 'baseURL' | 'browsers' | 'signal'> {
  /** The id of the case to check. */
  case?: string;
}

export interface PlayedTrial {
  trial: SavedTrial;
  events: RunEvent[];
  expectation: Expectation;
}

/** Runs the case with its first seed. A harness error says nothing about the spec, so it is thrown. */
export async function play(
  options: ProofOptions,
  spec: Spec,
  who: Pick<TrialOptions, 'playbook' | 'actor'>,
): Promise<PlayedTrial> {
  const settings = { screenshots: false };
  const trial = await runTrial(firstCase(spec, options.case), { ...options, ...who, settings });
  if (trial.outcome === 'error') throw new HarnessError(trial.error);
  return { trial, events: readEvents(trial.dir), expectation: await loadExpectation(spec, trial) };
}

function finishWith({ status, reason, summary }: Claim): Planner {
  return { next: async () => ({ action: { action: 'finish', status, reason, summary } }) };
}

/** A mutant as an actor. It follows the playbook if it takes the route, and makes its change as it finishes. */
export function mutantActor(spec: Spec, { takesRoute, claim, rows }: Mutation): Actor {
  const ending = claim && finishWith(claim);
  return loopActor({ agent: 'check', source: claim ? 'external' : 'scripted' }, (input) => {
    const planner = takesRoute ? playbookReplay(playbookPath(spec)).createPlanner(input) : ending;
    if (!planner) throw new Error('A mutant that stays on the start page needs a claim.');
    return {
      async next(turn, signal) {
        const plan = await planner.next(turn, signal);
        if (!('action' in plan) || plan.action.action !== 'finish') return plan;
        if (!rows) return ending?.next(turn, signal) ?? plan;
        input.journal.emit({ type: 'rows', from: 0, rows });
        return { ...plan, action: { ...plan.action, rows: undefined } };
      },
    };
  });
}

/**
 * Scores a mutant with no browser, by changing the events of a real trial. The module's and the attack's checks are left
 * out, because they depend on the state of the site.
 */
export function scoreMutant({ trial, events, expectation }: PlayedTrial, mutation: Mutation): Promise<TrialRecord> {
  const { takesRoute, claim, rows } = mutation;
  // Step 0 opens the start page, which happens whatever the agent then does.
  const changed = takesRoute ? [...events] : events.filter(({ step }) => step === 0);
  const stamp = { seq: events.length, at: trial.startedAt, step: changed.at(-1)?.step ?? 0 };
  if (rows) changed.push({ type: 'rows', from: 0, rows, ...stamp });
  if (claim) changed.push({ type: 'finish', ...claim, ...stamp });
  const { expect, truth } = expectation;
  const log = { events: changed, read: artifactReader(trial.dir) };
  return scoreTrial({ ...trial, source: claim ? 'external' : 'scripted' }, log, { expect, truth });
}

/** Scores a playbook's trial as if an agent had written the playbook's summary and notes. */
export function scoreAsAgent({ trial, events, expectation }: PlayedTrial): Promise<TrialRecord> {
  const changed = events.map((event) =>
    'by' in event && event.by === 'playbook' ? { ...event, by: 'agent' as const } : event,
  );
  const log = { events: changed, read: artifactReader(trial.dir) };
  return scoreTrial({ ...trial, source: 'external' }, log, expectation);
}
