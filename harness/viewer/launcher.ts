// Starts trials for the viewer: a few at a time, each a context in one shared browser.
import { existsSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import type { Static } from '@sinclair/typebox';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { truncate } from '../../agent/contract/format.ts';
import { boolean, closed, optional, string } from '../../agent/contract/schema.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { actorIdentity, chooseActor, usesPlaybook } from '../actors/choose.ts';
import { sharedBrowser } from '../stage/process/browsers.ts';
import { firstCase } from '../cases/case.ts';
import { caseFromGoal } from '../cases/goal.ts';
import type { Settings } from '../actors/settings.ts';
import { runTrial, type TrialOptions } from '../trial/run.ts';
import { newRunId, runDir } from '../trial/store/runs.ts';
import type { Supervision } from '../trial/attempt.ts';
import { findSpecs, lockName } from '../spec/load.ts';
import { playbookPath } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import type { Launchpad, Starting } from './api.ts';

/** What a trial takes from the Playwright config. */
export type SiteOptions = Pick<TrialOptions, 'baseURL' | 'browsers' | 'settings'>;

interface LauncherOptions {
  settings: Settings;
  maxRuns: number;
  siteOf: (spec: Spec) => Promise<SiteOptions | undefined>;
}

/** This many of the launches that failed stay listed. */
const FAILURES_LISTED = 3;

const text = optional(string);
export const LaunchSchema = closed({ preset: text, goal: text, url: text, approve: optional(boolean) });
type Launch = Static<typeof LaunchSchema>;

export class Launcher {
  readonly options: LauncherOptions;
  /** The launches that have no folder yet, and the latest that never got one. The newest is first. */
  starting: Starting[] = [];
  private readonly browsers = sharedBrowser();
  private readonly closing = new AbortController();
  private readonly active = new Set<Promise<unknown>>();
  /** The locks of the serial evals that are running. */
  private readonly locks = new Set<string>();

  constructor(options: LauncherOptions) {
    this.options = options;
  }

  get activeRuns(): number {
    return this.active.size;
  }

  launchpad(): Launchpad {
    const { settings } = this.options;
    const agent = usesPlaybook(settings) ? undefined : actorIdentity(settings).agent;
    const canApprove = !settings.agent;
    try {
      const { specs, broken } = this.findPresets();
      const presets = specs.map(({ id, task, file }) => ({
        id,
        goal: task.goal,
        group: relative('.', dirname(file)) || '.',
      }));
      return { agent, canApprove, presets, problem: broken.map(({ error }) => error).join('\n') || undefined };
    } catch (error) {
      return { agent, canApprove, presets: [], problem: errorMessage(error) };
    }
  }

  /** Resolves with the trial's folder as soon as it has one. The trial counts towards `maxRuns` at once. */
  async start(launch: Launch): Promise<string> {
    const { preset, goal = '', approve } = launch;
    const { agent, model } = this.options.settings;
    if (preset === undefined && !goal.trim()) throw new HarnessError('Type a goal, or pick an eval.');
    if (approve && agent) throw new HarnessError('An agent with its own loop cannot be approved step by step.');
    const entry: Starting = { title: truncate(preset ?? goal, 200), isDrafting: preset === undefined && !!model };
    this.starting.unshift(entry);
    try {
      const dir = await this.begin(launch);
      this.starting = this.starting.filter((each) => each !== entry);
      return dir;
    } catch (error) {
      // The page that asked may have been closed or reloaded since, so the list says what went wrong too.
      entry.error = errorMessage(error);
      const older = this.starting.filter((each) => each.error).slice(FAILURES_LISTED);
      this.starting = this.starting.filter((each) => !older.includes(each));
      throw error;
    }
  }

  private begin(launch: Launch): Promise<string> {
    return new Promise((resolve, reject) => {
      const mode = launch.approve ? 'approve-steps' : 'autopilot';
      const running = this.run(launch, { mode, signal: this.closing.signal, onStart: ({ dir }) => resolve(dir) })
        .then(({ dir }) => resolve(dir), reject)
        .finally(() => this.active.delete(running));
      this.active.add(running);
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.active);
    await this.browsers.close();
  }

  /** The specs are read each time, so that one that was just saved or edited is included. */
  private findPresets(): ReturnType<typeof findSpecs> {
    const canAct = (spec: Spec): boolean => spec.needs !== 'model' && existsSync(playbookPath(spec));
    const canRun = (spec: Spec): boolean =>
      usesPlaybook(this.options.settings) ? canAct(spec) : spec.needs !== 'playbook';
    const { specs, broken } = findSpecs(['.']);
    return { specs: specs.filter(canRun), broken };
  }

  private async run({ preset, goal = '', url }: Launch, supervision: Supervision): Promise<SavedTrial> {
    const { settings, siteOf } = this.options;
    const options = { ...supervision, settings, browsers: this.browsers, runDir: runDir(newRunId()) };
    if (preset === undefined) {
      const actor = chooseActor(settings);
      return runTrial(await caseFromGoal(goal, { ...options, url: url?.trim() }), { ...options, actor });
    }
    const spec = this.findPresets().specs.find(({ id }) => id === preset);
    if (!spec) throw new HarnessError(`There is no eval "${preset}" that can run here.`);
    const lock = lockName(spec);
    if (lock && this.locks.has(lock))
      throw new HarnessError(`"${preset}" is serial, so it cannot start until the trial that is running has ended.`);
    if (lock) this.locks.add(lock);
    try {
      return await runTrial(firstCase(spec), { ...options, ...(await siteOf(spec)) });
    } finally {
      if (lock) this.locks.delete(lock);
    }
  }
}
