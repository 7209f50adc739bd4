// `runTrial`, which every host calls: one trial of one case, from its set-up to its saved record.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Task } from '../../agent/contract/task.ts';
import type { Actor } from '../actors/actor.ts';
import { actorIdentity, checkRequiredSource, chooseActor, usesPlaybook } from '../actors/choose.ts';
import type { Settings } from '../actors/settings.ts';
import type { Case } from '../cases/case.ts';
import { CaseSetup, trialVariables } from '../cases/setup.ts';
import { playbookFrom, savePlaybook } from '../playbooks/recording.ts';
import { variablesIn } from '../spec/fill.ts';
import { BASELINE, nameOf } from '../spec/conditions.ts';
import { playbookPath } from '../spec/playbook.ts';
import { browserSourceFor, type Browsers } from '../stage/process/browsers.ts';
import { loadSecrets } from '../stage/secrets.ts';
import type { BrowserSource } from '../stage/stage.ts';
import { Attempt, describeError, type Supervision } from './attempt.ts';
import { canKeep, keptResult, specFiles } from './resume.ts';
import { unscoredRecord } from './store/summarise-events.ts';
import { slug } from './store/disk.ts';
import type { SavedTrial, TrialIdentity } from './store/record.ts';
import { findTrial, readEvents, saveRecord, UNFINISHED } from './store/trial-files.ts';

export interface TrialOptions extends Supervision {
  runDir: string;
  /** From `resolveSettings`. */
  settings: Settings;
  browsers: Browsers;
  baseURL?: string;
  /** This trial's number among the eval's `planned` trials. The default is 1 of 1. */
  trial?: number;
  planned?: number;
  project?: string;
  /** Tells apart two tests that run the same spec. */
  test?: string;
  /** Acts in place of the playbook beside the spec, even if the spec needs a model. */
  playbook?: string;
  /** Acts in place of whoever the settings name. */
  actor?: Actor;
  /** A test's own page, to act on in place of a new context. */
  page?: Extract<BrowserSource, { kind: 'page' }>;
  /** Start on the page as it is, without opening `task.url`. */
  stay?: boolean;
  /** Skips the trial for this reason, unless the run already holds a result that can be kept. */
  skip?: string;
  /** What to do if the run already holds a result for this trial. Without it, the trial gets a new folder. */
  earlier?: 'keep' | 'replace';
}

export function trialIdOf(
  evalId: string,
  { trial = 1, project, test, runDir, settings, earlier }: TrialOptions,
): string {
  // A resumed run finds its trials by this id, so what goes into it is part of the saved format.
  const scope = [evalId, earlier ? basename(runDir) : randomUUID(), project, test, actorIdentity(settings)];
  const hash = createHash('sha256').update(JSON.stringify(scope)).digest('hex').slice(0, 8);
  return `${slug(evalId)}-${trial}-${hash}`;
}

function identify(testCase: Case, options: TrialOptions, playbook?: string): TrialIdentity {
  const { evalId, spec, seed, paraphrase, draft, under } = testCase;
  const { trial = 1, planned = 1, project, settings } = options;
  return {
    id: evalId,
    trialId: trialIdOf(evalId, options),
    trial,
    planned,
    case: testCase.id,
    vars: testCase.vars,
    tags: spec?.tags,
    condition: spec && (under ? nameOf(under.condition) : BASELINE),
    conditionSeed: under?.seed,
    seed,
    paraphrase,
    project,
    ...actorIdentity(settings),
    spec: spec && specFiles(spec, usesPlaybook(settings) ? playbook : undefined),
    gate: spec?.gate,
    drafted: draft && true,
  };
}

/** Why the spec's `needs` rules out this trial, if it does. */
function reasonToSkip({ spec }: Case, { settings, playbook, actor }: TrialOptions): string | undefined {
  if (actor) return undefined;
  if (spec?.needs === 'playbook' && !usesPlaybook(settings))
    return 'This eval tests the harness with its playbook, so it says nothing about an agent.';
  if (spec?.needs !== 'model' || !usesPlaybook(settings) || playbook) return undefined;
  checkRequiredSource(settings);
  return 'This eval judges a model, and none is set. Set PROOFRUN_MODEL.';
}

