// The wait action: for text to show or go, for an address, for a response, or for some seconds.
import { setTimeout as pause } from 'node:timers/promises';
import { Type } from '@sinclair/typebox';
import { ActionError } from '../browser/deadline.ts';
import type { PageContext } from '../browser/locate.ts';
import type { Session } from '../browser/session.ts';
import { field, textField } from '../contract/field.ts';
import { optional } from '../contract/schema.ts';
import { defineAction } from './define.ts';
import { FIRST_PROXY_STATUS } from './results.ts';

const POLL_MS = 150;

interface Condition {
  /** The words that follow "wait for". */
  awaited: string;
  /** The words that come before "within 5 s". */
  unmet: string;
  /** Returns a sentence that says what holds, or undefined while it does not. */
  test(context: PageContext): Promise<string | undefined> | string | undefined;
}

/** Case, spacing and the bars between table cells do not count. */
export async function pageShows({ view, signal }: PageContext, text: string): Promise<boolean> {
  const searchable = (each: string): string =>
    each
      .replace(/[\s|]+/g, ' ')
      .trim()
      .toLowerCase();
  return searchable(await view.visibleText(signal)).includes(searchable(text));
}

/** The response has often come by the time that the wait begins, so the requests of the step before it count. */
function answerTo({ recentRequests, options, task }: Session, pattern: string): string | undefined {
  const answered = recentRequests.findLast(({ request, response }) => {
    if (!response || response.status() >= FIRST_PROXY_STATUS) return false;
    return options.patterns.matchesRequest(pattern, { method: request.method(), url: request.url() }, task.url);
  });
  return answered && `${pattern} was answered with HTTP ${answered.response?.status()}.`;
}

function isAt({ options, tab, task }: Session, pattern: string): boolean {
  return options.patterns.matchesUrl(pattern, tab.url, task.url);
}

const CONDITIONS = {
  response: (pattern: string): Condition => ({
    awaited: `a response to ${pattern}`,
    unmet: `No response to ${pattern} came`,
    test: ({ session }) => answerTo(session, pattern),
  }),
  url: (pattern: string): Condition => ({
    awaited: `the address ${pattern}`,
    unmet: `The address did not become ${pattern}`,
    test: ({ session }) => (isAt(session, pattern) ? `The address matches ${pattern}.` : undefined),
  }),
  gone: (text: string): Condition => ({
    awaited: `"${text}" to go`,
    unmet: `"${text}" did not go`,
    test: async (context) => ((await pageShows(context, text)) ? undefined : `The page does not show "${text}".`),
  }),
  text: (text: string): Condition => ({
    awaited: `"${text}"`,
    unmet: `"${text}" did not show`,
    test: async (context) => ((await pageShows(context, text)) ? `The page shows "${text}".` : undefined),
  }),
};
type Kind = keyof typeof CONDITIONS;
const KINDS = Object.keys(CONDITIONS) as Kind[];

function conditionsOf(action: Partial<Record<Kind, string>>): Condition[] {
  return KINDS.flatMap((kind) => (action[kind] ? CONDITIONS[kind](action[kind]) : []));
}

export const wait = defineAction({
  name: 'wait',
  fields: {
    text: optional(textField('Wait until this text shows.', { variables: true, emptyIsValue: true })),
    gone: optional(textField('Wait until this text does not show.', { variables: true })),
    url: optional(textField('Wait until the tab has this address. * stands for any text.', { variables: true })),
    response: optional(textField('Wait for the response to a request, such as POST /orders.', { variables: true })),
    seconds: optional(field(Type.Number({ minimum: 0 }), 'How long to wait.')),
  },
  // A model sees the page again after each step, so it needs only the plain forms.
  tool: () => ({
    description: 'Wait for text to show, {text:"Saved"}, or for {seconds:2}. Loading is waited for already.',
    hidden: ['gone', 'url', 'response'],
  }),
  why: 'Wait for the page.',
  needsFocus: true,
  // The wait itself may use the whole of an action's time, and the page is read after it.
  extraSeconds: ({ readSeconds }) => Math.min(readSeconds, 3),
  recordInstead: ({ text }, step) =>
    text && step.mayChange(text) ? { action: 'wait', seconds: Math.ceil(step.ms / 1000) + 1 } : undefined,
  describe(action) {
    const awaited = conditionsOf(action).map((condition) => condition.awaited);
    return awaited.length > 0 ? `wait for ${awaited.join(' and ')}` : `wait ${action.seconds ?? 1} s`;
  },
  async run(context, action) {
    const { session, signal } = context;
    const empty = KINDS.find((kind) => kind !== 'text' && action[kind]?.trim() === '');
    if (empty) throw new ActionError('invalid', `The ${empty} of this wait is empty.`);
    const conditions = conditionsOf(action);
    const longest = session.limits.actionSeconds;
    const span = Math.min(action.seconds ?? (conditions.length > 0 ? longest : 1), longest);
    if (conditions.length === 0) {
      await pause(span * 1000, undefined, { signal });
      const wasCut = span < (action.seconds ?? 0);
      return { message: `Waited ${span} s${wasCut ? ', which is as long as an action may take' : ''}.` };
    }
    const end = performance.now() + span * 1000;
    for (;;) {
      const met = await Promise.all(conditions.map(async (condition) => condition.test(context)));
      const unmet = conditions.find((_, at) => !met[at])?.unmet;
      if (!unmet) return { message: met.join(' ') };
      if (performance.now() > end) return { failure: 'timeout', message: `${unmet} within ${span} s.` };
      await session.dismiss?.(signal);
      await pause(POLL_MS, undefined, { signal });
    }
  },
});
