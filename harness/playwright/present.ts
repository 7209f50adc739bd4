// Hands a finished trial to the reporters. Its files travel as attachments, so they survive sharding.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { TestInfo } from '@playwright/test';
import type { SavedTrial } from '../grade/record.ts';
import { EVENTS_FILE, RECORD_FILE } from '../run/store.ts';

/** Followed by the trial's folder and the file's path in it. The underscore keeps terminal reporters from listing it. */
export const TRIAL_FILE = '_proofrun/';

/** The record is read when the test ends, so a matcher may still add to it. */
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
    // Unlike attach(), this makes no copy and no step.
    if (!attached.has(name) && existsSync(path)) testInfo.attachments.push({ name, path, contentType: file.mediaType });
  }
}
