// Tells `collect` what became of the requests that a page made for more rows.
import { once } from 'node:events';
import type { Page } from 'playwright';
import { taskLimits, type Task } from '../contract/task.ts';
import { getRequestTracker, type RequestTracker, type TrackedRequest } from './requests.ts';
import { isSecondTry } from './recovery.ts';
import { siteName } from './site.ts';

interface PageAccess {
  task: Task;
  page(): Page;
  /** Runs `work` under the deadline for reading a page. */
  read<T>(what: string, work: () => Promise<T>): Promise<T>;
}

/** An event stream never ends and an error's body is often left unread, so these two count as ended once answered. */
function hasEnded({ state, response }: TrackedRequest): boolean {
  if (state !== 'open') return true;
  if (!response) return false;
  return !response.ok() || (response.headers()['content-type'] ?? '').includes('event-stream');
}

export class Traffic {
  private readonly access: PageAccess;
  private readonly tracker: RequestTracker;
  private requests: TrackedRequest[] = [];
  /** The requests whose end has already been reported as progress. */
  private readonly reported = new WeakSet<TrackedRequest>();
  private ignoresNewRequests = false;

  private readonly onStart = (tracked: TrackedRequest): void => {
    // A second try takes the place of the first, whose failure then no longer counts.
    const isRetry = isSecondTry(tracked, this.requests);
    if (isRetry) this.requests = this.requests.filter(({ request }) => request.url() !== tracked.request.url());
    if (tracked.kind === 'data' && (isRetry || !this.ignoresNewRequests)) this.requests.push(tracked);
  };

  constructor(access: PageAccess) {
    this.access = access;
    this.tracker = getRequestTracker(access.page()).on('start', this.onStart);
  }

  close(): void {
    this.tracker.off('start', this.onStart);
  }

  /** Forgets the requests that have ended or, with `all`, every one. */
  forget(all = false): void {
    this.ignoresNewRequests = false;
    this.requests = all ? [] : this.requests.filter((each) => !hasEnded(each));
  }

  /** True if some request has failed or has no answer yet. */
  get hasFailure(): boolean {
    return this.requests.some(({ response }) => !response || response.status() >= 400);
  }

  /**
   * True if a request to the site of `url` has failed or has no answer yet. Other sites are ignored, because scrolling
   * also sets off analytics. A 400 or a 404 is no failure here, because many lists end with one.
   */
  hasFailureAt(url: string): boolean {
    return this.requests.some(({ request, response }) => {
      if (siteName(request.url()) !== siteName(url)) return false;
      if (response) return response.status() > 400 && response.status() !== 404;
      return request.failure()?.errorText !== 'net::ERR_ABORTED';
    });
  }

  /** The time at which to give up on rows that are requested now. */
  deadline(): number {
    return performance.now() + taskLimits(this.access.task).actionSeconds * 1000;
  }

  /**
   * Waits until one more request has ended. Returns false if none is left, or if the deadline passes first.
   * New requests are ignored from now until `forget`, because a page that polls would otherwise never be done.
   */
  async waitForProgress(deadline: number): Promise<boolean> {
    this.ignoresNewRequests = true;
    const awaited = this.requests.filter((each) => !this.reported.has(each));
    while (awaited.length > 0 && !awaited.some(hasEnded) && performance.now() < deadline) {
      // Each wait is short, so that it stays within the read deadline and a stopped trial ends promptly.
      const ms = Math.min(250, deadline - performance.now(), taskLimits(this.access.task).readSeconds * 500);
      const signal = AbortSignal.timeout(Math.max(1, Math.ceil(ms)));
      await this.access.read('Waiting for more rows', () => once(this.tracker, 'update', { signal }).catch(() => {}));
    }
    const ended = awaited.filter(hasEnded);
    for (const each of ended) this.reported.add(each);
    return ended.length > 0;
  }
}
