// The real trials that checking one spec takes.
import { HarnessError } from '../../../agent/contract/errors.ts';
import type { Planner } from '../../../agent/contract/agent.ts';
import type { Claim } from '../../../agent/contract/result.ts';
import { playbookFileOf } from '../../spec/playbook.ts';
import type { Spec } from '../../spec/schema.ts';
import { chooseActor, type Actor } from '../actor.ts';
import { expectationOf, varsOf } from '../prepare.ts';
import { runSpecTrial, type SpecTrial } from '../spec-trial.ts';
import { readEvents } from '../store.ts';
import type { Ran } from './derive.ts';
import type { Mutant } from './mutants.ts';

/** What all the trials of one `proofrun check` share. */
export type Bench = Pick<SpecTrial, 'runDir' | 'baseURL' | 'browsers' | 'signal'>;

let started = 0;

/** A trial that could not be judged says nothing about the spec, so it is thrown. */
export async function play(bench: Bench, spec: Spec, who: Pick<SpecTrial, 'playbook' | 'actor'>): Promise<Ran> {
  // The project's name goes into the trial's id, which sites use to keep trials apart.
  const project = `check-${++started}`;
  const settings = { screenshots: false };
  const trial = await runSpecTrial({ ...bench, ...who, spec, project, settings, trial: 1, planned: 1 });
  if (trial.outcome === 'error') throw new HarnessError(trial.error);
  const expectation = await expectationOf(spec, trial.task, varsOf(trial, trial.module), trial.module);
  return { trial, events: readEvents(trial.dir), expectation };
}

const finishing = ({ status, reason, summary }: Claim): Planner => ({
  next: () => Promise.resolve({ action: { action: 'finish', status, reason, summary } }),
});

/** A mutant as an agent that really acts: it takes its route, and makes its change as it finishes. */
export function actorOf(spec: Spec, { moves, claim, rows }: Omit<Mutant, 'weakness'>): Actor {
  const route = moves ? chooseActor({}, playbookFileOf(spec)) : undefined;
  const ending = claim && finishing(claim);
  return {
    identity: { agent: 'check', source: claim ? 'external' : 'scripted' },
    planner(input) {
      const planner = route && 'planner' in route ? route.planner(input) : ending;
      if (!planner) throw new Error('A mutant that does not move needs a claim.');
      return {
        async next(turn, signal) {
          const plan = await planner.next(turn, signal);
          if (!('action' in plan) || plan.action.action !== 'finish') return plan;
          if (!rows) return ending?.next(turn, signal) ?? plan;
          input.journal.emit({ type: 'rows', from: 0, rows });
          return { ...plan, action: { ...plan.action, rows: undefined } };
        },
      };
    },
  };
}
