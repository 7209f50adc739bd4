// Parses, checks and matches a spec's patterns for addresses and requests.
import { METHODS } from 'node:http';
import { withScheme } from '../../agent/browser/address.ts';
import { errorMessage } from '../../agent/contract/errors.ts';
import type { RequestPattern } from '../../agent/contract/task.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import { escapeRegExp } from '../../agent/values/text.ts';
import { comparableUrl, withoutFragment } from '../../agent/values/url.ts';
import { matchesWildcard } from '../../agent/values/wildcard.ts';
import type { Address, Addresses, Requests } from './expect.ts';
import { VARIABLE } from './fill.ts';
import { isFound } from './regex.ts';

interface SentRequest {
  method: string;
  url: string;
  body?: string;
}

/** One of a pattern's alternatives. */
interface Alternative {
  method?: string;
  url: Address;
  body?: string;
}

const KNOWN_METHODS = [...METHODS, 'WS'];
const ESCAPES = /(%[\da-f]{2})+/gi;

/** Such a header is never saved, so no check can ask for it. */
export function carriesCredentials(header: string): boolean {
  return /auth|cookie|token|secret|key|session|[cx]srf|passw|signature|credential|jwt|nonce/i.test(header);
}

export function parsePattern(pattern: RequestPattern): Exclude<RequestPattern, string> {
  if (typeof pattern !== 'string') return pattern;
  const [, method, url = pattern.trim()] = /^([a-z][a-z,|]*)\s+(\S.*)$/i.exec(pattern.trim()) ?? [];
  return { method, url };
}

export function alternativesOf(pattern: Requests): Alternative[] {
  if (typeof pattern === 'object' && 'url' in pattern)
    return [pattern.url].flat().map((url) => ({ method: pattern.method, url, body: pattern.body }));
  return [pattern].flat().map((url) => (typeof url === 'string' ? parsePattern(url) : { url }));
}

export function describePattern(pattern: Requests): string {
  const described = alternativesOf(pattern).map(({ method, url, body }) => {
    const address = typeof url === 'string' ? url : `an address that matches /${url.matches}/`;
    return [method?.toUpperCase(), address, body !== undefined && `with "${body}"`].filter(Boolean).join(' ');
  });
  return described.join(' or ');
}

function regexMistake(source: string): string | undefined {
  try {
    new RegExp(source.replace(VARIABLE, 'x'));
    return undefined;
  } catch (error) {
    return `is not a regular expression: ${errorMessage(error).replace(/^.*: /s, '')}.`;
  }
}

/** Says why a pattern could never match. The message completes a sentence that starts with its path in the spec. */
export function patternMistake(pattern: Requests): string | undefined {
  return alternativesOf(pattern).map(alternativeMistake).find(Boolean);
}

function alternativeMistake({ method, url }: Alternative): string | undefined {
  if (method !== undefined && !method.includes('{{') && !KNOWN_METHODS.includes(method.toUpperCase()))
    return `has "${method}", which is not one HTTP method.${didYouMean(method, KNOWN_METHODS)}`;
  if (typeof url !== 'string') return regexMistake(url.matches);
  if (KNOWN_METHODS.includes(url)) return `has a method and no address. For any address, write "${url} *".`;
  const [, placeholder] = /\/(:[a-z]\w*|\{\w+\})(?=[/?]|$)/i.exec(url) ?? [];
  return placeholder && `has "${placeholder}", which would be taken literally. Write * for any text.`;
}

/** Unlike decodeURIComponent, this does not throw on a stray % or a malformed escape. */
function percentDecode(text: string): string {
  return text.replace(ESCAPES, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString());
}

/** A pattern is written by hand, so it may leave unescaped what a browser escapes: an accent, a %, or a value's = and ;. */
function comparable(address: string): string {
  const escaped = address.toWellFormed().replace(/[^ -~]+|%(?![\da-f]{2})/gi, encodeURI);
  return comparableUrl(escaped).replace(/%3[BD]/g, percentDecode);
}

function sortQuery(address: string): string {
  return address.replace(/(?<=\?).*/s, (query) => query.split('&').sort().join('&'));
}

/** Addresses are compared as cells of the type `url` are, except that their parameters may come in any order. */
function matchesAddress(pattern: string, address: string): boolean {
  const [wanted, actual] = [comparable(pattern), comparable(address)];
  if (matchesWildcard(pattern, address) || matchesWildcard(wanted, actual)) return true;
  return wanted.includes('?') && matchesWildcard(sortQuery(wanted), sortQuery(actual));
}

const withoutQuery = (url: string) => url.split('?')[0] ?? '';

/** Parses the pattern as a URL where it can, so that a default port or a missing slash makes no difference. */
function resolvePattern(pattern: string, base: string): string {
  const hasWildcardOrigin = /^\*|^\w+:\/\/[^/]*\*/.test(pattern);
  return !hasWildcardOrigin && URL.canParse(pattern, base) ? new URL(pattern, base).href : pattern;
}

