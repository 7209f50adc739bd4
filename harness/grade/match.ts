// Whether an address or a request fits a pattern from a spec.
import type { RequestPattern } from '../../agent/contract/task.ts';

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
export function matchesUrl(pattern: string, url: string, baseUrl?: string): boolean {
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

export function partsOfPattern(pattern: RequestPattern): Exclude<RequestPattern, string> {
  if (typeof pattern !== 'string') return pattern;
  const [, method, url = pattern.trim()] = /^([a-z]+)\s+(\S.*)$/i.exec(pattern.trim()) ?? [];
  return { method, url };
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
