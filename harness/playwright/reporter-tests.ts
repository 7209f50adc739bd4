// Notes how each test ended and which trials it ran, and decides which attempt of a retried test counts.
import { join } from 'node:path';
import type { TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { truncate } from '../../agent/contract/format.ts';
import { actorIdentity, usesPlaybook } from '../actors/choose.ts';
import type { Settings } from '../actors/settings.ts';
import { listTrialFolders, NO_RECORD, NO_SKIP_REASON, readTestTrials, type TestWithTrials } from '../report/folder.ts';
import { MAX_MESSAGE } from '../report/junit.ts';
import type { Manifest, SavedTest, SavedTests } from '../report/manifest.ts';
import { oneLine, plain } from '../report/terminal.ts';
import { evalKey, groupBy } from '../stats/group.ts';
import { sampler } from '../stats/sample.ts';
import { unscoredRecord } from '../trial/store/summarise-events.ts';
import { CANNOT_SAVE, isDiskFull, slug } from '../trial/store/disk.ts';
import { isGraded, type TrialIdentity, type TrialRecord } from '../trial/store/record.ts';
import { findTrial } from '../trial/store/trial-files.ts';
import { receiveTrials } from './present.ts';
import { countByEval, plannedTrial, type PlannedTrial } from './reporter-plan.ts';

/** The small part of a record that stays in memory until the run ends. */
type TrialHeader = TrialIdentity & Pick<TrialRecord, 'outcome' | 'browser'>;

interface Attempt {
  test: SavedTest;
  trials: TrialHeader[];
  /** The project, file and describe blocks around the test. Tests with the same scope have the same settings. */
  scope: string;
  /** The record of an eval's harness error, kept because a retry will overwrite the trial's folder. */
  errorRecord?: TrialRecord;
}

export function errorText({ message, value, snippet, location, cause }: TestError): string {
  if (isDiskFull(message ?? '')) return CANNOT_SAVE;
  const place = location && `at ${location.file}:${location.line}:${location.column}`;
  return plain([message ?? value, snippet, place, cause && `Cause: ${errorText(cause)}`].filter(Boolean).join('\n'));
}

/** The parts of a trial's record that the manifest lists under `evals`. */
function trialSetup(record: TrialIdentity) {
  const { id, project, agent, source, model, endpoint, promptHash, agentHash, agentFiles, settings, spec, gate } =
    record;
  return { id, project, agent, source, model, endpoint, promptHash, agentHash, agentFiles, settings, spec, gate };
}

function header(record: TrialRecord): TrialHeader {
  const { trialId, trial, planned, seed, outcome, browser } = record;
  return { ...trialSetup(record), trialId, trial, planned, seed, outcome, browser };
}

function describeTest(test: TestCase, result: TestResult, isEval: boolean): SavedTest {
  const [, project, file = '', ...titles] = test.titlePath();
  let outcome: SavedTest['outcome'] = result.status === test.expectedStatus ? 'pass' : 'fail';
  if (result.status === 'skipped') outcome = 'skipped';
  let errors = result.errors.map(errorText).join('\n\n');
  if (outcome === 'fail') errors ||= `Expected to end ${test.expectedStatus}, but ${result.status}.`;
  if (test.repeatEachIndex > 0) titles.push(`repeat ${test.repeatEachIndex + 1}`);
  const name = (isEval ? titles : [file, ...titles]).join(' › ');
  const ms = result.duration;
  return { suite: project || file, name, isEval, outcome, ms, errors: truncate(errors, MAX_MESSAGE), trials: [] };
}

/** Says why the test failed, unless the outcome of its eval's trial explains the failure. */
function findProblem(test: SavedTest, { status, errors }: TestResult, evalTrial?: TrialRecord): string | undefined {
  let hasProblem = test.outcome === 'fail';
  if (evalTrial) {
    // An eval's test throws once if its trial fails. Any further error came from a hook or a fixture.
    const expectedErrors = evalTrial.outcome === 'fail' ? 1 : 0;
    hasProblem = evalTrial.outcome !== 'error' && (status === 'timedOut' || errors.length > expectedErrors);
  }
  const cause = errors.at(evalTrial ? -1 : 0)?.message?.split('\n', 1)[0] ?? test.errors;
  if (hasProblem && isDiskFull(cause)) return CANNOT_SAVE;
  return hasProblem ? `The test "${oneLine(test.name)}" failed: ${oneLine(cause)}` : undefined;
}

/** Builds a record for a trial that saved none. It names the agent that the project's settings choose. */
function standInRecord(planned: PlannedTrial, test: TestCase, result: TestResult): TrialRecord {
  const skipped = result.status === 'skipped';
  const skip = test.annotations.find(({ type }) => type === 'skip' || type === 'fixme');
  const error = skipped
    ? (skip?.description ?? NO_SKIP_REASON)
    : [NO_RECORD, ...result.errors.map(errorText)].join('\n');
  const { PROOFRUN_MODEL: model, PROOFRUN_AGENT: agent } = process.env;
  const { proofrun = {} } = (test.parent.project()?.use ?? {}) as { proofrun?: Settings };
  const actor = actorIdentity(usesPlaybook(proofrun) ? { ...proofrun, model, agent } : proofrun);
  const outcome = skipped ? 'skipped' : 'error';
  const record = unscoredRecord({ ...planned, ...actor, trialId: '' }, { goal: '' }, outcome, error);
  return { ...record, startedAt: result.startTime.toISOString(), ms: result.duration };
}

export class TestLog {
  private readonly runDir: string;
  private readonly isMerging: boolean;
  private readonly attempts = new Map<TestCase, Attempt>();
  private readonly retried: SavedTest[] = [];
  /** The trial folders of attempts that do not count. */
  private readonly uncounted = new Set<string>();

  constructor(runDir: string, isMerging: boolean) {
    this.runDir = runDir;
    this.isMerging = isMerging;
  }

  /** Once a test has a graded trial, no retry of it counts. So a retry can mend a harness error, but not a failure. */
  isFinal(test: TestCase): boolean {
    return this.attempts.get(test)?.trials.some(isGraded) ?? false;
  }

  /** Notes an attempt that has ended, and returns it with its trials. Returns undefined if it does not count. */
  add(testCase: TestCase, result: TestResult, allureId?: string): TestWithTrials | undefined {
    const folders = receiveTrials(result, this.runDir);
    if (this.isFinal(testCase)) {
      for (const folder of folders) this.uncounted.add(folder);
      return undefined;
    }
    const previous = this.attempts.get(testCase);
    if (previous) this.retried.push({ standIn: previous.errorRecord, ...previous.test });
    for (const folder of previous?.test.trials ?? []) this.uncounted.add(folder);

    const planned = plannedTrial(testCase);
    const test = { ...describeTest(testCase, result, planned !== undefined), trials: folders, allureId };
    const neverRan = result.status === 'skipped' && testCase.expectedStatus !== 'skipped';
    if (planned && folders.length === 0 && !neverRan) {
      const unfinished = result.status === 'skipped' ? undefined : this.findUnfinished(planned);
      if (unfinished) Object.assign(test, { trials: [unfinished], workerDied: true });
      else test.standIn = standInRecord(planned, testCase, result);
    }

    const trials = readTestTrials(this.runDir, test);
    const evalTrial = planned && trials[0];
    test.problem = findProblem(test, result, evalTrial);
    const attempt: Attempt = { test, trials: trials.map(header), scope: JSON.stringify(testCase.parent.titlePath()) };
    const willRetry = evalTrial?.outcome === 'error' && result.retry < testCase.retries;
    if (willRetry) attempt.errorRecord = { ...evalTrial, artifacts: [] };
    this.attempts.set(testCase, attempt);
    return { test, trials };
  }

  /** Returns the contents of tests.json, and the parts of the manifest that come from the tests. */
  finish(): { saved: SavedTests; manifest: Omit<Manifest, 'version'>; earlierTrials: number } {
    const attempts = [...this.attempts.values()];
    for (const sameScope of groupBy(attempts, ({ scope }) => scope)) correctStandIns(sameScope);
    const tests = attempts.map(({ test }) => test);
    const trials = attempts.flatMap((attempt) => attempt.trials);
    trials.sort((a, b) => a.id.localeCompare(b.id, 'en') || a.trial - b.trial);
    const counted = new Set(tests.flatMap((test) => test.trials));
    const otherFolders = listTrialFolders(this.runDir).filter((folder) => !counted.has(folder));
    const ignored = this.foldersToIgnore(otherFolders, trials);
    const manifest = {
      browsers: [...new Set(trials.flatMap(({ browser }) => browser ?? []))],
      // An ordinary test declares no trials beforehand, so its plan is the trials that it ran.
      plan: countByEval(attempts.flatMap((attempt) => (attempt.test.isEval ? [] : attempt.trials))),
      evals: groupBy(trials, trialSetup).map((same) => ({
        ...trialSetup(same[0]),
        seeds: [...new Set(same.flatMap(({ seed }) => seed ?? []))],
      })),
      problems: tests.flatMap(({ problem }) => problem ?? []),
      ignored,
      unrecorded: tests.flatMap(({ standIn }) => standIn ?? []).map(sampler()),
    };
    const saved: SavedTests = { version: 1, tests, retried: this.retried };
    return { saved, manifest, earlierTrials: otherFolders.length - ignored.length };
  }

  /** A worker that is killed attaches nothing, but its trial has left a folder on this machine. */
  private findUnfinished(planned: PlannedTrial): string | undefined {
    if (this.isMerging) return undefined;
    return listTrialFolders(this.runDir, `${slug(planned.id)}-${planned.trial}-`).find((folder) => {
      const found = findTrial(join(this.runDir, folder));
      return found?.outcome === 'error' && found.trial === planned.trial && evalKey(found) === evalKey(planned);
    });
  }

  /** Picks the folders that would count a trial twice, or an agent's earlier version. A merge ignores every other folder. */
  private foldersToIgnore(otherFolders: string[], trials: TrialHeader[]): string[] {
    if (this.isMerging) return otherFolders;
    const key = (trial: TrialIdentity): string => `${evalKey(trial)} ${trial.trial} ${trial.agent}`;
    const counted = new Set(trials.map(key));
    function isReplaced(earlier: TrialIdentity): boolean {
      const now = trials.filter(
        ({ agent, project, agentHash }) => agentHash && agent === earlier.agent && project === earlier.project,
      );
      const isOutdated =
        earlier.agentHash !== undefined &&
        now.length > 0 &&
        now.every(({ agentHash }) => agentHash !== earlier.agentHash);
      return isOutdated || counted.has(key(earlier));
    }
    return otherFolders.filter((folder) => {
      if (this.uncounted.has(folder)) return true;
      const earlier = findTrial(join(this.runDir, folder));
      return earlier && isReplaced(earlier);
    });
  }
}

/** The reporter cannot see `test.use()`, so a stand-in record takes its agent from a graded trial in the same scope. */
function correctStandIns(sameScope: Attempt[]): void {
  const graded = sameScope.flatMap(({ trials }) => trials).filter(isGraded);
  for (const attempt of sameScope) {
    const { standIn } = attempt.test;
    if (!standIn) continue;
    // A model or an external agent acts in every eval of the scope, but each eval has its own playbook.
    const known = graded.find(({ id, source }) => id === standIn.id || source === 'live' || source === 'external');
    if (!known) continue;
    const { agent, source, model, endpoint } = known;
    Object.assign(standIn, { agent, source, model, endpoint });
    attempt.trials = [header(standIn)];
  }
}
