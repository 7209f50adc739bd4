// The trials on disk, saved or still running, as the viewer lists and streams them.
import { readdirSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SavedTrial } from '../grade/record.ts';
import { EVENTS_FILE, isTrial, readEvents, readTrial, RECORD_FILE, runDir, UNFINISHED } from '../run/store.ts';
import type { Ending, TrialEntry } from './api.ts';

const LISTED = 200;
const POLL_MS = 80;
const CHUNK_BYTES = 1 << 20;

const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function newestFirst(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const folders = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const dated = folders.map(({ name }) => ({ path: join(dir, name), at: modified(join(dir, name)) }));
  return dated.sort((a, b) => b.at - a.at).map(({ path }) => path);
}

export function savedRuns(): string[] {
  return newestFirst(runDir(''));
}

function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}

function endingOf(trial: SavedTrial, seq: number): Ending {
  const { outcome, claimed, status, reason, findings, error, checks, table, steps, startedAt, ms } = trial;
  const wrong = (table?.rows ?? []).flatMap(({ actual: row, wrong: columns, expected }) =>
    row === undefined ? [] : columns.map((column) => ({ row, column, expected: expected?.[column] ?? null })),
  );
  const at = new Date(Date.parse(startedAt) + ms).toISOString();
  return {
    type: 'end',
    seq,
    at,
    step: steps.at(-1)?.step ?? 0,
    outcome,
    claimed,
    status,
    reason,
    findings,
    error,
    checks,
    wrong,
  };
}

export class Trials {
  private readonly runs: () => string[];
  private readonly known = new Map<string, { at: number; entry: TrialEntry; pid?: number }>();

  /** `runs` gives the runs' folders, newest first. */
  constructor(runs: () => string[]) {
    this.runs = runs;
  }

  /** Names are looked up and never joined to a path unchecked, so no request reaches another folder. */
  find(run: string, trial: string): string | undefined {
    const dir = this.runs().find((each) => basename(each) === run);
    return dir && readdirSync(dir).includes(trial) && isTrial(join(dir, trial)) ? join(dir, trial) : undefined;
  }

  list(): TrialEntry[] {
    const entries: TrialEntry[] = [];
    for (const run of this.runs()) {
      if (entries.length >= LISTED) break;
      const dirs = newestFirst(run)
        .filter(isTrial)
        .slice(0, LISTED - entries.length);
      entries.push(...dirs.map((dir) => this.entry(dir)));
    }
    return entries.sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  entry(dir: string): TrialEntry {
    const at = modified(join(dir, RECORD_FILE));
    let known = this.known.get(dir);
    if (known?.at !== at || (known.entry.outcome === 'error' && known.pid === undefined)) {
      known = { at, ...describe(dir, at) };
      this.known.set(dir, known);
    }
    return isAlive(known.pid) ? { ...known.entry, outcome: 'running' } : known.entry;
  }

  /** Each event as a line of JSON, numbered from 0, and last an Ending. A line that is not JSON is passed on as it is. */
  async *stream(dir: string, signal: AbortSignal): AsyncGenerator<string> {
    const file = await open(join(dir, EVENTS_FILE)).catch(() => undefined);
    const decoder = new TextDecoder();
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let rest = '';
    let count = 0;
    try {
      while (file && !signal.aborted) {
        const running = this.entry(dir).outcome === 'running';
        const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES);
        const lines = (rest + decoder.decode(buffer.subarray(0, bytesRead), { stream: true })).split('\n');
        rest = lines.pop() ?? '';
        for (const line of lines.filter((each) => !each.startsWith('{"type":"end"'))) {
          count++;
          yield line;
        }
        if (bytesRead > 0) continue;
        if (!running) break;
        await sleep(POLL_MS);
      }
    } finally {
      await file?.close();
    }
    if (signal.aborted) return;
    const trial = readTrial(dir);
    const { id, task, agent, source, startedAt } = trial;
    if (count === 0)
      yield JSON.stringify({ type: 'start', seq: count++, at: startedAt, step: 0, id, task, agent, source });
    yield JSON.stringify(endingOf(trial, count));
  }
}

function describe(dir: string, at: number): { entry: TrialEntry; pid?: number } {
  const key = `${basename(join(dir, '..'))}/${basename(dir)}`;
  try {
    const { id, drafted, task, trial, planned, source, outcome, startedAt, error } = readTrial(dir);
    const title = drafted ? task.goal : planned > 1 ? `${id}, trial ${trial}` : id;
    const start = error === UNFINISHED ? readEvents(dir)[0] : undefined;
    return { entry: { key, title, source, outcome, startedAt }, pid: start?.type === 'start' ? start.pid : undefined };
  } catch {
    // One damaged folder must not hide the others. Opening it shows what is wrong.
    const startedAt = new Date(at).toISOString();
    return { entry: { key, title: `${basename(dir)} (damaged)`, source: 'external', outcome: 'error', startedAt } };
  }
}
