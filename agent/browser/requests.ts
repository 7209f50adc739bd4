// Tracks a tab's requests from start to end. Settling, the tab's load state and `collect` all rely on this one tracker.
// The network does not tell which input or timer began a request. Only the page knows that: see in-page/activity.ts.
import { EventEmitter } from 'node:events';
import type { Page, Request, Response } from 'playwright';

export interface TrackedRequest {
  request: Request;
  /** `page` is the tab's own load, `part` is a script or a child frame, and `data` is a fetch or an XHR. */
  kind: 'page' | 'part' | 'data' | 'other';
  state: 'open' | 'finished' | 'failed';
  response?: Response;
}

const trackers = new WeakMap<Page, RequestTracker>();

export function getRequestTracker(page: Page): RequestTracker {
  const tracker = trackers.get(page);
  if (!tracker) throw new Error("The page is not one of the session's tabs.");
  return tracker;
}

/** Emits `start` for each new request, and `update` when one is answered or ends. */
export class RequestTracker extends EventEmitter<Record<'start' | 'update', [TrackedRequest]>> {
  private readonly page: Page;
  private readonly inFlight = new Map<Request, TrackedRequest>();
  private readonly workerScripts = new Set<string>();

  constructor(page: Page) {
    super();
    this.page = page;
    trackers.set(page, this);
    page.on('request', this.onRequest).on('response', this.onResponse);
    page.on('requestfinished', this.onFinished).on('requestfailed', this.onFailed);
  }

  close(): void {
    this.page.off('request', this.onRequest).off('response', this.onResponse);
    this.page.off('requestfinished', this.onFinished).off('requestfailed', this.onFailed);
  }

  get isLoadingParts(): boolean {
    return [...this.inFlight.values()].some(({ kind }) => kind === 'part');
  }

  /** Stops waiting for the scripts and frames that are loading, or only for those at `url`. */
  forgetParts(url?: string): void {
    for (const [request, { kind }] of this.inFlight)
      if (kind === 'part' && (url === undefined || request.url() === url)) this.inFlight.delete(request);
  }

  /** The page starts the request for a shared worker's script, but only the worker is told when it ends. */
  ignoreWorkerScript(url: string): void {
    this.workerScripts.add(url);
    this.forgetParts(url);
  }

  private classify(request: Request): TrackedRequest['kind'] {
    if (request.isNavigationRequest()) return request.frame() === this.page.mainFrame() ? 'page' : 'part';
    const type = request.resourceType();
    if (type === 'fetch' || type === 'xhr') return 'data';
    return type === 'script' && !this.workerScripts.has(request.url()) ? 'part' : 'other';
  }

  private update(request: Request, change: Partial<TrackedRequest>): void {
    const tracked = this.inFlight.get(request);
    if (!tracked) return;
    Object.assign(tracked, change);
    if (tracked.state !== 'open') this.inFlight.delete(request);
    this.emit('update', tracked);
  }

  private readonly onRequest = (request: Request): void => {
    const tracked: TrackedRequest = { request, kind: this.classify(request), state: 'open' };
    if (tracked.kind !== 'other') this.inFlight.set(request, tracked);
    this.emit('start', tracked);
  };
  private readonly onResponse = (response: Response): void => this.update(response.request(), { response });
  private readonly onFinished = (request: Request): void => this.update(request, { state: 'finished' });
  private readonly onFailed = (request: Request): void => this.update(request, { state: 'failed' });
}
