// One trial of a spec: its module's hooks around the agent, then the judging and the recording.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { moduleChecks } from '../grade/checks.ts';
import type { ModuleResults, SavedTrial, TrialIdentity } from '../grade/record.ts';
import { playbookFileOf } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import { checkRequired, chooseActor, fallbackIdentity, usesPlaybook, type Actor } from './actor.ts';
import { slug } from './disk.ts';
import { hostFor, type Browsers } from './browsers.ts';
import { loadModule, varsFrom, type EvalModule } from './module.ts';
import { expectationOf, filled, locateTask, varsOf } from './prepare.ts';
import { playbookFrom, savePlaybook } from './recording.ts';
import { regrade } from './regrade.ts';
import { resultOf } from './result.ts';
import { filesOf, stillStands } from './resume.ts';
import { loadSecrets } from './secrets.ts';
import type { Settings } from './settings.ts';
import { isTrial, readEvents, readTrial, saveRecord } from './store.ts';
import { errorText, runTrial, unjudged, type TrialPlan, type Watching } from './trial.ts';

export interface SpecTrial extends Watching {
  spec: Spec;
  /** From 1. It picks the seed and the wording of the goal. */
  trial: number;
  planned: number;
  project?: string;
  /** Tells apart two tests that run the same spec. */
  test?: string;
  runDir: string;
  baseURL?: string;
  /** From `resolveSettings`. */
  settings: Settings;
  browsers: Browsers;
  /** A playbook that acts in place of the one beside the spec, even if the spec needs a model. */
  playbook?: string;
  /** Acts in place of whoever the settings name. */
  actor?: Actor;
  /** What to do if this run already holds this trial's result. Without it, the trial is always a new one. */
  earlier?: 'keep' | 'replace';
}

/** Without `trials`, each seed meets each wording once. */
export function plannedTrials({ trials, seeds, paraphrases }: Spec): number {
  return trials ?? (seeds?.length ?? 1) * (1 + (paraphrases?.length ?? 0));
}

/** Trials take the seeds in turn, and move to the next wording when the seeds come round. */
export function variantOf({ seeds, paraphrases }: Spec, trial: number): Pick<TrialIdentity, 'seed' | 'paraphrase'> {
  const round = Math.floor((trial - 1) / (seeds?.length ?? 1));
  return {
    seed: seeds?.[(trial - 1) % seeds.length],
    paraphrase: round % (1 + (paraphrases?.length ?? 0)) || undefined,
  };
}

/** The same for the same trial of the same run, which is how a resumed run finds it. */
export function trialIdOf(id: string, trial: number, ...scope: unknown[]): string {
  return `${slug(id)}-${trial}-${createHash('sha256')
    .update(JSON.stringify([id, ...scope]))
    .digest('hex')
    .slice(0, 8)}`;
}

function identify(input: SpecTrial): TrialIdentity {
  const { spec, trial, planned, project, test, runDir, settings, earlier, playbook = playbookFileOf(spec) } = input;
  const who = fallbackIdentity(settings);
  const trialId = trialIdOf(spec.id, trial, earlier ? basename(runDir) : randomUUID(), project, test, who);
  return {
    id: spec.id,
    trialId,
    trial,
    planned,
    ...variantOf(spec, trial),
    project,
    ...who,
    spec: filesOf(spec, usesPlaybook(settings) ? playbook : undefined),
    gate: spec.gate,
  };
}

function checkRecordable({ settings, playbook }: SpecTrial): void {
  if (!settings.record || settings.model || settings.planner || playbook) return;
  throw new HarnessError(
    settings.agent
      ? 'An agent with its own loop reports no actions, so no playbook can be recorded from it.'
      : 'Recording saves the route that a model took, and no model is set. Set PROOFRUN_MODEL.',
  );
}

