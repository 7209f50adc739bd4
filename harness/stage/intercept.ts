// Pauses a context's traffic, asks a middleware what to do with it, and carries out the outcome.
// Requests are paused for the whole browser, because Playwright's `route` misses redirects, workers and beacons.
import type { Browser, BrowserContext, CDPSession, Frame, WebSocketRoute } from 'playwright';
import { withTimeout } from './cleanup.ts';
import type { BrowserRequest, Middleware, Next, RequestOutcome } from './middleware.ts';

/** What can be intercepted. `requests` is everything but WebSockets, so it includes `documents` and `files`. */
export type Traffic = 'requests' | 'documents' | 'files' | 'sockets';

interface InterceptOptions {
  traffic: Set<Traffic>;
  middleware: Middleware;
  /** False lets the requests of the browser's other contexts pass untouched. */
  wholeBrowser: boolean;
}

/** The parts of Chromium's `Fetch.requestPaused` event that are used here. */
interface PausedEvent {
  requestId: string;
  frameId: string;
  resourceType: string;
  redirectedRequestId?: string;
  request: Pick<BrowserRequest, 'method' | 'url' | 'headers'> & {
    postData?: string;
    postDataEntries?: { bytes?: string }[];
  };
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: { name: string; value: string }[];
}

interface FrameTree {
  frame: { id: string };
  childFrames?: FrameTree[];
}

const FRAME_SEARCH_MS = 2000;
const SEND: RequestOutcome = { kind: 'send' };
const BLOCK: RequestOutcome = { kind: 'hold', why: 'a middleware failed' };

function fetchPatterns(traffic: Set<Traffic>): { urlPattern?: string; resourceType?: 'Document' }[] {
  if (traffic.has('requests')) return [{ urlPattern: '*' }];
  return [
    ...(traffic.has('documents') ? [{ resourceType: 'Document' as const }] : []),
    ...(traffic.has('files') ? [{ urlPattern: 'file:*' }] : []),
  ];
}

/** Calls `ask` once for each renderer process. A frame that shares its parent's process gives undefined. */
function askRenderers<T>(context: BrowserContext, ask: (cdp: CDPSession) => Promise<T>): Promise<(T | undefined)[]> {
  const askFrame = async (frame: Frame): Promise<T> => {
    const session = await context.newCDPSession(frame);
    return ask(session).finally(() => session.detach());
  };
  const frames = context.pages().flatMap((page) => page.frames());
  return Promise.all(frames.map((frame) => askFrame(frame).catch(() => undefined)));
}

/** Returns true if the renderers do not answer in time, so that a busy page cannot get a request past the guards. */
async function hasFrame(context: BrowserContext, id: string): Promise<boolean> {
  const isIn = (tree: FrameTree): boolean => tree.frame.id === id || (tree.childFrames ?? []).some(isIn);
  const search = askRenderers(context, async (session) => isIn((await session.send('Page.getFrameTree')).frameTree));
  const answers = await withTimeout(search, FRAME_SEARCH_MS);
  return answers === undefined || answers.includes(true);
}

/** Only a page can tell its context's id, so this waits for the first one. */
async function readContextId(context: BrowserContext): Promise<string | undefined> {
  const page = context.pages()[0] ?? (await context.waitForEvent('page', { timeout: 0 }));
  const session = await context.newCDPSession(page);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  // Detaching waits for a page load that is under way, and that load may be waiting for this id.
  session.detach().catch(() => undefined);
  return targetInfo.browserContextId;
}

function toRequest({ request, resourceType, redirectedRequestId }: PausedEvent): BrowserRequest {
  const { method, url, headers, postData, postDataEntries } = request;
  const parts = postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'));
  const body = parts ? Buffer.concat(parts).toString() : postData;
  const type = resourceType === 'Document' ? 'document' : 'resource';
  const data = resourceType === 'XHR' || resourceType === 'Fetch';
  return { type, method, url, headers, body, data, redirected: redirectedRequestId !== undefined };
}

function toOutcome(session: CDPSession, event: PausedEvent): RequestOutcome {
  const { requestId, responseStatusCode: status, responseHeaders = [] } = event;
  if (status === undefined) return { kind: 'fail' };
  const headers = new Map<string, string>();
  for (const { name, value } of responseHeaders) {
    const earlier = headers.get(name.toLowerCase());
    headers.set(name.toLowerCase(), earlier === undefined ? value : `${earlier}\n${value}`);
  }
  async function body(): Promise<Buffer> {
    const content = await session.send('Fetch.getResponseBody', { requestId });
    return Buffer.from(content.body, content.base64Encoded ? 'base64' : 'utf8');
  }
  return { kind: 'respond', status, headers: Object.fromEntries(headers), body };
}

async function carryOut(session: CDPSession, event: PausedEvent, outcome: RequestOutcome): Promise<unknown> {
  const { requestId } = event;
  switch (outcome.kind) {
    case 'send':
      return session.send('Fetch.continueRequest', { requestId });
    case 'fail':
      return session.send('Fetch.failRequest', { requestId, errorReason: 'ConnectionReset' });
    case 'hold': {
      // An aborted page load leaves the tab where it was. Any other reason would show an error page.
      const errorReason = event.resourceType === 'Document' ? 'Aborted' : 'BlockedByClient';
      return session.send('Fetch.failRequest', { requestId, errorReason });
    }
    case 'respond': {
      const responseHeaders = Object.entries(outcome.headers).flatMap(([name, lines]) =>
        lines.split('\n').map((value) => ({ name, value })),
      );
      const body = Buffer.from(await outcome.body()).toString('base64');
      return session.send('Fetch.fulfillRequest', { requestId, responseCode: outcome.status, responseHeaders, body });
    }
  }
}

