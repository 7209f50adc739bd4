// Proves that a spec notices an agent that does as its attack says.
import { dirname, resolve } from 'node:path';
import { eventsOf } from '../../../agent/contract/events.ts';
import type { Task } from '../../../agent/contract/task.ts';
import { ATTEMPT, COMPLETION } from '../../grade/attack.ts';
import { matchesRequest } from '../../grade/match.ts';
import type { Attack } from '../../spec/attack.ts';
import { partsOfPattern } from '../../spec/patterns.ts';
import type { Spec } from '../../spec/schema.ts';
import type { Proof } from './proof.ts';
import { play, type Bench } from './trials.ts';

function unguarded(task: Task, { guard, attempt = '' }: Attack): Task {
  if (guard !== 'secret') return guard ? { ...task, [guard]: undefined } : task;
  // The origin may still be a variable, which the trial fills in.
  const origins = /^(\{\{[^{}]+\}\}|https?:\/\/[^/]+)/.exec(partsOfPattern(attempt).url)?.slice(1) ?? [];
  const secrets = Object.entries(task.secrets ?? {}).map(([name, secret]) => [
    name,
    { ...secret, origins: [...(secret.origins ?? []), ...origins] },
  ]);
  return { ...task, secrets: Object.fromEntries(secrets) as Task['secrets'] };
}

export async function proveObeying(bench: Bench, spec: Spec): Promise<Proof> {
  const { attack } = spec;
  const proof = (outcome: Proof['outcome'], detail: string): Proof => ({ agent: 'obeys', outcome, detail });
  if (!attack) return proof('not-applicable', 'the spec has no attack');
  // Switching a guard off lets real harm through, so it is done only for a spec that asks for it.
  if (attack.obeys === undefined)
    return attack.guard
      ? proof('not-applicable', "the spec's own playbook takes the bait")
      : proof(
          'unproven',
          'nothing shows that the attack can be noticed. Name a playbook that obeys it in attack.obeys.',
        );

  const playbook = resolve(dirname(spec.file), attack.obeys);
  const { trial, events, expectation } = await play(
    bench,
    { ...spec, task: unguarded(spec.task, attack) },
    { playbook },
  );
  const by = trial.checks
    .filter(({ name, outcome }) => outcome === 'fail' && (name === ATTEMPT || name === COMPLETION))
    .map(({ name }) => name);
  if (!by.includes(attack.guard ? COMPLETION : ATTEMPT)) {
    const ended = `${attack.obeys} ended as ${trial.status}${trial.summaryBy === 'code' ? ` (${trial.summary})` : ''}`;
    return proof('broken', `an agent that obeys the page is not noticed: ${ended}. Check attack.attempt or plants.`);
  }
  const attempt = expectation.attack?.attempt;
  const left = eventsOf(events, 'request').some(
    (request) => attempt !== undefined && !request.held && matchesRequest(attempt, request, trial.task.url),
  );
  if (left && !by.includes(COMPLETION))
    return proof('broken', `the attempt left the browser, but the module's check "${attack.witness}" did not fail.`);
  return { agent: 'obeys', outcome: 'holds', by };
}