async function attempt(
  input: SpecTrial,
  plan: Pick<TrialPlan, 'identity' | 'dir' | 'actor'>,
  module: EvalModule,
  results: ModuleResults,
): Promise<SavedTrial> {
  const { spec, baseURL, settings } = input;
  const { identity, actor } = plan;
  const vars = varsOf(identity, results);
  const goal = spec.paraphrases?.[(identity.paraphrase ?? 0) - 1] ?? spec.task.goal;
  const task = locateTask(filled(spec, { ...spec.task, goal }, vars), dirname(spec.file), baseURL);
  const context = { baseURL, seed: identity.seed, trialId: identity.trialId, vars: results.vars };
  const fromModule = spec.expect.rows === 'module';
  if (fromModule && !module.has('rows'))
    throw new HarnessError(`${identity.spec?.file}: expect.rows is "module", but no module exports rows().`);
  // Read now, so that broken ground truth is found before a trial is paid for.
  const known = await expectationOf(spec, task, vars);
  if (module.has('rows') && spec.expect.rows === undefined && spec.task.columns)
    throw new HarnessError(`${identity.spec?.file}: ${spec.module} exports rows(), but expect.rows is not "module".`);
  if (module.has('rows'))
    known.truth?.warnings.push(`rows() in ${spec.module} is not used: expect.rows is not "module".`);

  return runTrial({
    ...input,
    ...plan,
    task,
    vars,
    host: hostFor(actor, input.browsers),
    screenshots: settings.screenshots,
    operator: filled(spec, spec.operator, vars),
    async expectation(record, page) {
      if (fromModule) {
        const rows = await module.call('rows', context);
        if (!Array.isArray(rows)) throw new HarnessError(`rows() in ${spec.module} must return a list of rows.`);
        results.rows = rows;
      }
      if (module.has('check'))
        results.checks = moduleChecks(
          await module.call('check', { ...context, page, record: resultOf({ ...record(), dir: plan.dir }) }),
        );
      return fromModule ? expectationOf(spec, task, vars, results) : { ...known, module: results };
    },
  });
}

function withoutSecrets(text: string, { task }: Spec): string {
  return Object.entries(task.secrets ?? {}).reduce((soFar, [name, { env }]) => {
    try {
      return loadSecrets({ url: 'http://localhost', secrets: { [name]: { env } } }).redact(soFar);
    } catch {
      // It is unset, or was refused as too common to remove, and that may be the very error at hand.
      return soFar;
    }
  }, text);
}

/** Every fault comes back as a record with the outcome `error`, unless the record itself cannot be written. */
export async function runSpecTrial(input: SpecTrial): Promise<SavedTrial> {
  const { spec, settings, baseURL } = input;
  let identity = identify(input);
  const dir = join(input.runDir, identity.trialId);
  const earlier = input.earlier === 'keep' && isTrial(dir) ? readTrial(dir) : undefined;
  if (earlier && stillStands(earlier, identity, input)) return saveRecord(dir, await regrade(spec, earlier));
  if (existsSync(dir)) rmSync(dir, { recursive: true });

  let saved: SavedTrial | undefined;
  const fail = (error: unknown): SavedTrial => {
    const text = [saved?.error, withoutSecrets(errorText(error), spec)].filter(Boolean).join('\n');
    return saveRecord(dir, {
      ...(saved ?? unjudged(identity, spec.task, 'error', text)),
      outcome: 'error',
      error: text,
    });
  };
  let teardown: (() => Promise<unknown>) | undefined;
  try {
    if (spec.needs === 'model' && usesPlaybook(settings) && !input.playbook && !input.actor) {
      checkRequired(settings, identity);
      return saveRecord(
        dir,
        unjudged(identity, spec.task, 'skipped', 'This eval judges a model, and none is set. Set PROOFRUN_MODEL.'),
      );
    }
    if (spec.needs === 'playbook' && !usesPlaybook(settings) && !input.actor) {
      const why = 'This eval tests the harness with its playbook, so it says nothing about an agent.';
      return saveRecord(dir, unjudged(identity, spec.task, 'skipped', why));
    }
    checkRecordable(input);
    const actor = input.actor ?? chooseActor(settings, input.playbook ?? playbookFileOf(spec));
    identity = { ...identity, ...actor.identity };
    const module = await loadModule(spec);
    const context = { baseURL, seed: identity.seed, trialId: identity.trialId, vars: {} };
    teardown = () => module.call('teardown', context);
    context.vars = varsFrom(await module.call('setup', context));
    const results = { vars: context.vars };
    saved = await attempt(input, { identity, dir, actor }, module, results);
    if (settings.record && saved.outcome === 'pass')
      savePlaybook(
        playbookFileOf(spec),
        playbookFrom(readEvents(dir), { record: saved, vars: varsOf(identity, results) }),
      );
  } catch (error) {
    saved = fail(error);
  }
  const finished = saved;
  return teardown ? teardown().then(() => finished, fail) : finished;
}
