// The filter is a local proxy that enforces `allow` on what cannot be intercepted: WebSockets, WebRTC and preconnects.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Origins } from '../origins.ts';
import { chooseUpstream, type Proxy } from './upstream.ts';

interface Rule {
  allow: Origins;
  onRefused(request: { method: string; url: string }): void;
}

export interface Filter {
  /** Pass this as the context's `proxy` option. */
  proxy: Proxy;
  /** Applies the rule until the returned function is called. With no rule, everything passes. */
  restrict(rule: Rule): () => void;
  close(): Promise<void>;
}

/** `upstream` is the user's own proxy, if there is one. Allowed traffic goes to it, or to that of the proxy variables. */
export async function startFilter(upstream?: Proxy): Promise<Filter> {
  const { Server } = await import('proxy-chain');
  const upstreamFor = chooseUpstream(upstream);
  const rules = new Set<Rule>();
  const tunnels = new Map<Socket, { hostname: string; port: number }>();

  // The agent would mistake the proxy's error page for the site's answer, so this server drops the connection instead.
  class DroppingServer extends Server {
    override failRequest(request: IncomingMessage): void {
      request.socket.destroy();
    }

    override onRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
      const end = response.end.bind(response);
      response.end = ((...args: Parameters<typeof end>) =>
        response.headersSent ? end(...args) : response.destroy()) as typeof end;
      return super.onRequest(request, response);
    }
  }

  const server = new DroppingServer({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ request: { socket, method = 'GET', url = '' }, hostname, port, isHttp }) {
      const violated = [...rules].find(({ allow }) => !(isHttp ? allow.has(url) : allow.hasEndpoint(hostname, port)));
      if (violated) {
        violated.onRefused({ method, url: isHttp ? url : new URL(`https://${hostname}:${port}`).href });
        throw new Error('Outside `allow`.');
      }
      if (!isHttp) {
        tunnels.set(socket, { hostname, port });
        socket.once('close', () => tunnels.delete(socket));
      }
      return { upstreamProxyUrl: upstreamFor({ hostname, port, isHttp }) };
    },
  });
  // Node's default timeout would cut off a slow upload that works without the proxy.
  server.server.requestTimeout = 0;
  await server.listen();

  return {
    proxy: { server: `http://127.0.0.1:${server.port}`, bypass: '<-loopback>' },
    restrict(rule) {
      rules.add(rule);
      for (const [socket, { hostname, port }] of tunnels) if (!rule.allow.hasEndpoint(hostname, port)) socket.destroy();
      return () => void rules.delete(rule);
    },
    close: () => server.close(true),
  };
}
