// Spaces out the page loads from one host across all processes, and makes them all obey the host's Retry-After.
// Each process appends lines to the host's file, and all read them in the same order, so there is no lock to go stale.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorMessage } from '../../../agent/contract/errors.ts';
import { parseJson } from '../../../agent/contract/json.ts';
import { taskLimits, type Task } from '../../../agent/contract/task.ts';
import { orUndefined } from '../cleanup.ts';
import type { BrowserResponse, Middleware, RequestOutcome } from '../middleware.ts';
import { isLoopback, isWeb } from '../origins.ts';
import type { StageLog } from '../recorders/log.ts';

const DEFAULT_SECONDS = 1;
/** Each host has one pacing file per hour. We read this hour's and the last, so no wait may exceed an hour. */
const HOUR_MS = 3_600_000;

/** A page load that wants to start at the time `at`, and at least `gap` ms after the load before it. */
type LoadLine = { id: string; gap: number; at: number };
/** A response in which the site asked for no more requests before the time `at`. */
type RetryAfterLine = { status: number; at: number };
type Line = LoadLine | RetryAfterLine;

interface Backoff {
  status: number;
  seconds: number;
}

/** Returns the seconds between page loads from this address's host, or 0 if it is not paced. */
export function paceFor(url: string | undefined, pace: number | undefined): number {
  if (pace !== undefined) return pace;
  const isRemote = url !== undefined && isWeb(url) && !isLoopback(new URL(url).hostname);
  return isRemote ? DEFAULT_SECONDS : 0;
}

const folder = (): string => join(tmpdir(), `proofrun-pace-${process.getuid?.() ?? 'user'}`);
const currentHour = (): number => Math.floor(Date.now() / HOUR_MS);
const hostFile = (url: string, hour: number): string =>
  join(folder(), `${hour}-${new URL(url).host.replace(/[^\w.-]/g, '_').slice(-200)}`);

function appendLine(url: string, line: Line): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  const expired = readdirSync(folder()).filter((name) => Number.parseInt(name) < currentHour() - 1);
  for (const name of expired) rmSync(join(folder(), name), { force: true });
  appendFileSync(hostFile(url, currentHour()), `\n${JSON.stringify(line)}`);
}

/** Skips a file that does not exist, and a line that a killed process left unfinished. */
function readLines(url: string): Line[] {
  return [currentHour() - 1, currentHour()]
    .flatMap((hour) => orUndefined(() => readFileSync(hostFile(url, hour), 'utf8').split('\n')) ?? [])
    .flatMap((text) => (parseJson(text) as Line | undefined) ?? []);
}

function currentBackoff(url: string): Backoff | undefined {
  const [latest] = readLines(url)
    .filter((line) => 'status' in line)
    .sort((a, b) => b.at - a.at);
  if (!latest || latest.at <= Date.now()) return undefined;
  return { status: latest.status, seconds: (latest.at - Date.now()) / 1000 };
}

/** Joins the host's queue, and returns the time at which this load may start. */
function reserveTurn(url: string, seconds: number): number {
  const ownId = randomUUID();
  appendLine(url, { id: ownId, gap: seconds * 1000, at: Date.now() });
  let start = 0;
  for (const { id, gap, at } of readLines(url).filter((line) => 'id' in line)) {
    start = Math.max(at, start + gap);
    if (id === ownId) break;
  }
  return start;
}

function shareRetryAfter(url: string, { status, headers }: BrowserResponse): void {
  const header = headers['retry-after'];
  if (header === undefined || (status !== 429 && status !== 503)) return;
  const at = /^\s*\d+\s*$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
  if (at > Date.now()) appendLine(url, { status, at: Math.min(at, Date.now() + HOUR_MS) });
}

/** Gives the site's last refusal again, without asking the site. */
function repeatRefusal(url: string, backoff: Backoff): RequestOutcome {
  const seconds = String(Math.ceil(backoff.seconds));
  const text = `Proofrun did not send this request: ${new URL(url).host} answered an earlier one with ${backoff.status} and asked for ${seconds} s more.`;
  const headers = { 'content-type': 'text/plain', 'retry-after': seconds };
  return { kind: 'respond', status: backoff.status, headers, body: async () => text };
}

export function paceGuard(task: Task, log: StageLog, signal: AbortSignal): Middleware {
  // A longer wait would leave the action too little time to load the page.
  const longestWaitSeconds = (taskLimits(task).actionSeconds * 2) / 3;
  const wait = (ms: number): Promise<void> => delay(Math.max(0, ms), undefined, { signal });

  /** Resolves when the load may start. If a Retry-After is too long to wait for, it returns that at once. */
  async function waitForTurn(url: string): Promise<Backoff | undefined> {
    for (;;) {
      const backoff = currentBackoff(url);
      if (backoff) {
        const { status, seconds } = backoff;
        log.warn(
          `${new URL(url).host} answered ${status} with Retry-After, so no page is loaded from it for ${Math.ceil(seconds)} s.`,
        );
        if (seconds > longestWaitSeconds) return backoff;
        await wait(seconds * 1000);
      } else {
        await wait(reserveTurn(url, paceFor(url, task.pace)) - Date.now());
        if (!currentBackoff(url)) return undefined;
      }
    }
  }

  /** If the shared files cannot be written, the trial goes on without pacing. */
  async function warnOnError<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      log.warn(`Page loads are not being paced: ${errorMessage(error)}`);
      return undefined;
    }
  }

  return async ({ type, url, navigation, redirected }, next) => {
    if (type !== 'document' || paceFor(url, task.pace) <= 0) return next();
    const backoff = navigation && !redirected && (await warnOnError(() => waitForTurn(url)));
    if (backoff) return repeatRefusal(url, backoff);
    const outcome = await next({ withResponse: true });
    if (outcome.kind === 'respond') await warnOnError(() => shareRetryAfter(url, outcome));
    return outcome;
  };
}
