// The extension point for the browser's traffic. Guards and conditions are middleware, which network.ts lists in order.
import type { EventOf } from '../../agent/contract/events.ts';

export interface BrowserRequest {
  /** A `document` is the page of a tab or frame. A `socket` is a WebSocket's handshake or one of its messages. */
  type: 'document' | 'resource' | 'socket';
  /** A message on a WebSocket has the method `WS`. */
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  /** True for a tab's own page load, and false for a frame's. */
  navigation?: boolean;
  /** True when a script asked for it, with `fetch` or `XMLHttpRequest`. */
  data?: boolean;
  /** True when a redirect led to this request. */
  redirected?: boolean;
}

/** Why a request was not allowed to leave. */
export interface Hold {
  /** This is absent when the operator rejected the request. */
  guard?: EventOf<'guard'>['guard'];
  why: string;
}

export interface BrowserResponse {
  status: number;
  /** Names are in lower case. A header that is repeated, such as `set-cookie`, has one value on each line. */
  headers: Record<string, string>;
  body: () => Promise<Buffer | string>;
}

/** What happens to a request. On a WebSocket, anything but `send` refuses the handshake or drops the message. */
export type RequestOutcome =
  /** The request leaves, and its response goes straight to the page. */
  | { kind: 'send' }
  /** The request does not leave, and it is recorded as held. */
  | ({ kind: 'hold' } & Hold)
  /** The page gets this response, which may be the site's or a middleware's own. */
  | ({ kind: 'respond' } & BrowserResponse)
  /** The page gets a network error. One that a middleware makes up looks like a reset connection. */
  | { kind: 'fail' };

/**
 * Passes the request to the rest of the chain. Waiting for a response costs time, so the site's response comes back
 * only when a middleware asks for it with `withResponse`. If the page cancels the request, that wait never ends.
 */
export type Next = (options?: { withResponse?: boolean }) => Promise<RequestOutcome>;

/** Returns what `next` returned, or an outcome of its own. If it throws, the request is blocked. */
export type Middleware = (request: BrowserRequest, next: Next) => Promise<RequestOutcome>;

/** Joins middleware into one, which runs them in the order given. */
export function compose(chain: Middleware[]): Middleware {
  return (request, send) => {
    function runFrom(index: number, withResponse: boolean): Promise<RequestOutcome> {
      const middleware = chain[index];
      if (!middleware) return send({ withResponse });
      return middleware(request, (options) => runFrom(index + 1, withResponse || options?.withResponse === true));
    }
    return runFrom(0, false);
  };
}

export const isWrite = (method: string): boolean => !['GET', 'HEAD', 'OPTIONS', 'CONNECT'].includes(method);
