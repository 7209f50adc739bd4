// Parses and matches lists of origins, such as `task.allow` and a secret's `origins`.
import { HarnessError } from '../../agent/contract/errors.ts';
import { matchesWildcard } from '../../agent/values/wildcard.ts';

export interface Origins {
  has(url: string): boolean;
  /** Matches without the scheme, because a proxy cannot see the scheme of a tunnel. */
  hasEndpoint(hostname: string, port: number): boolean;
  /** The list as it is shown in messages. */
  text: string;
}

/** Turns ws:// into http:// and wss:// into https://, so that a WebSocket counts as part of its site's origin. */
export const asHttp = (url: string): string => url.replace(/^ws(s?):/i, 'http$1:');

export const isWeb = (url: string): boolean => /^https?:/i.test(url);

const effectivePort = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

export const isLoopback = (hostname: string): boolean => /^((.+\.)?localhost|127(\.\d+){3}|\[::1])$/.test(hostname);

function parseOrigin(entry: string, place: string): URL {
  const address = asHttp(entry.includes('://') ? entry.trim() : `https://${entry.trim()}`);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && isWeb(url.href) && url.href === `${url.origin}/` && /^(\*\.)?[^*]+$/.test(url.hostname)) return url;
  throw new HarnessError(
    `${place}: "${entry}" is not an origin. Write a scheme, a host and no path: https://cdn.example.com, http://localhost:3000 or https://*.example.com.`,
  );
}

/** The list also includes the origin of `startUrl`. `place` names the option in an error. */
export function parseOrigins(startUrl: string | undefined, entries: string[], place: string): Origins {
  const list = entries.map((entry) => parseOrigin(entry, place));
  if (startUrl && isWeb(startUrl)) list.unshift(new URL(startUrl));
  const originsAt = (hostname: string, port: number): URL[] =>
    list.filter((origin) => effectivePort(origin) === port && matchesWildcard(origin.hostname, hostname));
  return {
    has(address) {
      if (!URL.canParse(address)) return false;
      const url = new URL(asHttp(address));
      return originsAt(url.hostname, effectivePort(url)).some(({ protocol }) => protocol === url.protocol);
    },
    hasEndpoint: (hostname, port) => originsAt(hostname, port).length > 0,
    text: [...new Set(list.map(({ origin }) => origin))].join(', ') || 'no origin',
  };
}
