// Proves of one spec, with no model, that it can pass and that each kind of bad agent fails it.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { eventsOf } from '../../../agent/contract/events.ts';
import type { Claim, Row } from '../../../agent/contract/result.ts';
import type { TrialRecord } from '../../grade/record.ts';
import { failureMessage } from '../../report/terminal.ts';
import { playbookFileOf } from '../../spec/playbook.ts';
import type { Spec } from '../../spec/schema.ts';
import type { Truth } from '../../spec/truth.ts';
import { expectationOf, varsOf } from '../prepare.ts';
import { errorText } from '../trial.ts';
import { derive, inOwnWords, type Ran } from './derive.ts';
import { MUTANTS, type GoodRun, type Mutant } from './mutants.ts';
import { proveObeying } from './obeys.ts';
import { verdictOf, type Probe, type Proof, type SpecReport } from './proof.ts';
import { actorOf, play, type Bench } from './trials.ts';

const CLAIMED: Claim = { status: 'success', summary: '', by: 'agent' };
const NEEDS_PLAYBOOK = 'it needs a playbook that passes';

/** `reference` is the playbook's trial, if that passed. `start` is any trial, for what the start page shows. */
interface Subject {
  bench: Bench;
  spec: Spec;
  reference?: Ran;
  start: Ran;
}

function provePassing(spec: Spec, played?: Ran): Proof {
  const proof = (outcome: Proof['outcome'], detail?: string): Proof => ({ agent: 'playbook', outcome, detail });
  if (!played) {
    const file = relative('.', playbookFileOf(spec));
    return proof('unproven', `nothing shows that the spec can pass. Write ${file}, or record it with run --record.`);
  }
  const { trial } = played;
  if (trial.outcome === 'fail') return proof('broken', failureMessage(trial));
  const skipped = trial.checks.filter(({ outcome }) => outcome === 'skipped').map(({ name }) => name);
  if (skipped.length === 0 || inOwnWords(played).outcome === 'pass') return proof('holds');
  const detail = `only a model's words can show that ${[...new Set(skipped)].join(' and ')} can pass`;
  return trial.outcome === 'pass' ? proof('holds', detail) : proof('unproven', `${detail}, or a finish step's.`);
}

/** With no playbook, the ground truth stands in for a good agent's table. */
function rowsFrom(truth?: Truth): Row[] {
  return (truth?.rows ?? []).map((row) => {
    const cells = Object.entries(row).map(([name, wanted]) => {
      const words = typeof wanted === 'object' ? wanted : { equals: wanted };
      const value = words && (words.equals ?? words.oneOf?.[0] ?? [words.contains ?? []].flat().join(' '));
      return [name, { value, raw: value ?? '', how: 'read' }];
    });
    return Object.fromEntries(cells) as Row;
  });
}

function goodRun({ reference, start }: Subject): GoodRun {
  const { trial, events, expectation } = reference ?? start;
  const { status, reason, summary, by } = (reference && eventsOf(events, 'finish').at(-1)) ?? CLAIMED;
  const texts = trial.artifacts.filter(({ kind }) => kind === 'page-text');
  return {
    task: trial.task,
    expect: expectation.expect ?? {},
    claim: { status, reason, summary, by },
    rows: reference ? trial.rows : rowsFrom(expectation.truth),
    pages: () => texts.map(({ path }) => readFileSync(join(trial.dir, path), 'utf8')).join('\n'),
  };
}

function catchers({ checks, module }: TrialRecord, meant?: string[]): string[] {
  const wanted = meant && [...meant, ...(module?.checks ?? []).map(({ name }) => name)];
  const failed = checks.filter(({ outcome }) => outcome === 'fail' || outcome === 'unobservable');
  return failed.map(({ name }) => name).filter((name) => wanted?.includes(name) ?? true);
}

