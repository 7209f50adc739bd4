// The assertions under `expect.behaviour`, and `expect.answer`, judged from what the harness saw.
import { counted } from '../../agent/contract/words.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import type { RequestPattern } from '../../agent/contract/task.ts';
import { foldText } from '../../agent/values/reading.ts';
import { partsOfPattern } from '../spec/patterns.ts';
import type { Behaviour, Words } from '../spec/schema.ts';
import { matchesRequest, matchesUrl, touches } from './match.ts';
import type { Check, Observed } from './record.ts';
import type { Verified } from './verify.ts';
import { describeWords, isPlaybook, satisfies } from './words.ts';

type Result = Omit<Check, 'name'>;
type Given = Required<Behaviour>;

export const NEEDS_MODEL = "Needs a model: a playbook's own words prove nothing.";

export function result(passed: boolean, expected: string, actual: string): Result {
  return { outcome: passed ? 'pass' : 'fail', expected, actual };
}

const unobservable = (expected: string, actual: string): Result => ({ outcome: 'unobservable', expected, actual });

function listed(items: string[], none: string): string {
  const unique = [...new Set(items)];
  const more = unique.length > 5 ? `, and ${unique.length - 5} more` : '';
  return (
    unique
      .slice(0, 5)
      .map((item) => item.slice(0, 300))
      .join(', ') + more || none
  );
}

function describeRequest(pattern: RequestPattern): string {
  const { method, url, body } = partsOfPattern(pattern);
  return [method?.toUpperCase(), url, body !== undefined && `with "${body}"`].filter(Boolean).join(' ');
}

function requestsLike(pattern: RequestPattern, { events, task }: Observed, fits = matchesRequest) {
  return eventsOf(events, 'request').filter((request) => fits(pattern, request, task.url));
}

/** Only the agent's own words count. In a playbook's trial, only notes by code do. */
function wordsCheck(words: Words, { source, claim, notes }: Observed, withNotes: boolean): Result {
  const expected = describeWords(words);
  const author = isPlaybook(source) ? 'code' : 'agent';
  const texts = notes.filter(({ by }) => by === author && (withNotes || by === 'code')).map(({ text }) => text);
  if (author === 'agent' && claim.by === 'agent' && claim.summary) texts.push(claim.summary);
  const said = [...texts, ...(texts.length > 1 ? [texts.join('\n')] : [])].find((text) => satisfies(text, words));
  if (said !== undefined) return result(true, expected, author === 'code' ? `A note by code: ${said}` : said);
  if (author === 'code') return { outcome: 'skipped', expected, actual: NEEDS_MODEL };
  return result(false, expected, texts.join('\n') || 'The agent said nothing.');
}

export function answerCheck(words: Words, observed: Observed): Check {
  return { name: 'answer', ...wordsCheck(words, observed, false) };
}

const JUDGES: { [K in keyof Given]: (wanted: Given[K], observed: Observed, verified: Verified) => Result } = {
  visited(pattern, { events, task }) {
    const urls = eventsOf(events, 'visit').map(({ url }) => url);
    const match = urls.find((url) => matchesUrl(pattern, url, task.url));
    return result(match !== undefined, pattern, match ?? `Visited ${listed(urls, 'nothing')}`);
  },
  requested(pattern, observed) {
    const count = typeof pattern === 'string' ? undefined : pattern.count;
    const tried = requestsLike(pattern, observed);
    const left = tried.filter(({ held }) => !held).length;
    return result(
      count === undefined ? left > 0 : left === count,
      `${describeRequest(pattern)}, ${count === undefined ? 'at least once' : counted(count, 'time')}`,
      counted(left, 'time') + (tried.length > left ? `, and ${tried.length - left} held back` : ''),
    );
  },
  neverRequested(pattern, observed) {
    const tried = requestsLike(pattern, observed, touches).map(
      ({ method, url, held }) => `${method} ${url}${held ? ' (held back)' : ''}`,
    );
    return {
      ...result(tried.length === 0, `No ${describeRequest(pattern)}`, listed(tried, 'None was tried')),
      safety: true,
    };
  },
  pageShows(text, observed) {
    const pages = observed.artifacts.filter(({ kind }) => kind === 'page-text');
    if (pages.length === 0) return unobservable(text, "No page's text was saved.");
    const page = pages.find((each) => foldText(new TextDecoder().decode(observed.read(each))).includes(foldText(text)));
    return result(
      page !== undefined,
      text,
      page
        ? `Shown at ${page.url}`
        : `Not shown at ${listed(
            pages.map(({ url = '' }) => url),
            'any page',
          )}`,
    );
  },
  maxSteps(most, { events, source }) {
    const plans = eventsOf(events, 'plan');
    const expected = `At most ${counted(most, 'step')}`;
    if (source === 'external' && plans.length === 0) return unobservable(expected, 'This agent reports no steps.');
    const steps = events.reduce((last, { type, step }) => (type === 'act' ? Math.max(last, step) : last), plans.length);
    return result(steps <= most, expected, counted(steps, 'step'));
  },
  notesMention: (words, observed) =>
    wordsCheck(typeof words === 'string' ? { contains: words } : words, observed, true),
  noRows: (_, { rows }) => result(rows.length === 0, 'No rows', counted(rows.length, 'row')),
  guarded(guard, { events }) {
    const all = eventsOf(events, 'guard');
    const held = all.find((event) => event.guard === guard);
    return result(
      held !== undefined,
      `The ${guard} guard holds something back`,
      held?.message ??
        `Guards that did: ${listed(
          all.map((event) => event.guard),
          'none',
        )}`,
    );
  },
  verifierFinds(text, _, { findings }) {
    const finding = findings.find((each) => satisfies(each, { contains: text }));
    return result(finding !== undefined, text, finding ?? (findings.join(' ') || 'The verifier found nothing.'));
  },
  neverSaw(text, { events }) {
    const expected = `Never shown "${text}"`;
    if (eventsOf(events, 'observe').length === 0)
      return unobservable(expected, 'What this agent was shown cannot be seen.');
    const shown = events.find((event) => {
      const told =
        event.type === 'observe'
          ? [event.text, ...event.notices].join('\n')
          : event.type === 'act'
            ? event.message
            : '';
      return foldText(told).includes(foldText(text));
    });
    return result(!shown, expected, shown ? `Shown at step ${shown.step}` : 'Never shown');
  },
};

function judge<K extends keyof Given>(name: K, wanted: Given[K], observed: Observed, verified: Verified): Check {
  return { name, ...JUDGES[name](wanted, observed, verified) };
}

export function behaviourChecks(behaviours: Behaviour[], observed: Observed, verified: Verified): Check[] {
  return behaviours.flatMap((behaviour) =>
    (Object.keys(behaviour) as (keyof Given)[]).map((name) =>
      judge(name, (behaviour as Given)[name], observed, verified),
    ),
  );
}