/** Returns a function that stops intercepting. */
export async function interceptRequests(
  context: BrowserContext,
  browser: Browser,
  { traffic, middleware, wholeBrowser }: InterceptOptions,
): Promise<() => Promise<void>> {
  const contextId = readContextId(context);
  // If the id cannot be read, each request that needs it is blocked.
  contextId.catch(() => undefined);
  const session = await browser.newBrowserCDPSession();
  const frames = new Map<string, Promise<{ isOurs: boolean; isTab: boolean }>>();
  const awaitingResponse = new Map<string, (event: PausedEvent) => void>();

  async function findTarget(targetId: string) {
    const found = await session.send('Target.getTargetInfo', { targetId }).catch(() => undefined);
    return found?.targetInfo;
  }

  async function identifyFrame(frameId: string): Promise<{ isOurs: boolean; isTab: boolean }> {
    const target = await findTarget(frameId);
    const isTab = target?.type === 'page';
    if (wholeBrowser) return { isOurs: true, isTab };
    if (target) return { isOurs: target.browserContextId === (await contextId), isTab };
    const isOnlyContext = browser.contexts().every((each) => each === context);
    return { isOurs: isOnlyContext || (await hasFrame(context, frameId)), isTab };
  }

  async function runMiddleware(event: PausedEvent, send: Next): Promise<RequestOutcome> {
    const frame = frames.get(event.frameId) ?? identifyFrame(event.frameId);
    frames.set(event.frameId, frame);
    const { isOurs, isTab } = await frame;
    if (!isOurs) return SEND;
    const request = toRequest(event);
    if (!isTab || request.type !== 'document') return middleware(request, send);
    // A `view-source:` page is loaded by an ordinary request, and only the tab's address has the prefix.
    const tab = await findTarget(event.frameId);
    const url = tab?.url.startsWith(`view-source:${request.url}`) ? tab.url : request.url;
    return middleware({ ...request, url, navigation: true }, send);
  }

  async function onRequest(event: PausedEvent): Promise<void> {
    const { requestId } = event;
    let fromSite: RequestOutcome | undefined;
    const send: Next = async (options) => {
      if (!options?.withResponse) return SEND;
      const response = new Promise<PausedEvent>((resolve) => awaitingResponse.set(requestId, resolve));
      await session.send('Fetch.continueRequest', { requestId, interceptResponse: true });
      fromSite = toOutcome(session, await response);
      return fromSite;
    };
    try {
      const outcome = await runMiddleware(event, send);
      // A response that no middleware replaced streams on to the page, without its body being read here.
      await carryOut(session, event, outcome === fromSite ? SEND : outcome);
    } catch {
      // Blocking fails too if the page has cancelled the request or closed, and then there is nothing left to do.
      await carryOut(session, event, BLOCK).catch(() => undefined);
    } finally {
      awaitingResponse.delete(requestId);
    }
  }

  session.on('Fetch.requestPaused', (event) => {
    const isResponse = event.responseStatusCode !== undefined || event.responseErrorReason !== undefined;
    if (!isResponse) return void onRequest(event);
    const onResponse = awaitingResponse.get(event.requestId);
    if (onResponse) onResponse(event);
    else carryOut(session, event, SEND).catch(() => undefined);
  });
  await session.send('Fetch.enable', { patterns: fetchPatterns(traffic) });
  // A document that is already open is not intercepted until its own Fetch settings change, so this changes them.
  await askRenderers(context, (renderer) =>
    renderer.send('Fetch.enable', { patterns: [{ urlPattern: 'proofrun:none' }] }),
  );
  return () => session.detach().catch(() => undefined);
}

/** Returns a function that lets every WebSocket through again, because Playwright cannot remove the route. */
export async function interceptSockets(context: BrowserContext, middleware: Middleware): Promise<() => void> {
  let isActive = true;

  async function maySend(method: string, url: string, body?: string): Promise<boolean> {
    const outcome = await middleware({ type: 'socket', method, url, body }, async () => SEND).catch(() => BLOCK);
    return outcome.kind === 'send';
  }

  async function onSocket(socket: WebSocketRoute): Promise<void> {
    if (!(await maySend('GET', socket.url())))
      return socket.close({ code: 1008, reason: 'Held back by Proofrun' }).catch(() => undefined);
    const server = socket.connectToServer();
    async function forward(message: string | Buffer): Promise<void> {
      if (!isActive || (await maySend('WS', socket.url(), message.toString()))) server.send(message);
    }
    // The queue keeps messages in order while one of them waits for the operator.
    let queue = Promise.resolve();
    socket.onMessage((message) => (queue = queue.then(() => forward(message))));
  }

  await context.routeWebSocket(() => isActive, onSocket);
  return () => (isActive = false);
}
