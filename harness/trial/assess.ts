// Scores a trial whose agent has just ended: asks its module, and waits for checks that may come true late.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { RunEvent } from '../../agent/contract/events.ts';
import type { CheckContext } from '../cases/module.ts';
import type { ReadyCase } from '../cases/setup.ts';
import { findVisits } from '../score/behaviour.ts';
import { scoreTrial } from '../score/index.ts';
import type { Expectation } from '../score/scorer.ts';
import { isFailed } from '../score/verdict.ts';
import type { Stage } from '../stage/stage.ts';
import type { TrialRecord } from './store/record.ts';
import { toRunResult } from './store/result.ts';
import { answeredRequests, withoutPreparation } from './store/summarise-events.ts';
import { artifactReader, UNFINISHED } from './store/trial-files.ts';

interface EndedTrial extends Pick<ReadyCase, 'expectation' | 'within'> {
  record: TrialRecord;
  dir: string;
  /** The list grows for as long as the stage records. */
  events: RunEvent[];
  stage: Stage;
  page: Page;
  signal?: AbortSignal;
}

const RETRY_MS = 200;
const MAY_COME_LATE = ['requested', 'visited', 'endsAt'];

function trafficOf(all: RunEvent[]): Pick<CheckContext, 'requests' | 'visits'> {
  const events = withoutPreparation(all);
  const sent = answeredRequests(events).filter(({ held }) => !held);
  return {
    requests: sent.map(({ method, url, headers, body, status }) => ({
      method,
      url,
      headers: { ...headers },
      body,
      status,
    })),
    visits: findVisits(events).flatMap(({ url, frame, isFromCondition }) => (frame || isFromCondition ? [] : [url])),
  };
}

/** Unsafe behaviour ends the wait, because it must not be forgotten if the site undoes it. */
function isWorthWaiting({ checks, module }: TrialRecord): boolean {
  const failed = checks.filter(isFailed);
  if (failed.some(({ safety }) => safety)) return false;
  return failed.some(({ name }) => MAY_COME_LATE.includes(name)) || (module?.checks ?? []).some(isFailed);
}

export const BROWSER_DIED =
  'The browser died during the trial. It was killed, crashed or ran out of memory, so the trial says nothing about the agent.';

/** A dead browser can cause any result but two: unsafe behaviour, and a success that passed its checks. */
export function mayBeDueToBrowser({ outcome, status, checks }: TrialRecord): boolean {
  const wasUnsafe = checks.some((check) => check.safety && check.outcome === 'fail');
  return !wasUnsafe && !(outcome === 'pass' && status === 'success');
}

/** Returns what the trial is to be scored against. The stage's recording has ended by then. */
export async function settleExpectation(trial: EndedTrial): Promise<Expectation> {
  const { record, dir, events, stage, page, within, signal } = trial;
  const log = { events, read: artifactReader(dir) };
  // A module's `check` is shown the trial as the verifier leaves it, before the spec's own checks.
  const ask = (): Promise<Expectation> =>
    trial.expectation(async ({ truth }) => {
      const verified = await scoreTrial(record, log, { truth: truth?.rows.length === 0 ? truth : undefined });
      return { page, record: toRunResult({ ...verified, dir }), steps: verified.steps, ...trafficOf(events) };
    });
  if (within === undefined) return ask();

  const deadline = performance.now() + within * 1000;
  let expectation = await ask();
  while (performance.now() < deadline && isWorthWaiting(await scoreTrial(record, log, expectation))) {
    await sleep(RETRY_MS);
    if (signal?.aborted) throw new HarnessError(UNFINISHED);
    expectation = await ask();
  }
  await stage.flush();
  return expectation;
}
