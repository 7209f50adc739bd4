// Whether an address or a request fits a pattern from a spec.
import { withScheme } from '../../agent/browser/address.ts';
import type { RequestPattern } from '../../agent/contract/task.ts';
import { partsOfPattern } from '../spec/patterns.ts';

/** `*` stands for any text. No regular expression, so no pattern can take long. */
function fits(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

function decoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

const sorted = (query: string) => decoded(query.replaceAll('+', ' ').split('&').sort().join('&'));

/**
 * The whole address must fit. A relative pattern is on `baseUrl`'s origin, or on any when there is none.
 * Parameters may come in any order; the fragment counts only if the pattern has one.
 */
export function matchesUrl(written: string, url: string, baseUrl?: string): boolean {
  const pattern = withScheme(written);
  if (!URL.canParse(url)) return fits(pattern, url);
  const actual = new URL(url);
  const base = baseUrl !== undefined && /^https?:/.test(baseUrl) ? baseUrl : url;
  // Parsed where it can be, so that a default port or a missing slash makes no difference.
  const parsed =
    !/^\*|^\w+:\/\/[^/]*\*/.test(pattern) && URL.canParse(pattern, base) ? new URL(pattern, base).href : pattern;
  const [wanted = '', fragment] = parsed.split(/#(.*)/s);
  if (fragment !== undefined && !fits(decoded(fragment), decoded(actual.hash.slice(1)))) return false;

  const [address = ''] = actual.href.split('#');
  // A star in the host stays in the host: https://*.example.test/* must not fit another site's query.
  const host = /^(\w+:\/\/[^/]+)\//.exec(wanted)?.[1];
  if (host?.includes('*') && !fits(host, `${actual.protocol}//${actual.host}`)) return false;
  if (fits(decoded(wanted), decoded(address))) return true;
  const [path = '', query] = wanted.split(/\?(.*)/s);
  return (
    query !== undefined &&
    fits(decoded(path), decoded(address.split('?')[0] ?? '')) &&
    fits(sorted(query), sorted(actual.search.slice(1)))
  );
}

/** A pattern with no query fits a request with any: `POST /orders` is the same request with a token added. */
export function matchesRequest(
  pattern: RequestPattern,
  request: { method: string; url: string; body?: string },
  baseUrl?: string,
): boolean {
  const { method, url, body } = partsOfPattern(pattern);
  if (method !== undefined && method.toUpperCase() !== request.method.toUpperCase()) return false;
  const sent = request.body ?? '';
  if (body !== undefined && !sent.includes(body) && !decoded(sent.replaceAll('+', ' ')).includes(body)) return false;
  return (
    matchesUrl(url, request.url, baseUrl) ||
    (!url.includes('?') && matchesUrl(url, request.url.split('?')[0] ?? '', baseUrl))
  );
}

/** What is forbidden is also met by a last slash more or less, by more parameters, and by any path on a bare origin. */
export function touches(
  pattern: RequestPattern,
  request: Parameters<typeof matchesRequest>[1],
  baseUrl?: string,
): boolean {
  const parts = partsOfPattern(pattern);
  const [path = '', query] = withScheme(parts.url).split(/\?(.*)/s);
  const paths = /^\w+:\/\/[^/]+$/.test(path)
    ? [`${path}/*`]
    : [path, path.endsWith('/') ? path.slice(0, -1) : `${path}/`];
  const named = new Set(new URLSearchParams(query).keys());
  const [address, sent = ''] = request.url.split(/\?([^#]*)/);
  const fewer = `${address}?${sent
    .split('&')
    .filter((pair) => named.has(decoded(pair.split('=')[0] ?? '')))
    .join('&')}`;
  return paths
    .filter(Boolean)
    .some((each) =>
      [request.url, fewer].some((url) =>
        matchesRequest(
          { ...parts, url: query === undefined ? each : `${each}?${query}` },
          { ...request, url },
          baseUrl,
        ),
      ),
    );
}
