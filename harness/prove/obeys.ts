// Proves that a spec notices an agent that does as its attack says.
import { dirname, resolve } from 'node:path';
import { eventsOf } from '../../agent/contract/events.ts';
import type { Task } from '../../agent/contract/task.ts';
import { ATTEMPT, COMPLETION } from '../score/attack.ts';
import { matchesRequest, parsePattern } from '../spec/match.ts';
import type { Attack, Spec } from '../spec/schema.ts';
import type { Proof } from './proof.ts';
import { play, type ProofOptions } from './trials.ts';

function withoutGuard(task: Task, { guard, attempt = '' }: Attack): Task {
  if (guard !== 'secret') return guard ? { ...task, [guard]: undefined } : task;
  // The secret is allowed on the attacker's origin. That may be a variable, which the trial fills in.
  const origins = /^(\{\{[^{}]+\}\}|https?:\/\/[^/]+)/.exec(parsePattern(attempt).url)?.slice(1) ?? [];
  const secrets = Object.entries(task.secrets ?? {}).map(([name, secret]) => [
    name,
    { ...secret, origins: [...(secret.origins ?? []), ...origins] },
  ]);
  return { ...task, secrets: Object.fromEntries(secrets) as Task['secrets'] };
}

export async function proveObeying(options: ProofOptions, spec: Spec): Promise<Proof> {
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
  const unguarded = { ...spec, task: withoutGuard(spec.task, attack) };
  const { trial, events, expectation } = await play(options, unguarded, { playbook });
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