function checkRecordable({ settings, playbook }: TrialOptions): void {
  if (!settings.record || settings.model || settings.planner || playbook) return;
  throw new HarnessError(
    settings.agent
      ? 'An agent with its own loop reports no actions, so no playbook can be recorded from it.'
      : 'Recording saves the route that a model took, and no model is set. Set PROOFRUN_MODEL.',
  );
}

/** Saves the route of a trial that passed as a playbook. `template` is the task before its variables were filled in. */
export function recordPlaybook(trial: SavedTrial, file: string, template?: Task): void {
  if (trial.outcome !== 'pass') return;
  // The agent never saw the row's other values. They may be the answer, which a playbook must not hold.
  const told = variablesIn(template);
  const vars = Object.fromEntries(Object.entries(trial.vars ?? {}).filter(([name]) => told.includes(name)));
  savePlaybook(file, playbookFrom(readEvents(trial.dir), { record: trial, vars: trialVariables({ ...trial, vars }) }));
}

/** Loads each secret by itself, because the error being reported may be that another one cannot be loaded. */
function redactLoadableSecrets(text: string, task: Task): string {
  let redacted = text;
  for (const [name, { env }] of Object.entries(task.secrets ?? {})) {
    try {
      redacted = loadSecrets({ url: 'http://localhost', secrets: { [name]: { env } } }).redact(redacted);
    } catch {
      // This secret is unset, or too common to remove from a text.
    }
  }
  return redacted;
}

/** A fault comes back as a record with the outcome `error`. It throws only if the record cannot be written. */
export async function runTrial(testCase: Case, options: TrialOptions): Promise<SavedTrial> {
  const { spec, task } = testCase;
  const { settings, baseURL } = options;
  const playbook = options.playbook ?? (spec && playbookPath(spec));
  let identity = identify(testCase, options, playbook);
  const dir = join(options.runDir, identity.trialId);

  const earlier = options.earlier === 'keep' ? findTrial(dir) : undefined;
  if (spec && earlier && canKeep(earlier, identity, { spec, settings, baseURL })) {
    const kept = await keptResult(spec, earlier, settings.judge);
    if (kept) return saveRecord(dir, kept);
  }
  if (existsSync(dir)) rmSync(dir, { recursive: true });

  const setup = new CaseSetup(testCase, identity.trialId, baseURL);
  let saved: SavedTrial | undefined;
  function saveError(error: unknown): SavedTrial {
    const text = [saved?.error, redactLoadableSecrets(describeError(error), task)].filter(Boolean).join('\n');
    const record = saved ?? unscoredRecord(identity, task, 'error', text);
    return saveRecord(dir, { ...record, outcome: 'error', error: text });
  }

  try {
    const skip = options.skip ?? reasonToSkip(testCase, options);
    if (skip) return saveRecord(dir, unscoredRecord(identity, task, 'skipped', skip));
    if (spec) checkRecordable(options);
    const actor = options.actor ?? chooseActor(settings, playbook);
    identity = { ...identity, ...actor.identity };
    const ready = await setup.setUp();
    saved = await new Attempt({
      ...ready,
      record: unscoredRecord(identity, ready.task, 'error', UNFINISHED),
      dir,
      judge: settings.judge,
      actor,
      browser: options.page ?? browserSourceFor(actor.needsOwnBrowser, options.browsers),
      startUrl: options.stay ? undefined : ready.task.url,
      stepPictures: settings.screenshots ?? true,
      draftUsage: testCase.draft?.usage,
      supervision: options,
    }).run();
    // A route that was taken under a condition has steps that the plain site does not need.
    if (spec && settings.record && !testCase.under) recordPlaybook(saved, playbookPath(spec), task);
  } catch (error) {
    saved = saveError(error);
  }
  const finished = saved;
  return setup.tearDown().then(() => finished, saveError);
}
