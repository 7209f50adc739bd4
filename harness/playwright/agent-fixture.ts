// `agent.run()`: a trial on the test's own page.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { TestInfo } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { TaskSchema, type Task } from '../../agent/contract/task.ts';
import { validate } from '../../agent/contract/validate.ts';
import { outcomeOf } from '../grade/checks.ts';
import type { Check, SavedTrial } from '../grade/record.ts';
import { chooseActor, usesPlaybook, type Actor } from '../run/actor.ts';
import { hostFor, type Browsers } from '../run/browsers.ts';
import { locateTask } from '../run/prepare.ts';
import { playbookFrom, savePlaybook } from '../run/recording.ts';
import { resultOf, type RunResult } from '../run/result.ts';
import type { Settings } from '../run/settings.ts';
import { trialIdOf } from '../run/spec-trial.ts';
import type { Host } from '../run/stage.ts';
import { currentRunId, readEvents, readTrial, runDir, saveRecord } from '../run/store.ts';
import { runTrial, type Watching } from '../run/trial.ts';
import { slug } from '../run/disk.ts';
import { presentTrial } from './present.ts';
import { allowTimeFor } from './timeout.ts';

export interface RunOptions {
  /** The playbook to replay, or to record. Relative to the test file; by default its title, as TITLE.playbook.yaml. */
  playbook?: string;
}

export interface AgentFixture {
  /** Starts at `task.url`, or else on the page as it is. Throws only for a harness error. */
  run(task: Task, options?: RunOptions): Promise<RunResult>;
}

interface Surroundings {
  testInfo: TestInfo;
  settings: Settings;
  host: Extract<Host, { kind: 'page' }>;
  browsers: Browsers;
  baseURL?: string;
  watching: Watching;
}

/** The check that `toMatchGroundTruth` adds to a record. */
export const GROUND_TRUTH_CHECK = 'toMatchGroundTruth';

const KNOWN_FAILURE = 'The test is marked as one that fails, and it did.';

function checkedTask(given: Task): Task {
  const result = validate<Task>(TaskSchema, given);
  if ('value' in result) return result.value;
  throw new HarnessError(
    result.problems.map(({ path, message }) => `agent.run(): ${['task', ...path].join('.')}: ${message}`).join('\n'),
  );
}

export class PageAgent implements AgentFixture {
  private readonly around: Surroundings;
  private readonly trials: { done: Promise<SavedTrial>; playbook: string }[] = [];
  private privateDir?: string;

  constructor(around: Surroundings) {
    this.around = around;
  }

  async run(given: Task, options: RunOptions = {}): Promise<RunResult> {
    const { testInfo, settings, host, baseURL, watching } = this.around;
    const id = [
      ...testInfo.titlePath.slice(1),
      ...(this.trials.length > 0 ? [`run ${this.trials.length + 1}`] : []),
    ].join(' › ');
    const playbook = resolve(dirname(testInfo.file), options.playbook ?? `${slug(id.toLowerCase())}.playbook.yaml`);
    const actor = chooseActor(settings, playbook);
    const here = /^https?:/.test(host.page.url()) ? { url: host.page.url() } : {};
    const task = locateTask({ ...here, ...checkedTask(given) }, dirname(testInfo.file), baseURL);
    allowTimeFor(task, testInfo);

    const trial = testInfo.repeatEachIndex + 1;
    const trialId = trialIdOf(id, trial, randomUUID());
    const { name: project, repeatEach: planned } = testInfo.project;
    const dir = join(runDir(currentRunId()), trialId);
    const done = runTrial({
      ...watching,
      ...(await this.place(actor, task)),
      identity: { id, trialId, trial, planned, project, ...actor.identity },
      dir,
      actor,
      stay: given.url === undefined,
      screenshots: settings.screenshots,
    });
    this.trials.push({ done, playbook });
    const saved = await done;
    if (saved.outcome === 'error') throw new HarnessError(saved.error);
    return resultOf(saved);
  }

  /** A command cannot be handed the test's page, so it gets a browser of its own with the same sign-in. */
  private async place(actor: Actor, task: Task): Promise<{ host: Host; task: Task }> {
    const { host, browsers } = this.around;
    const own = hostFor(actor, browsers);
    if (own.kind !== 'own') return { host, task };
    if (task.storageState !== undefined) return { host: own, task };
    // Not in the test's output folder, which CI uploads.
    const storageState = join((this.privateDir ??= mkdtempSync(join(tmpdir(), 'proofrun-'))), `${randomUUID()}.json`);
    await host.page.context().storageState({ path: storageState });
    return { host: own, task: { ...task, storageState } };
  }

  /** The test's own assertions are this trial's checks, so it passes only as the test does. */
  async finish(): Promise<void> {
    const { testInfo, settings } = this.around;
    if (this.privateDir) rmSync(this.privateDir, { recursive: true });
    for (const { done, playbook } of this.trials) {
      const ended = await done.catch(() => undefined);
      if (!ended) continue;
      let trial = readTrial(ended.dir);
      if (trial.outcome !== 'error') {
        const passed = testInfo.status === testInfo.expectedStatus;
        const own: Check = {
          name: "the test's assertions",
          outcome: passed ? 'pass' : 'fail',
          expected: 'passed',
          actual: testInfo.status ?? '',
        };
        const checks = [...trial.checks.filter(({ name }) => name === GROUND_TRUTH_CHECK), own];
        const known = passed && testInfo.expectedStatus === 'failed';
        const verdict = known
          ? ({ outcome: 'skipped', error: KNOWN_FAILURE } as const)
          : { outcome: outcomeOf(checks) };
        trial = saveRecord(trial.dir, { ...trial, checks, ...verdict });
      }
      if (settings.record && !usesPlaybook(settings) && !settings.agent && trial.outcome === 'pass')
        savePlaybook(playbook, playbookFrom(readEvents(trial.dir), { record: trial, vars: {} }));
      await presentTrial(trial, testInfo);
    }
  }
}
