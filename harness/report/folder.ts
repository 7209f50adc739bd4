// Reads a run's folder for the reports and for `proofrun stats`. Records are read one at a time, to keep memory small.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { sampler, type Sample } from '../stats/sample.ts';
import type { SavedTrial, TrialRecord } from '../trial/store/record.ts';
import { runDir } from '../trial/store/runs.ts';
import { unscoredRecord } from '../trial/store/summarise-events.ts';
import { findTrial, isTrial } from '../trial/store/trial-files.ts';
import { readManifest, readTests, type Manifest, type SavedTest } from './manifest.ts';

export const NO_RECORD = 'The test ended without saving a record.';
export const NO_SKIP_REASON = 'The test was skipped.';

export interface RunFolder {
  dir: string;
  manifest?: Manifest;
  /** The folders of all the trials that count, including those from earlier starts of a resumed run. */
  trialFolders: string[];
}

export interface TestWithTrials {
  test: SavedTest;
  trials: SavedTrial[];
  /** True for an attempt that a retry replaced. It counts towards no figure. */
  retried?: boolean;
}

export function listTrialFolders(dir: string, prefix = ''): string[] {
  if (!existsSync(dir)) return [];
  return readdirSync(dir).filter((name) => name.startsWith(prefix) && isTrial(join(dir, name)));
}

export function openRun(dir: string): RunFolder {
  const manifest = readManifest(dir);
  const ignored = new Set(manifest?.ignored);
  const trialFolders = listTrialFolders(dir).filter((folder) => !ignored.has(folder));
  if (!manifest && trialFolders.length === 0)
    throw new HarnessError(`${dir} holds no saved trials. Runs are folders in ${runDir('')}.`);
  return { dir: resolve(dir), manifest, trialFolders };
}

/** Returns a sample of every trial that counts, whichever start of the run made it. */
export function readSamples(
  { dir, manifest, trialFolders }: RunFolder,
  onDamage?: (message: string) => void,
): Sample[] {
  const toSample = sampler();
  const recorded = trialFolders.flatMap((folder) => {
    const trial = findTrial(join(dir, folder), onDamage);
    return trial ? toSample(trial) : [];
  });
  return [...recorded, ...(manifest?.unrecorded ?? [])];
}

/** Returns the test's trials, leaving out any whose folder has since been deleted or damaged. */
export function readTestTrials(dir: string, test: SavedTest): SavedTrial[] {
  if (test.standIn) return [{ ...test.standIn, dir: '' }];
  const trials = test.trials.flatMap((folder) => findTrial(join(dir, folder)) ?? []);
  return trials.map((trial) => {
    const lacksCause = test.workerDied && trial.outcome === 'error';
    return lacksCause ? { ...trial, error: `${trial.error}\n${test.errors}` } : trial;
  });
}

/** Builds an empty record for a trial that only the manifest knows of. */
function emptyRecord(sample: Sample): TrialRecord {
  const error = sample.outcome === 'skipped' ? NO_SKIP_REASON : NO_RECORD;
  const outcome = sample.outcome === 'skipped' ? 'skipped' : 'error';
  return unscoredRecord({ planned: 1, ...sample, trialId: '' }, { goal: '' }, outcome, error);
}

function asTest(trial: SavedTrial): TestWithTrials {
  const { id, project, planned, ms } = trial;
  const subject = trial.case === undefined ? id : `${id} › case ${trial.case}`;
  const name = planned > 1 ? `${subject} › trial ${trial.trial} of ${planned}` : subject;
  const test: SavedTest = { suite: project || id, name, isEval: true, outcome: 'pass', ms, errors: '', trials: [] };
  return { test, trials: [trial] };
}

/** Yields the tests of the run's latest start. If the folder has no tests.json, each trial stands for one test. */
export function* eachTest({ dir, manifest, trialFolders }: RunFolder): Generator<TestWithTrials> {
  const saved = readTests(dir);
  if (saved) {
    for (const test of saved.tests) yield { test, trials: readTestTrials(dir, test) };
    for (const test of saved.retried) yield { test, trials: readTestTrials(dir, test), retried: true };
    return;
  }
  for (const folder of trialFolders) {
    const trial = findTrial(join(dir, folder));
    if (trial) yield asTest(trial);
  }
  for (const sample of manifest?.unrecorded ?? []) yield asTest({ ...emptyRecord(sample), dir: '' });
}
