// Keeps a short listing of every trial on disk, finished or still running.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as giveWay, setTimeout as sleep } from 'node:timers/promises';
import { eventsOf, type RunEvent } from '../../agent/contract/events.ts';
import { truncate } from '../../agent/contract/format.ts';
import { verdictWord } from '../report/words.ts';
import { BASELINE } from '../spec/conditions.ts';
import { runDir } from '../trial/store/runs.ts';
import { isTrial, readEvents, readTrial, RECORD_FILE, UNFINISHED } from '../trial/store/trial-files.ts';
import type { TrialListing } from './api.ts';
import { gradeOf } from './ending.ts';

interface Entry {
  modifiedAt: number;
  /** A trial that is just starting looks like an error until its start event gives a pid, so it is read again. */
  mayBeStarting?: boolean;
  listing: TrialListing;
  /** The process that runs the trial. A finished trial has none. */
  pid?: number;
}

/** Trials may be running in this process, so reading gives way to them this often. */
const SLICE_MS = 10;
/** A request waits this long for the folders to be read, and is then answered from what is known. */
const PATIENCE_MS = 300;
/** After a reading, the disk is left alone for ten times as long as it took, up to this limit. */
const LONGEST_REST_MS = 5000;
const STARTING_MS = 60_000;
const LONGEST_TITLE = 200;

function foldersIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const folders = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.map(({ name }) => join(dir, name));
}

/** A run is named by its date unless the user named it, so this puts the newest first without opening any. */
export function savedRuns(): string[] {
  return foldersIn(runDir('')).sort().reverse();
}

function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}

function runningProcess(events: RunEvent[]): number | undefined {
  return eventsOf(events, 'end').length > 0 ? undefined : eventsOf(events, 'start')[0]?.pid;
}

function readEntry(dir: string, modifiedAt: number): Entry {
  const run = basename(dirname(dir));
  const key = `${run}/${basename(dir)}`;
  try {
    const trial = readTrial(dir);
    const { id, drafted, task, planned, agent, source, outcome, startedAt, falseSuccess } = trial;
    const name = planned > 1 ? `${id}, trial ${trial.trial}` : id;
    const title = drafted ? truncate(task.goal, LONGEST_TITLE) : name;
    const place = { key, run, title, eval: id, case: trial.case, condition: trial.condition ?? BASELINE };
    const result = { outcome, verdict: verdictWord(trial), ...gradeOf(trial) };
    const pid = trial.error === UNFINISHED ? runningProcess(readEvents(dir)) : undefined;
    const mayBeStarting = trial.error === UNFINISHED && !pid && Date.now() - modifiedAt < STARTING_MS;
    const listing = { ...place, ...result, agent, source, startedAt, falseSuccess };
    return { modifiedAt, mayBeStarting, pid, listing };
  } catch {
    // A damaged trial is still listed, so that it does not break the list. Opening it shows the error.
    const startedAt = new Date(modifiedAt).toISOString();
    const title = `${basename(dir)} (damaged)`;
    const listing = { key, run, title, source: 'external', outcome: 'error', verdict: 'damaged', startedAt } as const;
    return { modifiedAt, listing };
  }
}

export class Catalogue {
  /** False until every folder has been read once. */
  isComplete = false;

  private readonly runs: () => string[];
  private readonly entries = new Map<string, Entry>();
  private reading?: Promise<void>;
  private restUntil = 0;

  /** `runs` gives the runs' folders, newest first. */
  constructor(runs: () => string[]) {
    this.runs = runs;
  }

  /** Both names must match an existing folder's name, so a request with `..` cannot reach another folder. */
  find(run: string, trial: string): string | undefined {
    const dir = this.runs().find((each) => basename(each) === run);
    return dir && readdirSync(dir).includes(trial) && isTrial(join(dir, trial)) ? join(dir, trial) : undefined;
  }

  /** Every trial, newest first. With `whole`, it waits until the disk has been read, however long that takes. */
  async list(whole = false): Promise<TrialListing[]> {
    if (whole || performance.now() >= this.restUntil) this.reading ??= this.readAll();
    await (whole ? this.reading : Promise.race([this.reading, sleep(PATIENCE_MS, undefined, { ref: false })]));
    const listings = [...this.entries].map(([dir, { pid, listing }]) => (pid ? this.listing(dir) : listing));
    return listings.sort((a, b) => Number(a.startedAt < b.startedAt) - Number(a.startedAt > b.startedAt));
  }

  isRunning(dir: string): boolean {
    return this.listing(dir).outcome === 'running';
  }

  listing(dir: string): TrialListing {
    const modifiedAt = statSync(join(dir, RECORD_FILE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    let entry = this.entries.get(dir);
    if (entry?.modifiedAt !== modifiedAt || entry.mayBeStarting) {
      entry = readEntry(dir, modifiedAt);
      this.entries.set(dir, entry);
    }
    if (!isAlive(entry.pid)) return entry.listing;
    return { ...entry.listing, outcome: 'running', verdict: 'running', cause: undefined };
  }

  private async readAll(): Promise<void> {
    const began = performance.now();
    const gone = new Set(this.entries.keys());
    let sliceBegan = began;
    try {
      await giveWay();
      for (const run of this.runs()) {
        for (const dir of foldersIn(run)) {
          if (isTrial(dir)) {
            this.listing(dir);
            gone.delete(dir);
          }
          if (performance.now() - sliceBegan < SLICE_MS) continue;
          await giveWay();
          sliceBegan = performance.now();
        }
      }
      for (const dir of gone) this.entries.delete(dir);
      this.isComplete = true;
    } finally {
      const ended = performance.now();
      this.restUntil = ended + Math.min(10 * (ended - began), LONGEST_REST_MS);
      this.reading = undefined;
    }
  }
}
