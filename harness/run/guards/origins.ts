// Lists of origins, as `allow` and a secret's `origins` give them.
import { HarnessError } from '../../../agent/contract/errors.ts';

export interface Origins {
  has(url: string): boolean;
  /** For a tunnel, whose scheme a proxy cannot see. */
  hasEndpoint(hostname: string, port: number): boolean;
  /** For messages. */
  text: string;
}

/** A WebSocket belongs to the origin of the page that would be served from its address. */
export const asHttp = (url: string): string => url.replace(/^ws(s?):/i, 'http$1:');

export const isWeb = (url: string): boolean => /^https?:/i.test(url);

const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

export const isLoopback = (hostname: string): boolean => /^((.+\.)?localhost|127(\.\d+){3}|\[::1])$/.test(hostname);

function parse(entry: string, place: string): URL {
  const address = asHttp(entry.includes('://') ? entry.trim() : `https://${entry.trim()}`);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && isWeb(url.href) && url.href === `${url.origin}/` && /^(\*\.)?[^*]+$/.test(url.hostname)) return url;
  throw new HarnessError(
    `${place}: "${entry}" is not an origin. Write a scheme, a host and no path: https://cdn.example.com, http://localhost:3000 or https://*.example.com.`,
  );
}

/** The origin of `start`, and the entries. */
export function originsOf(start: string | undefined, entries: string[], place: string): Origins {
  const list = [...(start && isWeb(start) ? [new URL(start)] : []), ...entries.map((entry) => parse(entry, place))];
  const at = (hostname: string, port: number): URL[] =>
    list.filter(
      (each) =>
        portOf(each) === port &&
        (each.hostname.startsWith('*.') ? hostname.endsWith(each.hostname.slice(1)) : hostname === each.hostname),
    );
  return {
    has(address) {
      if (!URL.canParse(address)) return false;
      const url = new URL(asHttp(address));
      return at(url.hostname, portOf(url)).some(({ protocol }) => protocol === url.protocol);
    },
    hasEndpoint: (hostname, port) => at(hostname, port).length > 0,
    text: [...new Set(list.map(({ origin }) => origin))].join(', ') || 'no origin',
  };
}
