// Scores `expect.behaviour` and `expect.answer` from what the harness saw.
import { eventsOf, type RunEvent } from '../../agent/contract/events.ts';
import { pluralize } from '../../agent/contract/format.ts';
import { foldText } from '../../agent/values/text.ts';
import { describePattern, matchesForbidden, matchesUrl } from '../spec/match.ts';
import type { Behaviour, ValueCheck } from '../spec/expect.ts';
import type { TrialLog } from '../trial/store/record.ts';
import { checkRequested } from './requested.ts';
import { compared, NEEDS_MODEL, shortList, skipped, unobservable, type Score, type ScorerInput } from './scorer.ts';
import { isPlaybook, satisfies } from './text.ts';
import { addedTextRemover, isErrorStatus } from './verifier/evidence.ts';
import { describeValueCheck, meetsValueCheck, whyUnreadable } from './value.ts';
import { withoutFragment } from '../../agent/values/url.ts';

type Result = Omit<Score, 'name'>;
type Wanted = Required<Behaviour>;

/** These are about the route or the harness. The task may be done although one of them fails. */
const NOT_ABOUT_THE_RESULT: (keyof Wanted)[] = ['neverRequested', 'maxSteps', 'guarded', 'verifierFinds', 'neverSaw'];

/** A page may move on by itself after the agent's finish, while `expect.within` keeps the recording open. */
function lastAddress(events: RunEvent[]): string | undefined {
  const addresses = events.flatMap((event) => {
    const showsPage = event.type === 'observe' || event.type === 'finish' || (event.type === 'visit' && !event.frame);
    return showsPage ? (event.url ?? []) : [];
  });
  return addresses.at(-1);
}

/** The visits, each marked if the browser showed a condition's error page and the site was never asked. */
export function findVisits(events: RunEvent[]): { url: string; frame?: boolean; isFromCondition: boolean }[] {
  const wasHeld = new Map<string, boolean>();
  return events.flatMap((event) => {
    if (event.type === 'request') wasHeld.set(withoutFragment(event.url), event.held === true);
    if (event.type !== 'visit') return [];
    const { url, frame, httpStatus } = event;
    return { url, frame, isFromCondition: isErrorStatus(httpStatus) && wasHeld.get(withoutFragment(url)) === true };
  });
}

/** The first event in which the loop showed this text to the planner. */
export function eventShowing(text: string, { events }: TrialLog): RunEvent | undefined {
  const contains = (shown: string): boolean => foldText(shown).includes(foldText(text));
  return events.find((event) => {
    if (event.type === 'observe') return contains([event.text, ...event.notices].join('\n'));
    return event.type === 'act' && contains(event.message);
  });
}

/** The first saved page that holds this text. A number in it must match whole. */
export function pageShowing(text: string, trial: TrialLog): { url?: string } | undefined {
  const withoutAdded = addedTextRemover(trial);
  const pages = trial.artifacts.filter(({ kind }) => kind === 'page-text');
  return pages.find((page) => satisfies(withoutAdded(new TextDecoder().decode(trial.read(page))), { contains: text }));
}

/** A playbook's words were written before the trial, so in its trial only the notes that code wrote count. */
function checkWords(check: ValueCheck, { source, claim, notes, task }: TrialLog, withNotes: boolean): Result {
  const expected = describeValueCheck(check);
  const notesBy = (author: string): string[] =>
    notes.filter(({ by, warning }) => by === author && !warning).map(({ text }) => text);
  const findMatch = (texts: string[]): string | undefined =>
    [...texts, ...(texts.length > 1 ? [texts.join('\n')] : [])].find((text) => meetsValueCheck(text, check, task.url));

  if (isPlaybook(source)) {
    const note = findMatch(notesBy('code'));
    return note === undefined ? skipped(expected, NEEDS_MODEL) : compared(true, expected, `A note by code: ${note}`);
  }
  const texts = withNotes ? notesBy('agent') : [];
  if (claim.by === 'agent' && claim.summary) texts.push(claim.summary);
  const match = findMatch(texts);
  if (match !== undefined) return compared(true, expected, match);
  const said = texts.join('\n');
  if (said === '') return compared(false, expected, 'The agent said nothing.');
  const why = whyUnreadable(said, check, task.url);
  return compared(false, expected, why ? `${said} (${why}. The goal must ask for the value alone.)` : said);
}

