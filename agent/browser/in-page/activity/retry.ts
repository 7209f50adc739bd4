// Sends a page's own read once more if its connection broke, or if the site asked for that with Retry-After.
// Repeating the click that began the read could do its other work twice, and a reload would lose what was typed.
// Any other error is the site's answer, and the page gets it.
import { siteName } from '../../site.ts';
import { intercept } from './intercept.ts';

/** A longer wait would outlast settling. */
const MAX_WAIT_MS = 2000;
const REQUEST_EVENTS = ['readystatechange', 'progress', 'load', 'error', 'loadend'];

type Schedule = (callback: () => void, ms: number) => unknown;

function isOwnRead(method: unknown, address: unknown): boolean {
  const url = URL.parse(String(address), document.baseURI);
  const isOwn = url?.protocol.startsWith('http') === true && siteName(url.href) === siteName(location.href);
  return isOwn && String(method).toUpperCase() === 'GET';
}

/** Returns how long the site asks us to wait before the next try, if it asks for one soon. */
function askedWaitMs(status: number, retryAfter: () => string | null): number | undefined {
  if (status !== 503 && status !== 429) return undefined;
  const ms = Number(retryAfter() ?? Number.NaN) * 1000;
  return ms <= MAX_WAIT_MS ? ms : undefined;
}

function retryFetches(schedule: Schedule): void {
  intercept(window, 'fetch', (call, [resource, options]) => {
    const send = call as () => Promise<Response>;
    const request = resource instanceof Request ? resource : undefined;
    const method = (options as RequestInit | undefined)?.method ?? request?.method ?? 'GET';
    if (!isOwnRead(method, request?.url ?? resource)) return send();

    async function onResponse(response: Response): Promise<Response> {
      const ms = askedWaitMs(response.status, () => response.headers.get('retry-after'));
      if (ms === undefined) return response;
      await new Promise<void>((resolve) => schedule(resolve, ms));
      return send();
    }
    // A request that the page aborted fails with another kind of error.
    return send().then(onResponse, (error: unknown) => (error instanceof TypeError ? send() : Promise.reject(error)));
  });
}

interface Read {
  opening: Parameters<XMLHttpRequest['open']>;
  headers: [string, string][];
  /** While it is `waiting`, the page hears nothing of the try that failed. */
  state: 'first try' | 'waiting' | 'last try';
}

function retryXhrs(schedule: Schedule): void {
  const { prototype } = XMLHttpRequest;
  // oxlint-disable-next-line typescript/unbound-method -- They are kept unwrapped, so that a retry stays the same request.
  const { open, setRequestHeader, send } = prototype;
  const reads = new WeakMap<object, Read>();

  function sendAgain(request: XMLHttpRequest, read: Read): void {
    if (reads.get(request) !== read || read.state !== 'waiting') return;
    open.apply(request, read.opening);
    for (const header of read.headers) setRequestHeader.apply(request, header);
    read.state = 'last try';
    send.call(request);
  }

  function waitMs(request: XMLHttpRequest): number | undefined {
    const { readyState, status, timeout } = request;
    // A broken connection cannot be told from a timeout yet, so a request that has one is left alone.
    if (readyState === request.DONE && status === 0 && timeout === 0) return 0;
    return askedWaitMs(status, () => request.getResponseHeader('retry-after'));
  }

  function onEvent(event: Event): void {
    const request = event.target as XMLHttpRequest;
    const read = reads.get(request);
    const ms = read?.state === 'first try' ? waitMs(request) : undefined;
    if (read && ms !== undefined) {
      read.state = 'waiting';
      schedule(() => sendAgain(request, read), ms);
    }
    if (read?.state === 'waiting') event.stopImmediatePropagation();
  }

  // Listeners run in the order in which they were added, so ours are added before the page has the request.
  window.XMLHttpRequest = new Proxy(XMLHttpRequest, {
    construct(target, args, subclass) {
      const request = Reflect.construct(target, args, subclass) as XMLHttpRequest;
      for (const type of REQUEST_EVENTS) request.addEventListener(type, onEvent);
      return request;
    },
  });
  intercept(prototype, 'open', (call, args, self) => {
    const [method, address, isAsync = true] = args;
    reads.delete(self as object);
    if (isAsync && isOwnRead(method, address))
      reads.set(self as object, { opening: args as Read['opening'], headers: [], state: 'first try' });
    return call();
  });
  intercept(prototype, 'setRequestHeader', (call, args, self) => {
    call();
    reads.get(self as object)?.headers.push(args as [string, string]);
  });
  intercept(prototype, 'abort', (call, _, self) => {
    const read = reads.get(self as object);
    // Only a request that is under way fires the events that the page expects of an abort.
    if (read) sendAgain(self as XMLHttpRequest, read);
    reads.delete(self as object);
    return call();
  });
}

/** Call this before requests are tracked, so that both tries count as one piece of work. */
export function retryReads(schedule: Schedule): void {
  retryFetches(schedule);
  retryXhrs(schedule);
}
