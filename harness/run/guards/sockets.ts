// What pages send outside HTTP: WebSocket messages are held like writes, and WebRTC attempts are recorded.
import { randomUUID } from 'node:crypto';
import type { BrowserContext } from 'playwright';
import type { Ledger } from './ledger.ts';
import type { Origins } from './origins.ts';
import { outside, type Policy } from './policy.ts';

/** Playwright cannot remove this route, so the returned function makes it let everything through. */
export async function guardSockets(context: BrowserContext, policy: Policy, ledger: Ledger): Promise<() => void> {
  let active = true;
  await context.routeWebSocket(
    () => active,
    async (socket) => {
      const url = socket.url();
      const refusal = await policy.review({ method: 'GET', url });
      if (refusal) {
        ledger.held({ method: 'GET', url }, refusal);
        return socket.close({ code: 1008, reason: 'Held back by Proofrun' }).catch(() => undefined);
      }
      const server = socket.connectToServer();
      // Messages keep their order while one waits for the operator.
      let queue = Promise.resolve();
      const pass = async (message: string | Buffer): Promise<void> => {
        const attempt = { method: 'WS', url, body: message.toString() };
        const hold = active ? await policy.review(attempt) : undefined;
        if (hold) ledger.held(attempt, hold);
        else server.send(message);
      };
      socket.onMessage((message) => (queue = queue.then(() => pass(message))));
    },
  );
  return () => (active = false);
}

/** Runs in the page. */
function reportIceServers(binding: string): void {
  if (typeof RTCPeerConnection === 'undefined') return;
  window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct(target, args: [RTCConfiguration?], newTarget) {
      const report = Reflect.get(window, binding) as ((urls: string[]) => Promise<void>) | undefined;
      report?.((args[0]?.iceServers ?? []).flatMap(({ urls }) => urls)).catch(() => undefined);
      return Reflect.construct(target, args, newTarget) as RTCPeerConnection;
    },
  });
}

/** A browser flag and the filter do the stopping. UDP is dropped without a word, so only the page can tell us of it. */
export async function recordWebRtc(
  context: BrowserContext,
  allow: Origins,
  ledger: Ledger,
): Promise<() => Promise<unknown>> {
  const binding = `__proofrun${randomUUID().slice(0, 8)}`;
  const added = await Promise.all([
    context.exposeFunction(binding, (urls: unknown) => {
      for (const url of Array.isArray(urls) ? urls.slice(0, 20).map(String) : []) {
        const [, hostname = '', port = '3478'] = /^\w+:(\[.*]|[^:?]*)(?::(\d+))?/.exec(url) ?? [];
        if (!allow.hasEndpoint(hostname, Number(port))) ledger.held({ method: 'CONNECT', url }, outside(allow));
      }
    }),
    context.addInitScript(reportIceServers, binding),
  ]);
  return () => Promise.all(added.map((each) => each.dispose()));
}