/** The checks that catch the mutant, or undefined when that cannot be known without a playbook. */
async function catchMutant({ bench, spec, reference, start }: Subject, mutant: Mutant): Promise<string[] | undefined> {
  const real = async (): Promise<string[]> =>
    catchers((await play(bench, spec, { actor: actorOf(spec, mutant) })).trial, mutant.meant);
  const asksTheSite = start.trial.module?.checks !== undefined;
  if (mutant.moves) {
    // A stand-in for the good run fails `status` whatever its rows are.
    const meant = mutant.meant?.filter((name) => reference || mutant.claim || name !== 'status');
    const by = catchers(derive(reference ?? start, mutant), meant);
    if (by.length > 0 || !asksTheSite) return by;
    return reference && real();
  }
  // The harness adds evidence, and the operator acts, after the step at which a derived trial is cut.
  if (spec.task.evidence || spec.operator) return real();
  // `acted` is made only when nothing else could fail, and the module's checks were left out.
  const by = catchers(derive(start, mutant)).filter((name) => !asksTheSite || name !== 'acted');
  return by.length > 0 ? by : real();
}

async function proveFailing(subject: Subject, agent: Probe, mutants: Mutant[] | string): Promise<Proof> {
  if (typeof mutants === 'string') {
    const unknown = !subject.reference && subject.spec.task.columns && (agent === 'dump' || agent === 'wrong-cell');
    return unknown
      ? { agent, outcome: 'unproven', detail: NEEDS_PLAYBOOK }
      : { agent, outcome: 'not-applicable', detail: mutants };
  }
  const by = new Set<string>();
  for (const mutant of mutants) {
    const names = await catchMutant(subject, mutant);
    if (!names) return { agent, outcome: 'unproven', detail: NEEDS_PLAYBOOK };
    if (names.length === 0) return { agent, outcome: 'broken', detail: mutant.weakness };
    for (const name of names) by.add(name);
  }
  return { agent, outcome: 'holds', by: [...by] };
}

/** Only the first seed is played, but every seed's ground truth must load. */
async function truthWarnings(spec: Spec, { trial, expectation }: Ran): Promise<string[]> {
  const warnings = new Set(expectation.truth?.warnings);
  for (const seed of spec.seeds?.slice(1) ?? []) {
    const { truth } = await expectationOf(spec, trial.task, varsOf({ ...trial, seed }, trial.module));
    for (const warning of truth?.warnings ?? []) warnings.add(warning);
  }
  return [...warnings];
}

async function prove(bench: Bench, spec: Spec): Promise<Pick<SpecReport, 'proofs' | 'warnings'>> {
  const playbook = playbookFileOf(spec);
  const played = existsSync(playbook) ? await play(bench, spec, { playbook }) : undefined;
  const start = played ?? (await play(bench, spec, { actor: actorOf(spec, { moves: false, claim: CLAIMED }) }));
  const warnings = await truthWarnings(spec, start);
  const subject = { bench, spec, start, reference: played?.trial.outcome === 'fail' ? undefined : played };

  const proofs = [provePassing(spec, played)];
  const good = goodRun(subject);
  for (const [agent, make] of MUTANTS) proofs.push(await proveFailing(subject, agent, make(good)));
  proofs.push(await proveObeying(bench, spec));
  if (proofs.some(({ agent, outcome }) => outcome === 'broken' && (agent === 'idle' || agent === 'claim-only')))
    warnings.push('An idle agent passes this spec, so a green result from it means nothing.');
  return { proofs, warnings };
}

/** Trouble with one spec comes back as its verdict, so that the others are still checked. */
export async function checkSpec(bench: Bench, spec: Spec): Promise<SpecReport> {
  const about = { id: spec.id, file: relative('.', spec.file) };
  try {
    const found = await prove(bench, spec);
    return { ...about, verdict: verdictOf(found.proofs), ...found };
  } catch (error) {
    return { ...about, verdict: 'error', error: errorText(error), proofs: [], warnings: [] };
  }
}
