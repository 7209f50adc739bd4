// Carries a finished trial's files from the test to the reporter. They travel as attachments, which survive sharding.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { TestInfo } from '@playwright/test';
import type { TestResult } from '@playwright/test/reporter';
import { HarnessError } from '../../agent/contract/errors.ts';
import { cannotWrite } from '../trial/store/disk.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { EVENTS_FILE, RECORD_FILE } from '../trial/store/trial-files.ts';

/** Attachments are named `_proofrun/FOLDER/FILE`. The underscore keeps terminal reporters from listing them. */
export const TRIAL_FILE = '_proofrun/';

/** Attaches the trial's files. The reporter reads them when the test ends, so a matcher may still change the record. */
export async function presentTrial(trial: SavedTrial, testInfo: TestInfo): Promise<void> {
  const files = [
    { path: RECORD_FILE, mediaType: 'application/json' },
    { path: EVENTS_FILE, mediaType: 'text/plain' },
    ...trial.artifacts,
  ];
  const attached = new Set(testInfo.attachments.map(({ name }) => name));
  for (const file of files) {
    const name = `${TRIAL_FILE}${basename(trial.dir)}/${file.path}`;
    const path = join(trial.dir, file.path);
    // testInfo.attach() would copy the file and add a step to the test.
    if (!attached.has(name) && existsSync(path)) testInfo.attachments.push({ name, path, contentType: file.mediaType });
  }
}

/** Copies attached files into the run's folder if they came from a shard, and returns the names of the trials' folders. */
export function receiveTrials({ attachments }: TestResult, runDir: string): string[] {
  const folders = new Set<string>();
  for (const { name, path } of attachments) {
    if (!name.startsWith(TRIAL_FILE) || !path) continue;
    const pathInRun = name.slice(TRIAL_FILE.length);
    const destination = resolve(runDir, pathInRun);
    if (!destination.startsWith(runDir + sep))
      throw new HarnessError(`The attachment ${name} points outside the run's folder.`);
    const [folder = '', file] = pathInRun.split('/');
    if (file === RECORD_FILE) folders.add(folder);
    if (resolve(path) === destination) continue;
    try {
      mkdirSync(dirname(destination), { recursive: true });
      copyFileSync(path, destination);
    } catch (error) {
      throw cannotWrite(destination, error);
    }
  }
  return [...folders];
}
