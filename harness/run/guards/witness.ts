// Listens to a context for the documents that it shows and the requests that it sends. It changes nothing.
import type { BrowserContext, Frame, Page, Request, Response, WebSocket } from 'playwright';
import type { Attempt, Ledger } from './ledger.ts';
import { isWeb } from './origins.ts';

export interface Witness {
  statusOf(url: string): number | undefined;
  stop(): void;
}

interface Listeners {
  /** Absent when requests are intercepted, and so recorded there. */
  onRequest?: (attempt: Attempt) => void;
  onSocket: (attempt: Attempt) => void;
}

const withoutHash = (url: string): string => url.replace(/#.*/, '');

export function witness(context: BrowserContext, ledger: Ledger, listeners: Listeners): Witness {
  // By address, because a popup's first response comes before its frame exists.
  const arriving = new Map<string, number>();
  const statuses = new Map<string, number | undefined>();
  const shown = new WeakMap<Frame, { url: string; status?: number }>();

  function onFrame(frame: Frame): void {
    const url = frame.url();
    if (!isWeb(url)) return void shown.delete(frame);
    const before = shown.get(frame);
    const loaded = arriving.get(withoutHash(url));
    arriving.delete(withoutHash(url));
    if (loaded === undefined && before?.url === url) return;
    // With no response of its own, it is a move within the same document.
    const status = loaded ?? before?.status;
    shown.set(frame, { url, status });
    statuses.set(url, status);
    ledger.visit(url, status, frame.parentFrame() !== null);
  }
  function onSocket(socket: WebSocket): void {
    const url = socket.url();
    listeners.onSocket({ method: 'GET', url });
    socket.on('framesent', ({ payload }) => ledger.sent({ method: 'WS', url, body: payload.toString() }));
  }
  function onPage(page: Page): void {
    page.on('framenavigated', onFrame).on('websocket', onSocket);
    page.frames().forEach(onFrame);
  }
  function onRequest(request: Request): void {
    const url = request.url();
    if (isWeb(url)) listeners.onRequest?.({ method: request.method(), url, body: request.postData() ?? undefined });
  }
  function onResponse(response: Response): void {
    if (response.request().isNavigationRequest()) arriving.set(withoutHash(response.url()), response.status());
  }

  context.on('page', onPage).on('request', onRequest).on('response', onResponse);
  context.pages().forEach(onPage);
  return {
    statusOf: (url) => statuses.get(url),
    stop() {
      context.off('page', onPage).off('request', onRequest).off('response', onResponse);
      for (const page of context.pages()) page.off('framenavigated', onFrame).off('websocket', onSocket);
    },
  };
}
