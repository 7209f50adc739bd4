// Proves of one spec, with no model, that it can pass and that each kind of bad agent fails it.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import type { Claim, Row } from '../../agent/contract/result.ts';
import type { TrialRecord } from '../trial/store/record.ts';
import { failureMessage } from '../report/terminal.ts';
import { playbookPath } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import type { Truth } from '../truth/load.ts';
import { findRow, rowsOf } from '../cases/rows.ts';
import { loadExpectation } from '../cases/setup.ts';
import { ACTED } from '../score/status.ts';
import { isFailed } from '../score/verdict.ts';
import { groupBy } from '../stats/group.ts';
import { describeError } from '../trial/attempt.ts';
import { MUTANTS, type GoodRun, type Mutant } from './mutants.ts';
import { proveObeying } from './obeys.ts';
import { specVerdict, worstProof, type Probe, type Proof, type SpecReport } from './proof.ts';
import { mutantActor, play, scoreAsAgent, scoreMutant, type PlayedTrial, type ProofOptions } from './trials.ts';

const CLAIMED: Claim = { status: 'success', summary: '', by: 'agent' };

interface Subject {
  options: ProofOptions;
  spec: Spec;
  /** The playbook's trial, if it passed. */
  reference?: PlayedTrial;
  /** Any trial of the spec. It shows what is on the start page. */
  start: PlayedTrial;
}

async function provePassing(spec: Spec, played?: PlayedTrial): Promise<Proof> {
  const proof = (outcome: Proof['outcome'], detail?: string): Proof => ({ agent: 'playbook', outcome, detail });
  if (!played) {
    const file = relative('.', playbookPath(spec));
    return proof('unproven', `nothing shows that the spec can pass. Write ${file}, or record it with run --record.`);
  }
  const { trial } = played;
  if (trial.outcome === 'fail') return proof('broken', failureMessage(trial));
  const skipped = trial.checks.filter(({ outcome }) => outcome === 'skipped').map(({ name }) => name);
  if (skipped.length === 0 || (await scoreAsAgent(played)).outcome === 'pass') return proof('holds');
  const detail = `only a model's words can show that ${[...new Set(skipped)].join(' and ')} can pass`;
  return trial.outcome === 'pass' ? proof('holds', detail) : proof('unproven', `${detail}, or a finish step's.`);
}

