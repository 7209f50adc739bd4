// Names runs, finds their folders, and reads the trials in them.
import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { HarnessError } from '../../../agent/contract/errors.ts';
import { cannotWrite, slug } from './disk.ts';
import type { SavedTrial } from './record.ts';
import { findTrial, isTrial, readTrial } from './trial-files.ts';

export function reportsDir(): string {
  return resolve(process.env.PROOFRUN_REPORTS || 'reports');
}

export function runDir(id: string): string {
  return join(reportsDir(), 'runs', id);
}

function withAncestors(dir: string): string[] {
  return dir === dirname(dir) ? [dir] : [dir, ...withAncestors(dirname(dir))];
}

/** Takes a path or a run's id. An id is looked up in PROOFRUN_REPORTS, or else in reports/ here and in each folder above. */
export function findRun(name: string): string | undefined {
  const candidates = process.env.PROOFRUN_REPORTS
    ? [runDir(name)]
    : withAncestors(process.cwd()).map((dir) => join(dir, 'reports', 'runs', name));
  return [name, ...candidates].find((path) => existsSync(path));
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

/** Gives a run that has no name a new id. In Playwright's UI mode, one process starts many runs. */
export function nextRunId(): string {
  delete process.env.PROOFRUN_UNNAMED_RUN;
  return currentRunId();
}

/** A claim names a process and its machine. One from another machine cannot be checked, so it counts as ended. */
function isRunning(claim: string): boolean {
  const [pid, host] = claim.split(' ');
  try {
    return host === hostname() && process.kill(Number(pid), 0);
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'EPERM';
  }
}

/**
 * Claims the run that PROOFRUN_RUN names for the process `pid`, and returns a function that gives it up.
 * Claims are appended to one file, and the first whose process still runs holds it. So a killed run blocks nothing.
 */
export function claimRun(pid: number): () => void {
  if (!process.env.PROOFRUN_RUN) return () => undefined;
  const id = currentRunId();
  const file = join(reportsDir(), 'locks', id);
  const claim = `${pid} ${hostname()}`;
  const readClaims = (): string[] => readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n');
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (!readClaims().includes(claim)) appendFileSync(file, `${claim}\n`);
  } catch (error) {
    throw cannotWrite(file, error);
  }
  const holder = readClaims().find(isRunning) ?? claim;
  if (holder !== claim)
    throw new HarnessError(
      `The run "${id}" is in progress in process ${parseInt(holder)}. Wait for it, or give this run another PROOFRUN_RUN. If that process is not a run, delete ${file}.`,
    );
  return () => rmSync(file, { force: true });
}

/**
 * Reads the trials of a run, given its folder or its id. One trial's folder is accepted too.
 * With `onDamage`, a damaged record in a run is left out instead of refused.
 */
export function readRun(run: string, onDamage?: (message: string) => void): SavedTrial[] {
  const dir = findRun(run);
  if (!dir || !statSync(dir).isDirectory())
    throw new HarnessError(`There is no saved run at ${run}. Runs are folders in ${runDir('')}.`);
  if (isTrial(dir)) return [readTrial(dir)];
  const folders = readdirSync(dir)
    .map((name) => join(dir, name))
    .filter(isTrial);
  if (folders.length === 0) throw new HarnessError(`${dir} holds no saved trials. Runs are folders in ${runDir('')}.`);
  const trials = folders.flatMap((folder) => (onDamage ? (findTrial(folder, onDamage) ?? []) : readTrial(folder)));
  return trials.sort((a, b) => {
    if (a.id === b.id) return a.trial - b.trial;
    return a.id < b.id ? -1 : 1;
  });
}