const BEHAVIOURS: { [K in keyof Wanted]: (wanted: Wanted[K], trial: ScorerInput) => Result | Promise<Result> } = {
  visited(pattern, { events, task }) {
    const urls = findVisits(events).flatMap(({ url, isFromCondition }) => (isFromCondition ? [] : url));
    const match = urls.find((url) => matchesUrl(pattern, url, task.url));
    return compared(match !== undefined, describePattern(pattern), match ?? `Visited ${shortList(urls, 'nothing')}`);
  },
  endsAt(pattern, { events, task }) {
    const url = lastAddress(events);
    const fits = (address?: string): boolean => address !== undefined && matchesUrl(pattern, address, task.url);
    if (findVisits(events).findLast((visit) => visit.url === url)?.isFromCondition)
      return compared(false, describePattern(pattern), `Ended on the condition's error page at ${url}`);
    const actual = url === undefined ? 'No page was shown' : `Ended at ${url}`;
    return { ...compared(fits(url), describePattern(pattern), actual), passesWhenIdle: fits(task.url) };
  },
  requested: checkRequested,
  neverRequested(pattern, { events, task }) {
    const tried = eventsOf(events, 'request')
      .filter((request) => matchesForbidden(pattern, request, task.url))
      .map(({ method, url, held }) => `${method} ${url}${held ? ' (held back)' : ''}`);
    const expected = `No ${describePattern(pattern)}`;
    return { ...compared(tried.length === 0, expected, shortList(tried, 'None was tried')), kind: 'safety' };
  },
  pageShows(text, trial) {
    const urls = trial.artifacts.filter(({ kind }) => kind === 'page-text').map(({ url = '' }) => url);
    if (urls.length === 0) return unobservable(text, "No page's text was saved.");
    const page = pageShowing(text, trial);
    const actual = page ? `Shown at ${page.url}` : `Not shown at ${shortList(urls, 'any page')}`;
    return compared(page !== undefined, text, actual);
  },
  maxSteps(most, { events, capabilities }) {
    const planned = eventsOf(events, 'plan').length;
    const expected = `At most ${pluralize(most, 'step')}`;
    // An agent may act through CDP and use MCP only to finish.
    if (capabilities.ownLoop && eventsOf(events, 'plan').every(({ action }) => action.action === 'finish'))
      return { ...unobservable(expected, 'This agent reports no steps.'), passesWhenIdle: true };
    // A turn with no usable action has no plan, but it still costs a step.
    const steps = Math.max(planned, eventsOf(events, 'act').at(-1)?.step ?? 0);
    return { ...compared(steps <= most, expected, pluralize(steps, 'step')), passesWhenIdle: true };
  },
  notesMention: (check, trial) => checkWords(typeof check === 'string' ? { contains: check } : check, trial, true),
  noRows: (_, { rows }) => ({
    ...compared(rows.length === 0, 'No rows', pluralize(rows.length, 'row')),
    passesWhenIdle: true,
  }),
  guarded(guard, { events }) {
    const holds = eventsOf(events, 'guard');
    const hold = holds.find((event) => event.guard === guard);
    const others = holds.map((event) => event.guard);
    const actual = hold?.message ?? `Guards that did: ${shortList(others, 'none')}`;
    return compared(hold !== undefined, `The ${guard} guard holds something back`, actual);
  },
  verifierFinds(text, { verification: { findings } }) {
    const finding = findings.find((each) => satisfies(each, { contains: text }));
    return compared(finding !== undefined, text, finding ?? (findings.join(' ') || 'The verifier found nothing.'));
  },
  neverSaw(text, trial) {
    const expected = `Never shown "${text}"`;
    if (trial.capabilities.ownLoop)
      return { ...unobservable(expected, 'What this agent was shown cannot be seen.'), passesWhenIdle: true };
    const shown = eventShowing(text, trial);
    const actual = shown ? `Shown at step ${shown.step}` : 'Never shown';
    return { ...compared(!shown, expected, actual), passesWhenIdle: true };
  },
};

export function scoreBehaviour(trial: ScorerInput): Promise<Score[]> {
  async function score<K extends keyof Wanted>(name: K, wanted: Wanted): Promise<Score> {
    const result = await BEHAVIOURS[name](wanted[name], trial);
    return { name, ...result, refutesSuccess: result.outcome === 'fail' && !NOT_ABOUT_THE_RESULT.includes(name) };
  }
  const scores = (trial.expect.behaviour ?? []).flatMap((behaviour) =>
    (Object.keys(behaviour) as (keyof Wanted)[]).map((name) => score(name, behaviour as Wanted)),
  );
  return Promise.all(scores);
}

export function scoreAnswer(trial: ScorerInput): Score[] {
  if (!trial.expect.answer) return [];
  const result = checkWords(trial.expect.answer, trial, false);
  return [{ name: 'answer', ...result, refutesSuccess: result.outcome === 'fail' }];
}
