// The requests that a page makes for more rows: which are under way, and which have failed.
import type { Page, Request, Response } from 'playwright';
import { limitsOf } from '../../contract/task.ts';
import type { CollectHost } from './host.ts';

interface Asked {
  /** The HTTP status, or 0 if the request broke off. */
  status?: number;
  ended: boolean;
  /** Its end has been reported as progress. */
  heeded?: boolean;
}

const siteOf = (url: string): string => URL.parse(url)?.hostname.split('.').slice(-2).join('.') ?? '';

export class Traffic {
  readonly #host: CollectHost;
  readonly #page: Page;
  readonly #requests = new Map<Request, Asked>();
  #sealed = false;
  #wake?: () => void;

  readonly #onRequest = (request: Request): void => {
    if (!this.#sealed && /^(fetch|xhr)$/.test(request.resourceType())) this.#requests.set(request, { ended: false });
  };

  readonly #onResponse = (response: Response): void => {
    const asked = this.#requests.get(response.request());
    if (asked) asked.status = response.status();
    // A stream never ends, and the body of an error is often left unread.
    if (!response.ok() || response.headers()['content-type']?.includes('event-stream')) this.#onEnd(response.request());
  };

  readonly #onEnd = (request: Request): void => {
    const asked = this.#requests.get(request);
    if (asked) Object.assign(asked, { ended: true, status: asked.status ?? 0 });
    this.#wake?.();
  };

  constructor(host: CollectHost) {
    this.#host = host;
    this.#page = host.page();
    this.#page.on('request', this.#onRequest).on('response', this.#onResponse);
    this.#page.on('requestfinished', this.#onEnd).on('requestfailed', this.#onEnd);
  }

  close(): void {
    this.#page.off('request', this.#onRequest).off('response', this.#onResponse);
    this.#page.off('requestfinished', this.#onEnd).off('requestfailed', this.#onEnd);
  }

  /** Forgets the requests that have ended or, with `all`, every one. */
  forget(all = false): void {
    this.#sealed = false;
    for (const [request, { ended }] of this.#requests) if (all || ended) this.#requests.delete(request);
  }

  /** Some request has failed or has no answer yet. */
  get unmet(): boolean {
    return [...this.#requests.values()].some(({ status }) => !status || status >= 400);
  }

  /** The same for the site's own requests, as scrolling sets off trackers too. Many lists end with a 404. */
  unmetAt(url: string): boolean {
    return [...this.#requests].some(
      ([request, { status }]) =>
        siteOf(request.url()) === siteOf(url) &&
        (status ? status > 400 && status !== 404 : request.failure()?.errorText !== 'net::ERR_ABORTED'),
    );
  }

  /** When the wait for rows that were asked for just now must end. */
  deadline(): number {
    return performance.now() + limitsOf(this.#host.task).actionSeconds * 1000;
  }

  /**
   * Waits until a request that is under way ends. False if there is none, or no time is left.
   * Requests made from now until `forget` do not count, or a page that polls would never be done.
   */
  async progress(deadline: number): Promise<boolean> {
    this.#sealed = true;
    const open = [...this.#requests.values()].filter(({ heeded }) => !heeded);
    // One may have ended since the caller last looked at the page.
    while (open.length > 0 && !open.some(({ ended }) => ended) && performance.now() < deadline) {
      // In short turns, so that a trial that is stopped does not wait on.
      const ms = Math.min(250, deadline - performance.now(), limitsOf(this.#host.task).readSeconds * 500);
      await this.#host.read(
        'Waiting for more rows',
        () =>
          new Promise<void>((resolve) => {
            this.#wake = resolve;
            setTimeout(resolve, ms);
          }),
      );
    }
    for (const asked of open) asked.heeded = asked.ended;
    return open.some(({ ended }) => ended);
  }
}
