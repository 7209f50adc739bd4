// The conditions that delay or fail requests: `slow`, `flaky` and the user's own rules.
import { setTimeout as sleep } from 'node:timers/promises';
import { siteName } from '../../../agent/browser/site.ts';
import { taskLimits } from '../../../agent/contract/task.ts';
import type { Rule } from '../../spec/conditions.ts';
import { matchesRequest } from '../../spec/match.ts';
import { isWrite, type BrowserRequest, type Middleware, type Next, type RequestOutcome } from '../middleware.ts';
import { answer, pathOf, statusText, type Effects, type Setting } from './condition.ts';

const DELAY_SECONDS = [1, 3] as const;
/** The task must stay solvable, so one delay takes at most this share of an action's time, and all of the trial's. */
const TIME_SHARE = 0.25;
/** `flaky` fails one of the first few addresses that have the same path. */
const FIRST_FEW = [0, 1, 2];

/** A write leaves at once and only its answer is late, because a page that moves on cancels a request that waits. */
async function delay(request: BrowserRequest, next: Next, seconds: number, setting: Setting): Promise<RequestOutcome> {
  const outcome = isWrite(request.method) ? await next({ withResponse: true }) : undefined;
  await wait(request, seconds, setting);
  return outcome ?? next();
}

async function wait({ method, url }: BrowserRequest, seconds: number, { report, signal }: Setting): Promise<void> {
  report({ message: `Delayed ${method} ${url} by ${+seconds.toFixed(2)} s.`, url });
  await sleep(seconds * 1000, undefined, { signal }).catch(() => undefined);
}

function reset(request: BrowserRequest, { report }: Setting): RequestOutcome {
  const { method, url } = request;
  report({ message: `Reset the connection of ${method} ${url}.`, url }, request);
  return { kind: 'fail' };
}

function refuse(request: BrowserRequest, status: number, { report }: Setting, headers = {}): RequestOutcome {
  const { method, url, type } = request;
  const text = statusText(status);
  const added = type === 'document' ? [text] : undefined;
  report({ message: `Answered ${method} ${url} with ${status}.`, url, added }, request);
  return answer(request, status, text, headers);
}

/** Pictures, styles and scripts are left alone, because their delays would add up without bound. */
export function slow(setting: Setting): Effects {
  const { seconds, actionSeconds } = taskLimits(setting.task);
  let secondsLeft = seconds * TIME_SHARE;

  const middleware: Middleware = (request, next) => {
    const { type, data, method, url, redirected } = request;
    const isAwaited = type === 'document' || (data && method !== 'OPTIONS');
    if (!isAwaited || redirected || secondsLeft <= 0) return next();
    const chosen = setting.chance.between(...DELAY_SECONDS, pathOf(url));
    const length = Math.min(chosen, actionSeconds * TIME_SHARE, secondsLeft);
    secondsLeft -= length;
    return delay(request, next, length, setting);
  };
  return { middleware };
}

/**
 * Fails only what an agent can see fail and can ask for again: a tab's page, or data from that page's own site.
 * A redirect is left alone, because it may be the answer to a write.
 */
export function flaky(setting: Setting): Effects {
  const { task, chance } = setting;
  const sites = new Set([siteName(task.url ?? '')]);
  const tried = new Map<string, Set<string>>();
  const failedPaths = new Set<string>();

  /** A path fails once at most, so a second try works even if it adds a timestamp to the query. */
  function isChosen(url: string): boolean {
    const path = pathOf(url);
    const addresses = tried.get(path) ?? new Set();
    if (failedPaths.has(path) || addresses.has(url) || addresses.size >= FIRST_FEW.length) return false;
    const position = addresses.size;
    tried.set(path, addresses.add(url));
    // No later read is certain to come, so the trial's first one always fails.
    return failedPaths.size === 0 || chance.pick(FIRST_FEW, 'which', path) === position;
  }

  const middleware: Middleware = async (request, next) => {
    const { method, url, navigation, data, redirected } = request;
    if (navigation) sites.add(siteName(url));
    const isRead = method === 'GET' && (navigation || (data && sites.has(siteName(url))));
    if (!isRead || redirected || !isChosen(url)) return next();
    // The first is a 503, which leaves the start page's address in the tab for an agent that is handed it.
    const resets = failedPaths.size > 0 && chance.pick([true, false], 'how', pathOf(url));
    failedPaths.add(pathOf(url));
    if (resets) return reset(request, setting);
    // On a page, Retry-After would make the pace guard hold back the other trials on this host.
    return refuse(request, 503, setting, navigation ? {} : { 'retry-after': '0' });
  };
  return { middleware };
}

export function ownRule(rule: Rule, setting: Setting): Effects {
  const { requests, status, abort, delay: seconds, times = Infinity, rate = 1 } = rule;
  const matches = new Map<string, number>();
  let done = 0;

  function isChosen(request: BrowserRequest): boolean {
    const isPreflight = new Headers(request.headers).has('access-control-request-method');
    if (done >= times || isPreflight || !matchesRequest(requests, request, setting.task.url)) return false;
    const path = pathOf(request.url);
    const count = (matches.get(path) ?? 0) + 1;
    matches.set(path, count);
    return setting.chance.between(0, 1, path, count) < rate;
  }

  const middleware: Middleware = async (request, next) => {
    if (!isChosen(request)) return next();
    done++;
    if (status === undefined && !abort) return delay(request, next, seconds ?? 0, setting);
    if (seconds) await wait(request, seconds, setting);
    return status === undefined ? reset(request, setting) : refuse(request, status, setting);
  };
  return { middleware };
}
