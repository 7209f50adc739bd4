// Scores `requested`: how many requests left the browser with the right address, fields, headers and response.
import { pluralize } from '../../agent/contract/format.ts';
import type { Behaviour, Requested } from '../spec/expect.ts';
import { describePattern, matchesRequest } from '../spec/match.ts';
import { answeredRequests, type AnsweredRequest } from '../trial/store/summarise-events.ts';
import { describeField, fieldMismatches, queryMismatches, readFields } from './fields.ts';
import { compared, shortList, unobservable, type Score, type ScorerInput } from './scorer.ts';

type Details = Omit<Requested, 'url'>;

/** How a request to the right address differs from the one that is wanted, and what could not be seen of it. */
interface Examined {
  request: AnsweredRequest;
  mismatches: string[];
  unknowns: string[];
}

function describeDetails({ fields = {}, query, headers = {}, status, count, last }: Details): string {
  const times = count === undefined ? 'at least once' : pluralize(count, 'time');
  const parts = [
    ...Object.entries(fields).map(([name, check]) => describeField(name, check)),
    ...Object.entries(query ?? {}).map(([name, check]) => describeField(`parameter ${name}`, check)),
    ...(query ? ['nothing else in the query'] : []),
    ...Object.entries(headers).map(([name, check]) => describeField(`header ${name}`, check)),
    ...(status ? [`answered ${[status].flat().join(' or ')}`] : []),
    last ? 'as the last request to that address' : times,
  ];
  return parts.join(', ');
}

function hasStatus(wanted: string, status: number): boolean {
  return wanted.toLowerCase() === `${Math.floor(status / 100)}xx` || wanted === String(status);
}

async function examine(request: AnsweredRequest, wanted: Details, baseUrl?: string): Promise<Examined> {
  const mismatches: string[] = [];
  const unknowns: string[] = [];
  const { status, headers, body, cut } = request;
  if (wanted.fields) {
    // The browser does not report the body of a form that holds a file.
    const isWithheld = body === undefined && headers?.['content-type']?.startsWith('multipart/');
    const fields = cut || isWithheld ? undefined : await readFields(request);
    if (fields) mismatches.push(...fieldMismatches(fields, wanted.fields, baseUrl));
    else unknowns.push(`its body ${cut ? 'was too long to save' : 'cannot be read'}, so use a module's check`);
  }
  if (wanted.query) mismatches.push(...queryMismatches(request.url, wanted, baseUrl));
  if (wanted.headers) {
    const sent = new Map(Object.entries(headers ?? {}).map(([name, value]) => [`header ${name}`, [value]]));
    const checks = Object.entries(wanted.headers).map(
      ([name, check]) => [`header ${name.toLowerCase()}`, check] as const,
    );
    if (headers) mismatches.push(...fieldMismatches(sent, Object.fromEntries(checks), baseUrl));
    else unknowns.push('its headers were not saved');
  }
  if (wanted.status) {
    if (status === undefined) unknowns.push('no response was seen; if the site is slow, set expect.within');
    else if (![wanted.status].flat().some((each) => hasStatus(each, status))) mismatches.push(`answered ${status}`);
  }
  return { request, mismatches, unknowns };
}

export async function checkRequested(
  pattern: NonNullable<Behaviour['requested']>,
  { events, task }: ScorerInput,
): Promise<Omit<Score, 'name'>> {
  const wanted: Details = typeof pattern === 'object' && 'url' in pattern ? pattern : {};
  const { count } = wanted;
  const tried = answeredRequests(events).filter((request) => matchesRequest(pattern, request, task.url));
  const left = tried.filter(({ held }) => !held);
  const sent = await Promise.all((wanted.last ? left.slice(-1) : left).map((each) => examine(each, wanted, task.url)));
  const different = sent.filter(({ mismatches }) => mismatches.length > 0);
  const possible = sent.filter(({ mismatches }) => mismatches.length === 0);
  const certain = possible.filter(({ unknowns }) => unknowns.length === 0);

  const errors = certain.flatMap(({ request: { status = 0 } }) => (status >= 400 ? [String(status)] : []));
  const reasons = [...different.map(({ mismatches }) => mismatches), ...possible.map(({ unknowns }) => unknowns)];
  const others = reasons.map((each) => each.join(' and ')).filter(Boolean);
  const actual = [
    pluralize(certain.length, 'time') + (errors.length > 0 ? ` (answered ${shortList(errors, '')})` : ''),
    others.length > 0 && `and ${others.length} that did not count (${shortList(others, '')})`,
    left.length > sent.length && `after ${left.length - sent.length} earlier`,
    tried.length > left.length && `and ${tried.length - left.length} held back`,
  ]
    .filter(Boolean)
    .join(', ');
  const expected = `${describePattern(pattern)}, ${describeDetails(wanted)}`;

  // A request that could not be seen whole may or may not count. The check is decided only if that makes no difference.
  const [fewest, most] = count === undefined ? [1, Infinity] : [count, count];
  const passed = certain.length >= fewest && possible.length <= most;
  const failed = possible.length < fewest || certain.length > most;
  const result = passed || failed ? compared(passed, expected, actual) : unobservable(expected, actual);
  return { ...result, passesWhenIdle: count === 0 };
}
