// A loopback proxy that holds `allow` for what interception cannot see: WebSockets, WebRTC over TCP, preconnects.
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { BrowserContextOptions } from 'playwright';
import { HarnessError } from '../../../agent/contract/errors.ts';
import { isLoopback, type Origins } from './origins.ts';

type Proxy = NonNullable<BrowserContextOptions['proxy']>;

interface Rule {
  allow: Origins;
  onRefused(request: { method: string; url: string }): void;
}

export interface Filter {
  /** For the context's `proxy` option. */
  proxy: Proxy;
  /** Until the returned function is called. At other times everything passes. */
  restrict(rule: Rule): () => void;
  close(): Promise<void>;
}

function upstreamUrl({ server, username, password }: Proxy): string {
  const address = server.includes('://') ? server : `http://${server}`;
  if (!URL.canParse(address) || !/^(https?|socks[45]?):/.test(address))
    throw new HarnessError(
      'proxy.server is not the address of an HTTP or SOCKS proxy, so `allow` cannot work behind it.',
    );
  // The browser leaves name resolution to a SOCKS5 proxy, and so must we.
  const url = new URL(address.replace(/^socks5:/, 'socks5h:'));
  if (username)
    Object.assign(url, { username: encodeURIComponent(username), password: encodeURIComponent(password ?? '') });
  return url.href;
}

/** Playwright's `bypass`: hosts, `.suffixes` and `*` patterns, each with an optional scheme and port. */
function bypasses(list: string, hostname: string, port: number): boolean {
  return list.split(/[,;]/).some((entry) => {
    const [, host = '', only] = /^(?:\w+:\/\/)?(.*?)(?::(\d+))?$/.exec(entry.trim().toLowerCase()) ?? [];
    if (only !== undefined && Number(only) !== port) return false;
    if (host === '<loopback>') return isLoopback(hostname);
    if (host === '<local>') return !hostname.includes('.');
    const pattern = host.replace(/^\./, '*.').replace(/[^\w*-]/g, '\\$&');
    return new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(hostname);
  });
}

/** `upstream` is the user's own proxy, which permitted traffic goes on to. */
export async function startFilter(upstream?: Proxy): Promise<Filter> {
  const { Server } = await import('proxy-chain');
  const upstreamProxyUrl = upstream && upstreamUrl(upstream);
  const rules = new Set<Rule>();
  const tunnels = new Map<Socket, { hostname: string; port: number }>();

  // A proxy's own error page would pass for the site's answer. A dropped connection reads as what it is.
  class Silent extends Server {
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

  const server = new Silent({
    host: '127.0.0.1',
    port: 0,
    prepareRequestFunction({ request: { socket, method = 'GET', url = '' }, hostname, port, isHttp }) {
      const broken = [...rules].find(({ allow }) => !(isHttp ? allow.has(url) : allow.hasEndpoint(hostname, port)));
      if (broken) {
        broken.onRefused({ method, url: isHttp ? url : new URL(`https://${hostname}:${port}`).href });
        throw new Error('Outside `allow`.');
      }
      if (!isHttp)
        tunnels.set(
          socket.once('close', () => tunnels.delete(socket)),
          { hostname, port },
        );
      return bypasses(upstream?.bypass ?? '', hostname, port) ? {} : { upstreamProxyUrl };
    },
  });
  // An upload may take as long as it would with no proxy.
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
