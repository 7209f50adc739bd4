// Finds the trials that a test made, and puts their files in the run's folder if they came from another machine.
import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { TestResult } from '@playwright/test/reporter';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { SavedTrial } from '../grade/record.ts';
import { cannotWrite, slug } from '../run/disk.ts';
import { isTrial, readTrial, RECORD_FILE } from '../run/store.ts';
import { evalKey } from '../stats/group.ts';
import { TRIAL_FILE } from './present.ts';
import type { Slot } from './reporter-plan.ts';

export function trialsOf({ attachments }: TestResult, runDir: string): SavedTrial[] {
  const dirs = new Set<string>();
  for (const { name, path } of attachments) {
    if (!name.startsWith(TRIAL_FILE) || !path) continue;
    const inRun = name.slice(TRIAL_FILE.length);
    const home = resolve(runDir, inRun);
    if (!home.startsWith(runDir + sep))
      throw new HarnessError(`The attachment ${name} points outside the run's folder.`);
    if (inRun.split('/')[1] === RECORD_FILE) dirs.add(dirname(home));
    if (resolve(path) === home) continue;
    try {
      mkdirSync(dirname(home), { recursive: true });
      copyFileSync(path, home);
    } catch (error) {
      throw cannotWrite(home, error);
    }
  }
  return [...dirs].map(readTrial);
}

export function trialFolders(runDir: string, prefix = ''): string[] {
  if (!existsSync(runDir)) return [];
  return readdirSync(runDir).filter((name) => name.startsWith(prefix) && isTrial(join(runDir, name)));
}

/** A killed worker attaches nothing, but its trial has left what it had done on disk. */
export function abandonedTrial(slot: Slot, runDir: string): SavedTrial | undefined {
  return trialFolders(runDir, `${slug(slot.id)}-${slot.trial}-`)
    .map((name) => readTrial(join(runDir, name)))
    .find((trial) => trial.outcome === 'error' && trial.trial === slot.trial && evalKey(trial) === evalKey(slot));
}
