// Where runs are saved, and how they are read back.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import type { RunEvent } from '../../agent/contract/events.ts';
import type { SavedTrial, TrialRecord } from '../grade/record.ts';
import { digest } from './digest.ts';
import { slug, writeAtomically } from './disk.ts';

export const EVENTS_FILE = 'events.jsonl';
export const RECORD_FILE = 'record.json';
/** The error in a record from the moment its trial starts until it ends, so that a kill leaves the truth behind. */
export const UNFINISHED = 'The trial was interrupted before it ended.';

export function reportsDir(): string {
  return resolve(process.env.PROOFRUN_REPORTS || 'reports');
}

export function runDir(id: string): string {
  return join(reportsDir(), 'runs', id);
}

/** A path, or the id of a run that was saved here or in a folder above. */
export function findRun(name: string): string | undefined {
  const places = [name, runDir(name)];
  for (let dir = resolve('..'); !process.env.PROOFRUN_REPORTS && dir !== dirname(dir); dir = dirname(dir))
    places.push(join(dir, 'reports', 'runs', name));
  return places.find((path) => existsSync(path));
}

export function newRunId(): string {
  return `${new Date().toISOString().slice(0, 19).replaceAll(':', '-')}-${randomBytes(2).toString('hex')}`;
}

/** The run that this process belongs to. It is kept in the environment, so that Playwright's workers inherit it. */
export function currentRunId(): string {
  const named = process.env.PROOFRUN_RUN;
  if (named && slug(named) !== named)
    throw new HarnessError(
      `PROOFRUN_RUN is "${named}". Give the name of a folder in reports/runs: letters, digits, dots and dashes.`,
    );
  return named || (process.env.PROOFRUN_UNNAMED_RUN ??= newRunId());
}

export function saveRecord(dir: string, record: TrialRecord): SavedTrial {
  writeAtomically(join(dir, RECORD_FILE), `${JSON.stringify({ ...record, dir: undefined })}\n`);
  return { ...record, dir };
}

export function readEvents(dir: string): RunEvent[] {
  const file = join(dir, EVENTS_FILE);
  if (!existsSync(file)) return [];
  // What follows the last line break is empty, or a line that a kill cut short.
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  return lines.map((line, index) => parse(line, `${file}:${index + 1}`) as RunEvent);
}

function parse(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HarnessError(`${place} is damaged: ${messageOf(error)}`);
  }
}

export function isTrial(dir: string): boolean {
  return existsSync(join(dir, RECORD_FILE));
}

export function readTrial(dir: string): SavedTrial {
  const file = join(dir, RECORD_FILE);
  if (!isTrial(dir)) throw new HarnessError(`${dir} is not a saved trial: it has no ${RECORD_FILE}.`);
  const record = parse(readFileSync(file, 'utf8'), file) as TrialRecord | null;
  if (typeof record?.version !== 'number' || typeof record.id !== 'string')
    throw new HarnessError(`${file} is not a trial's record.`);
  if (record.version > 1) throw new HarnessError(`${file} was saved by a newer Proofrun. Upgrade to read it.`);
  return { ...record, ...(record.error === UNFINISHED && digest(readEvents(dir))), dir: resolve(dir) };
}

/** A run's folder or id, or one trial's folder. */
export function readRun(run: string): SavedTrial[] {
  const dir = findRun(run);
  if (!dir || !statSync(dir).isDirectory())
    throw new HarnessError(`There is no saved run at ${run}. Runs are folders in ${runDir('')}.`);
  if (isTrial(dir)) return [readTrial(dir)];
  const trials = readdirSync(dir)
    .map((name) => join(dir, name))
    .filter(isTrial)
    .map(readTrial);
  if (trials.length === 0) throw new HarnessError(`${dir} holds no saved trials. Runs are folders in ${runDir('')}.`);
  return trials.sort((a, b) => (a.id === b.id ? a.trial - b.trial : a.id < b.id ? -1 : 1));
}
