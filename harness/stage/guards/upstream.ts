// Decides which proxy the filter sends a request on to: Playwright's `proxy` option, or else the proxy variables.
import { BlockList, isIP } from 'node:net';
import type { BrowserContextOptions } from 'playwright';
import { HarnessError } from '../../../agent/contract/errors.ts';
import { proxiesFor } from '../../../agent/model/proxy.ts';
import { matchesWildcard } from '../../../agent/values/wildcard.ts';
import { isLoopback } from '../origins.ts';

export type Proxy = NonNullable<BrowserContextOptions['proxy']>;

/** `isHttp` is false for a tunnel, which carries https and WebSockets. */
interface Destination {
  hostname: string;
  port: number;
  isHttp: boolean;
}

function upstreamUrl({ server, username, password }: Proxy): string {
  const address = server.includes('://') ? server : `http://${server}`;
  if (!URL.canParse(address) || !/^(https?|socks[45]?):/.test(address))
    throw new HarnessError(
      'proxy.server is not the address of an HTTP or SOCKS proxy, so `allow` cannot work behind it.',
    );
  // The browser lets a SOCKS5 proxy resolve host names. The scheme `socks5h` makes the filter do the same.
  const url = new URL(address.replace(/^socks5:/, 'socks5h:'));
  if (username)
    Object.assign(url, { username: encodeURIComponent(username), password: encodeURIComponent(password ?? '') });
  return url.href;
}

function isInSubnet(subnet: string, hostname: string): boolean {
  const [network = '', bits = ''] = subnet.split('/');
  const address = hostname.replace(/^\[|]$/g, '');
  const version = isIP(network);
  const family = version === 4 ? 'ipv4' : 'ipv6';
  if (version === 0 || !/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}

/** An entry is a subnet, or else a host, a `.suffix` or a `*` pattern that may have a scheme and port. */
function bypasses(entry: string, { hostname, port }: Destination): boolean {
  const [, host = '', onlyPort] = /^(?:\w+:\/\/)?(.*?)(?::(\d+))?$/.exec(entry.trim().toLowerCase()) ?? [];
  if (onlyPort !== undefined && Number(onlyPort) !== port) return false;
  if (host === '<loopback>') return isLoopback(hostname);
  if (host === '<local>') return !hostname.includes('.');
  if (host.includes('/')) return isInSubnet(host, hostname);
  return matchesWildcard(host.replace(/^\./, '*.'), hostname);
}

/** In NO_PROXY, a name stands for its subdomains too. The browser never sends this machine's traffic to such a proxy. */
function routeFromVariables(protocol: 'http' | 'https'): { url?: string; bypass: string[] } {
  const proxies = proxiesFor(`${protocol}://host`);
  const names = proxies?.noProxy.split(/[\s,]+/).filter(Boolean) ?? [];
  const bypass = names.map((name) => name.replace(/^\*?\./, '')).flatMap((name) => [name, `.${name}`]);
  return { url: proxies && upstreamUrl({ server: proxies.httpProxy }), bypass: ['<loopback>', ...bypass] };
}

/** Returns a function that gives the proxy's address for a destination, or nothing if it is reached directly. */
export function chooseUpstream(option?: Proxy): (destination: Destination) => string | undefined {
  const given = option && { url: upstreamUrl(option), bypass: option.bypass?.split(/[,;]/) ?? [] };
  const plain = given ?? routeFromVariables('http');
  const tunnelled = given ?? routeFromVariables('https');
  return (destination) => {
    const { url, bypass } = destination.isHttp ? plain : tunnelled;
    return bypass.some((entry) => bypasses(entry, destination)) ? undefined : url;
  };
}