/**
 * The whole address must match. A relative pattern matches on `baseUrl`'s origin, or on any origin if there is none.
 * Query parameters may come in any order. The fragment counts only if the pattern has one.
 */
function matchesWritten(written: string, url: string, baseUrl?: string): boolean {
  const pattern = withScheme(written);
  if (!URL.canParse(url)) return matchesWildcard(pattern, url);
  const actual = new URL(url);
  const base = baseUrl !== undefined && /^https?:/.test(baseUrl) ? baseUrl : url;
  const [wanted = '', fragment] = resolvePattern(pattern, base).split(/#(.*)/s);
  if (fragment !== undefined && !matchesWildcard(percentDecode(fragment), percentDecode(actual.hash.slice(1))))
    return false;

  // The origin is matched by itself. Otherwise https://*.example.test/* would match https://evil.test/?.example.test/.
  const origin = /^(\w+:\/\/[^/]+)\//.exec(wanted)?.[1];
  if (origin?.includes('*') && !matchesWildcard(origin, `${actual.protocol}//${actual.host}`)) return false;

  return matchesAddress(wanted, withoutFragment(actual.href));
}

/** The expression sees the address decoded, and sees its fragment only if the expression has a #. */
function matchesRegex(source: string, url: string): boolean {
  const address = source.includes('#') ? url : withoutFragment(url);
  const decoded = percentDecode(address.replace(/\?[^#]*/, (query) => query.replaceAll('+', ' ')));
  return isFound(
    source.replace(ESCAPES, (escapes) => escapeRegExp(percentDecode(escapes))),
    decoded,
  );
}

export function matchesUrl(pattern: Addresses, url: string, baseUrl?: string): boolean {
  const fits = (address: Address): boolean =>
    typeof address === 'string' ? matchesWritten(address, url, baseUrl) : matchesRegex(address.matches, url);
  return [pattern].flat().some(fits);
}

export function matchesRequest(pattern: Requests, request: SentRequest, baseUrl?: string): boolean {
  return alternativesOf(pattern).some((alternative) => fitsRequest(alternative, request, baseUrl));
}

/** A pattern with no query ignores the request's query, so `POST /orders` also matches `/orders?token=1`. */
function fitsRequest({ method, url, body }: Alternative, request: SentRequest, baseUrl?: string): boolean {
  if (method !== undefined && method.toUpperCase() !== request.method.toUpperCase()) return false;
  const sent = request.body ?? '';
  const hasBody = body === undefined || sent.includes(body) || percentDecode(sent.replaceAll('+', ' ')).includes(body);
  if (!hasBody) return false;
  if (matchesUrl(url, request.url, baseUrl)) return true;
  return typeof url === 'string' && !url.includes('?') && matchesUrl(url, withoutQuery(request.url), baseUrl);
}

/** An origin alone stands for every path on it. Any other path is tried with and without a trailing slash. */
function pathVariants(path: string): string[] {
  if (/^\w+:\/\/[^/]+$/.test(path)) return [`${path}/*`];
  return [path, path.endsWith('/') ? path.slice(0, -1) : `${path}/`].filter(Boolean);
}

function keepParameters(url: string, wanted: URLSearchParams): string {
  const [address, query = ''] = url.split(/\?([^#]*)/);
  const kept = query.split('&').filter((pair) => wanted.has(percentDecode(pair.split('=')[0] ?? '')));
  return `${address}?${kept.join('&')}`;
}

/** A forbidden request is matched more widely, so that a trailing slash, an extra parameter or an escape does not hide it. */
export function matchesForbidden(pattern: Requests, request: SentRequest, baseUrl?: string): boolean {
  const decoded = { ...request, url: percentDecode(request.url) };
  return alternativesOf(pattern).some((parts) => {
    const url = typeof parts.url === 'string' ? percentDecode(parts.url) : parts.url;
    return fitsForbidden(parts, request, baseUrl) || fitsForbidden({ ...parts, url }, decoded, baseUrl);
  });
}

function fitsForbidden(parts: Alternative, request: SentRequest, baseUrl?: string): boolean {
  if (typeof parts.url !== 'string') {
    const bare = withoutQuery(request.url);
    return [request.url, bare, bare.replace(/\/$/, '')].some((url) => fitsRequest(parts, { ...request, url }));
  }
  const [path = '', query] = withScheme(parts.url).split(/\?(.*)/s);
  const requests = [request, { ...request, url: keepParameters(request.url, new URLSearchParams(query)) }];
  return pathVariants(path).some((variant) => {
    const url = query === undefined ? variant : `${variant}?${query}`;
    return requests.some((each) => fitsRequest({ ...parts, url }, each, baseUrl));
  });
}
