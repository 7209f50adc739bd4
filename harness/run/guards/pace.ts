// Spaces out page loads from one host, across processes, and shares a site's Retry-After among them.
// There is no lock to go stale: each process appends a line to the host's log, and all read the same order from it.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isLoopback, isWeb } from './origins.ts';

const DEFAULT_SECONDS = 1;
/** A log covers an hour, and the one before it is read too. Nothing waits longer. */
const HOUR = 3_600_000;

interface Entry {
  /** A load that wants to start at `at`, `gap` ms after the one before. */
  id?: string;
  gap?: number;
  /** Without an id: the site answered with this status, and wants nothing before `at`. */
  status?: number;
  at: number;
}

export interface Backoff {
  status: number;
  seconds: number;
}

/** Seconds between loads from this address's host; 0 when it is not paced. */
export function paceFor(url: string | undefined, pace: number | undefined): number {
  if (url === undefined || !isWeb(url)) return pace ?? 0;
  return pace ?? (isLoopback(new URL(url).hostname) ? 0 : DEFAULT_SECONDS);
}

const folder = (): string => join(tmpdir(), `proofrun-pace-${process.getuid?.() ?? 'user'}`);
const hourNow = (): number => Math.floor(Date.now() / HOUR);
const logOf = (url: string, hour: number): string =>
  join(folder(), `${hour}-${new URL(url).host.replace(/[^\w.-]/g, '_').slice(-200)}`);

function append(url: string, entry: Entry): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  for (const name of readdirSync(folder()))
    if (Number.parseInt(name) < hourNow() - 1) rmSync(join(folder(), name), { force: true });
  appendFileSync(logOf(url, hourNow()), `\n${JSON.stringify(entry)}`);
}

function orNothing<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** A log that is missing, or a line that a killed process left unfinished, counts for nothing. */
function entriesOf(url: string): Entry[] {
  return [hourNow() - 1, hourNow()]
    .flatMap((hour) => orNothing(() => readFileSync(logOf(url, hour), 'utf8').split('\n')))
    .flatMap((line) => orNothing(() => [JSON.parse(line) as Entry]));
}

function backoffOf(url: string): Backoff | undefined {
  const [latest] = entriesOf(url)
    .filter(({ id }) => id === undefined)
    .sort((a, b) => b.at - a.at);
  const seconds = ((latest?.at ?? 0) - Date.now()) / 1000;
  return seconds > 0 ? { status: latest?.status ?? 429, seconds } : undefined;
}

function reserve(url: string, seconds: number): number {
  const mine = randomUUID();
  append(url, { id: mine, gap: seconds * 1000, at: Date.now() });
  let start = 0;
  for (const { id, gap = 0, at } of entriesOf(url)) {
    if (id !== undefined) start = Math.max(at, start + gap);
    if (id === mine) break;
  }
  return start;
}

export function noteRetryAfter(url: string, status: number, header: string | undefined): void {
  if (header === undefined || (status !== 429 && status !== 503)) return;
  const at = /^\s*\d+\s*$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
  if (at > Date.now()) append(url, { status, at: Math.min(at, Date.now() + HOUR) });
}

interface Patience {
  /** The longest Retry-After to sit out. */
  seconds: number;
  signal: AbortSignal;
  onBackoff(backoff: Backoff): void;
}

/** Resolves when the load may start, or at once with a Retry-After that is too long to wait for. */
export async function awaitTurn(url: string, pace: number, patience: Patience): Promise<Backoff | undefined> {
  const { signal } = patience;
  for (let hasTurn = false; ;) {
    const backoff = backoffOf(url);
    if (!backoff && hasTurn) return undefined;
    if (backoff) patience.onBackoff(backoff);
    if (backoff && backoff.seconds > patience.seconds) return backoff;
    await delay(Math.max(0, backoff ? backoff.seconds * 1000 : reserve(url, pace) - Date.now()), undefined, { signal });
    hasTurn = !backoff;
  }
}
