// Records the requests and WebSocket messages that are sent or held, and the status of each response.
import type { BrowserContext, Request, Response, WebSocket } from 'playwright';
import { forEveryPage, type Cleanup } from '../cleanup.ts';
import { outsideAllow } from '../guards/allow.ts';
import { isWrite, type Middleware } from '../middleware.ts';
import { isWeb, type Origins } from '../origins.ts';
import type { RecordStatus, StageLog } from './log.ts';
import { withoutFragment } from '../../../agent/values/url.ts';

/** This goes first in the chain, so that it sees the outcome of every guard. */
export function holdRecorder(log: StageLog): Middleware {
  return async (request, next) => {
    const outcome = await next();
    if (outcome.kind === 'hold') log.held(request, outcome);
    return outcome;
  };
}

function onResponses(context: BrowserContext, cleanup: Cleanup, listener: (response: Response) => void): void {
  context.on('response', listener);
  cleanup.add(() => context.off('response', listener));
}

/** This goes last in the chain, so that it sees only the requests that leave. `listenForSockets` records WebSockets. */
export function requestRecorder(context: BrowserContext, log: StageLog, cleanup: Cleanup): Middleware {
  // Pausing a response costs time, so the status of a read comes from Playwright's event for the same address.
  const unanswered = new Map<string, RecordStatus[]>();
  const keyOf = (method: string, url: string): string => `${method} ${withoutFragment(url)}`;
  onResponses(context, cleanup, (response) => {
    const recordStatus = unanswered.get(keyOf(response.request().method(), response.url()))?.pop();
    recordStatus?.(response.status());
  });

  return async (request, next) => {
    const recordStatus = request.type === 'socket' ? undefined : log.sent(request);
    if (!recordStatus) return next();
    if (!isWrite(request.method)) {
      const key = keyOf(request.method, request.url);
      unanswered.set(key, [...(unanswered.get(key) ?? []), recordStatus]);
      return next();
    }
    // Two writes to one address may differ in their bodies, so each waits for its own response.
    const outcome = await next({ withResponse: true });
    if (outcome.kind === 'respond') recordStatus(outcome.status);
    return outcome;
  };
}

export function listenForRequests(context: BrowserContext, log: StageLog, cleanup: Cleanup): void {
  const unanswered = new WeakMap<Request, RecordStatus | undefined>();
  function onRequest(request: Request): void {
    const url = request.url();
    if (!isWeb(url)) return;
    const body = request.postData() ?? undefined;
    unanswered.set(request, log.sent({ method: request.method(), url, headers: request.headers(), body }));
  }
  context.on('request', onRequest);
  cleanup.add(() => context.off('request', onRequest));
  onResponses(context, cleanup, (response) => unanswered.get(response.request())?.(response.status()));
}

/** This also hears sockets that were not intercepted, such as a worker's. The filter stops those outside `allow`. */
export function listenForSockets(context: BrowserContext, allow: Origins | undefined, log: StageLog, cleanup: Cleanup) {
  function onSocket(socket: WebSocket): void {
    const url = socket.url();
    if (allow && !allow.has(url)) log.held({ method: 'GET', url }, outsideAllow(allow));
    else log.sent({ method: 'GET', url });
    socket.on('framesent', ({ payload }) => log.sent({ method: 'WS', url, body: payload.toString() }));
  }
  forEveryPage(context, cleanup, {
    add: (page) => page.on('websocket', onSocket),
    remove: (page) => page.off('websocket', onSocket),
  });
}
