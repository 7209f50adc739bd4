// Starts trials for the viewer: a few at a time, each a context in one shared browser.
import { existsSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import type { SavedTrial } from '../grade/record.ts';
import { fallbackIdentity, usesPlaybook } from '../run/actor.ts';
import { sharedBrowser } from '../run/browsers.ts';
import { runGoalTrial } from '../run/goal-trial.ts';
import type { Settings } from '../run/settings.ts';
import { runSpecTrial } from '../run/spec-trial.ts';
import { newRunId, runDir } from '../run/store.ts';
import type { Watching } from '../run/trial.ts';
import { loadSpecs } from '../spec/load.ts';
import { playbookFileOf } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import type { Launchpad } from './api.ts';

export interface LauncherOptions {
  settings: Settings;
  maxRuns: number;
  baseUrlOf: (spec: Spec) => Promise<string | undefined>;
}

export interface Launch {
  preset?: string;
  goal?: string;
  url?: string;
  approve?: boolean;
}

export class Launcher {
  readonly maxRuns: number;
  private readonly options: LauncherOptions;
  private readonly browsers = sharedBrowser();
  private readonly closing = new AbortController();
  private readonly active = new Set<Promise<unknown>>();

  constructor(options: LauncherOptions) {
    this.options = options;
    this.maxRuns = options.maxRuns;
  }

  get activeRuns(): number {
    return this.active.size;
  }

  launchpad(): Launchpad {
    const { settings } = this.options;
    const agent = usesPlaybook(settings) ? undefined : fallbackIdentity(settings).agent;
    try {
      const presets = this.specs().map(({ id, task, file }) => ({
        id,
        goal: task.goal,
        group: relative('.', dirname(file)) || '.',
      }));
      return { agent, presets };
    } catch (error) {
      return { agent, presets: [], problem: messageOf(error) };
    }
  }

  /** Resolves with the trial's folder as soon as it has one. The place is taken before anything is awaited. */
  start(launch: Launch): Promise<string> {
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

  /** Read afresh each time, so that a spec just saved or edited is there. */
  private specs(): Spec[] {
    const canAct = (spec: Spec): boolean => spec.needs !== 'model' && existsSync(playbookFileOf(spec));
    return loadSpecs(['.']).filter((spec) =>
      usesPlaybook(this.options.settings) ? canAct(spec) : spec.needs !== 'playbook',
    );
  }

  private async run({ preset, goal, url }: Launch, watching: Watching): Promise<SavedTrial> {
    const common = {
      ...watching,
      settings: this.options.settings,
      browsers: this.browsers,
      runDir: runDir(newRunId()),
    };
    if (preset === undefined) {
      if (!goal?.trim()) throw new HarnessError('Type a goal, or pick an eval.');
      return runGoalTrial({ ...common, goal, url: url?.trim() || undefined });
    }
    const spec = this.specs().find(({ id }) => id === preset);
    if (!spec) throw new HarnessError(`There is no eval "${preset}" that can run here.`);
    return runSpecTrial({ ...common, spec, trial: 1, planned: 1, baseURL: await this.options.baseUrlOf(spec) });
  }
}