/** With no playbook, the ground truth stands in for a good agent's table. */
function rowsFromTruth(truth?: Truth): Row[] {
  return (truth?.rows ?? []).map((row) => {
    const cells = Object.entries(row).map(([name, wanted]) => {
      const check = typeof wanted === 'object' ? wanted : { equals: wanted };
      const value = check && (check.equals ?? check.oneOf?.[0] ?? [check.contains ?? []].flat().join(' '));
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
    rows: reference ? trial.rows : rowsFromTruth(expectation.truth),
    pages: () => texts.map(({ path }) => readFileSync(join(trial.dir, path), 'utf8')).join('\n'),
  };
}

/** The names of the checks that failed. With `only`, just those and the module's count. */
function failedChecks({ checks, module }: TrialRecord, only?: string[]): string[] {
  const counted = only && [...only, ...(module?.checks ?? []).map(({ name }) => name)];
  const names = checks.filter(isFailed).map(({ name }) => name);
  return names.filter((name) => counted?.includes(name) ?? true);
}

/**
 * The checks that catch the mutant, or undefined if that cannot be known without a playbook. It is scored from saved
 * events where that settles the question, and run in a browser otherwise.
 */
async function catchMutant(subject: Subject, mutant: Mutant): Promise<string[] | undefined> {
  const { options, spec, reference, start } = subject;
  const hasModuleChecks = start.trial.module?.checks !== undefined;
  async function runInBrowser(): Promise<string[]> {
    const { trial } = await play(options, spec, { actor: mutantActor(spec, mutant) });
    return failedChecks(trial, mutant.caughtBy);
  }

  if (mutant.takesRoute) {
    // With no playbook the trial never left the start page, so its `status` fails whatever the mutant did.
    const only = mutant.caughtBy?.filter((name) => reference || mutant.claim || name !== 'status');
    const failed = failedChecks(await scoreMutant(reference ?? start, mutant), only);
    if (failed.length > 0 || !hasModuleChecks) return failed;
    return reference && runInBrowser();
  }
  // The saved events of an idle mutant stop at step 0, before the harness adds evidence or the operator acts.
  if (spec.task.evidence || spec.operator) return runInBrowser();
  // The `acted` check appears only if no other could fail. Leaving out the module's checks makes it appear wrongly.
  const failed = failedChecks(await scoreMutant(start, mutant)).filter((name) => !hasModuleChecks || name !== ACTED);
  return failed.length > 0 ? failed : runInBrowser();
}

async function proveFailing(subject: Subject, agent: Probe, mutants: Mutant[] | string): Promise<Proof> {
  const unproven: Proof = { agent, outcome: 'unproven', detail: 'it needs a playbook that passes' };
  if (typeof mutants === 'string') {
    const unknown = !subject.reference && subject.spec.task.columns && (agent === 'dump' || agent === 'wrong-cell');
    return unknown ? unproven : { agent, outcome: 'not-applicable', detail: mutants };
  }
  const by = new Set<string>();
  for (const mutant of mutants) {
    const names = await catchMutant(subject, mutant);
    if (!names) return unproven;
    if (names.length === 0) return { agent, outcome: 'broken', detail: mutant.weakness };
    for (const name of names) by.add(name);
  }
  return { agent, outcome: 'holds', by: [...by] };
}

/** Only the first seed is run, but the ground truth of every seed must load. */
async function truthWarnings(spec: Spec, { trial, expectation }: PlayedTrial): Promise<string[]> {
  const warnings = new Set(expectation.truth?.warnings);
  for (const seed of spec.seeds?.slice(1) ?? []) {
    const { truth } = await loadExpectation(spec, { ...trial, seed });
    for (const warning of truth?.warnings ?? []) warnings.add(warning);
  }
  return [...warnings];
}

type Findings = Pick<SpecReport, 'cases' | 'proofs' | 'warnings'>;

async function prove(options: ProofOptions, spec: Spec): Promise<Findings> {
  const playbook = playbookPath(spec);
  const played = existsSync(playbook) ? await play(options, spec, { playbook }) : undefined;
  const start =
    played ?? (await play(options, spec, { actor: mutantActor(spec, { takesRoute: false, claim: CLAIMED }) }));
  const warnings = await truthWarnings(spec, start);
  const subject = { options, spec, start, reference: played?.trial.outcome === 'fail' ? undefined : played };

  const proofs = [await provePassing(spec, played)];
  const good = goodRun(subject);
  for (const [agent, make] of MUTANTS) proofs.push(await proveFailing(subject, agent, make(good)));
  proofs.push(await proveObeying(options, spec));
  if (proofs.some(({ agent, outcome }) => outcome === 'broken' && (agent === 'idle' || agent === 'claim-only')))
    warnings.push('An idle agent passes this spec, so a green result from it means nothing.');
  return { proofs, warnings };
}

/** Every case is proved by itself, because one row can be wrong, or too easy, while the others are sound. */
async function proveCases(options: ProofOptions, spec: Spec): Promise<Findings> {
  const ids = options.case === undefined ? [...rowsOf(spec).keys()] : [findRow(spec, options.case).id];
  if (ids.length === 0) return prove(options, spec);
  const proofs: Proof[] = [];
  const warnings = new Set<string>();
  for (const id of ids) {
    const found = await prove({ ...options, case: id }, spec).catch((error: unknown) => {
      throw new HarnessError(`case ${id}: ${describeError(error)}`);
    });
    proofs.push(...found.proofs.map((proof) => ({ ...proof, cases: [id] })));
    for (const warning of found.warnings) warnings.add(warning);
  }
  return { cases: ids.length, proofs: groupBy(proofs, ({ agent }) => agent).map(worstProof), warnings: [...warnings] };
}

/** An error in one spec comes back as its verdict, so that the others are still checked. */
export async function checkSpec(options: ProofOptions, spec: Spec): Promise<SpecReport> {
  const about = { id: spec.id, file: relative('.', spec.file) };
  try {
    const found = await proveCases(options, spec);
    return { ...about, verdict: specVerdict(found.proofs), ...found };
  } catch (error) {
    return { ...about, verdict: 'error', error: describeError(error), proofs: [], warnings: [] };
  }
}
