// `agent.run()`: a trial on the test's own page, which the test's assertions score.
import { dirname, resolve } from 'node:path';
import type { TestInfo } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { TaskSchema, type Task } from '../../agent/contract/task.ts';
import { validate } from '../../agent/contract/validate.ts';
import { chooseActor } from '../actors/choose.ts';
import { locateTask } from '../cases/task.ts';
import { compared, type Score } from '../score/scorer.ts';
import { verdict } from '../score/verdict.ts';
import { recordPlaybook, runTrial, type TrialOptions } from '../trial/run.ts';
import { slug } from '../trial/store/disk.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { toRunResult, type RunResult } from '../trial/store/result.ts';
import { saveRecord } from '../trial/store/trial-files.ts';
import type { HookCalls } from './hooks.ts';
import { presentTrial } from './present.ts';
import { allowTimeFor } from './timeout.ts';

interface RunOptions {
  /** The playbook to replay, or to record. Relative to the test file; by default its title, as TITLE.playbook.yaml. */
  playbook?: string;
}

export interface AgentFixture {
  /** Starts at `task.url`, or else on the page as it is. Throws only for a harness error. */
  run(task: Task, options?: RunOptions): Promise<RunResult>;
}

type PageTrialOptions = TrialOptions & Required<Pick<TrialOptions, 'page'>>;

const KNOWN_FAILURE = 'The test is marked as one that fails, and it did.';

/** The scores that matchers have given, by trial folder, until the trial's test ends. */
const matcherScores = new Map<string, Score[]>();

export function addMatcherScore(trialDir: string, score: Score): void {
  matcherScores.get(trialDir)?.push(score);
}

function validTask(given: Task): Task {
  const result = validate<Task>(TaskSchema, given);
  if ('value' in result) return result.value;
  throw new HarnessError(
    result.problems.map(({ path, message }) => `agent.run(): ${['task', ...path].join('.')}: ${message}`).join('\n'),
  );
}

/** The test decides what to expect, so its assertions replace the trial's own checks. */
function scoreByTest(trial: SavedTrial, { status = 'failed', expectedStatus }: TestInfo): SavedTrial {
  const passed = status === expectedStatus;
  const assertions = { name: "the test's assertions", ...compared(passed, 'passed', status) };
  const scored = { ...trial, ...verdict(trial, [...(matcherScores.get(trial.dir) ?? []), assertions]) };
  const failedAsMarked = passed && expectedStatus === 'failed';
  return failedAsMarked ? { ...scored, outcome: 'skipped', error: KNOWN_FAILURE } : scored;
}

/** Makes the `agent` fixture. Call `finish` when the test has ended, to score its trials. */
export function pageAgent(
  options: PageTrialOptions,
  hooks: HookCalls,
  testInfo: TestInfo,
): AgentFixture & { finish(): Promise<void> } {
  const { page } = options.page;
  const trials: { done: Promise<SavedTrial>; playbook: string }[] = [];

  async function run(given: Task, { playbook: named }: RunOptions = {}): Promise<RunResult> {
    const nth = trials.length + 1;
    const evalId = [...testInfo.titlePath.slice(1), ...(nth > 1 ? [`run ${nth}`] : [])].join(' › ');
    const playbook = resolve(dirname(testInfo.file), named ?? `${slug(evalId.toLowerCase())}.playbook.yaml`);
    const actor = chooseActor(options.settings, playbook);
    const current = /^https?:/.test(page.url()) ? { url: page.url() } : {};
    const task = locateTask({ ...current, ...validTask(given) }, dirname(testInfo.file), options.baseURL);
    allowTimeFor(task, testInfo);
    // A command cannot be handed the test's page, so it gets a browser of its own with the same sign-in and routes.
    const browsers = actor.needsOwnBrowser ? await hooks.carryInto(options.browsers) : options.browsers;

    const done = runTrial(
      { evalId, task },
      {
        ...options,
        actor,
        browsers,
        page: actor.needsOwnBrowser ? undefined : options.page,
        stay: given.url === undefined,
        trial: testInfo.repeatEachIndex + 1,
        planned: testInfo.project.repeatEach,
      },
    );
    trials.push({ done, playbook });
    const saved = await done;
    if (saved.outcome === 'error') throw new HarnessError(saved.error);
    matcherScores.set(saved.dir, []);
    return toRunResult(saved);
  }

  async function finish(): Promise<void> {
    const { record, model, planner } = options.settings;
    for (const { done, playbook } of trials) {
      // If it threw, `run` has thrown the same error to the test.
      let trial = await done.catch(() => undefined);
      if (!trial) continue;
      if (trial.outcome !== 'error') trial = saveRecord(trial.dir, scoreByTest(trial, testInfo));
      matcherScores.delete(trial.dir);
      if (record && (model || planner)) recordPlaybook(trial, playbook);
      await presentTrial(trial, testInfo);
    }
  }

  return { run, finish };
}
