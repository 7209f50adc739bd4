// Works out the parts of a trial's record that follow from its events, such as its rows and steps.
import { eventsOf, type EventOf, type RunEvent } from '../../../agent/contract/events.ts';
import type { Row, Usage } from '../../../agent/contract/result.ts';
import type { Task } from '../../../agent/contract/task.ts';
import type { StepSummary, TrialIdentity, TrialRecord } from './record.ts';

export function collectedRows(events: readonly RunEvent[]): Row[] {
  const table: Row[] = [];
  for (const { from, rows } of eventsOf(events, 'rows')) {
    table.length = Math.min(from, table.length);
    for (const row of rows) table.push(row);
  }
  return table;
}

/** Leaves out the traffic that a module's `prepare` caused, but keeps the visit to the page that it left open. */
export function withoutPreparation(events: RunEvent[]): RunEvent[] {
  const prepared = events.findIndex(({ type }) => type === 'prepared');
  if (prepared < 0) return events;
  const opened = events.slice(0, prepared).findLastIndex((event) => event.type === 'visit' && !event.frame);
  return events.filter(({ type }, index) => {
    if (type === 'request' || type === 'guard') return index > prepared;
    return type !== 'visit' || index >= opened;
  });
}

/** `status` is absent if no response came before the trial ended. */
export type AnsweredRequest = EventOf<'request'> & { status?: number };

export function answeredRequests(events: readonly RunEvent[]): AnsweredRequest[] {
  const statuses = new Map(eventsOf(events, 'response').map(({ request, status }) => [request, status]));
  return eventsOf(events, 'request').map((request) => ({ ...request, status: statuses.get(request.id ?? -1) }));
}

function sumUsage(usages: Usage[]): Usage | undefined {
  if (usages.length === 0) return undefined;
  const sum = (field: Exclude<keyof Usage, 'model' | 'selfReported'>): number =>
    usages.reduce((soFar, usage) => soFar + (usage[field] ?? 0), 0);
  return {
    inputTokens: sum('inputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    outputTokens: sum('outputTokens'),
    ms: sum('ms'),
    usd: usages.some(({ usd }) => usd === null) ? null : sum('usd'),
    ...(usages.some(({ selfReported }) => selfReported) && { selfReported: true }),
  };
}

function summariseSteps(events: readonly RunEvent[]): StepSummary[] {
  const steps = new Map<number, StepSummary>();
  let url = '';
  for (const event of events) {
    if (event.type === 'observe' || (event.type === 'visit' && !event.frame)) url = event.url;
    // Step 0 only opens the start page, so it is not one of the agent's steps.
    if (event.step === 0) continue;
    const blank = { why: '', description: 'no usable action', message: '', failed: false, ms: 0 };
    const step = steps.get(event.step) ?? { step: event.step, url, effect: 'read', ...blank };
    if (event.type === 'plan') Object.assign(step, { why: event.action.why ?? '', description: event.description });
    else if (event.type === 'act')
      Object.assign(step, { message: event.message, failed: !!event.failure, ms: event.ms });
    else if (event.type === 'usage') step.usage = sumUsage(step.usage ? [step.usage, event] : [event]);
    else if (event.type === 'request' && event.write && !event.held) step.effect = 'write';
    else continue;
    steps.set(event.step, step);
  }
  return [...steps.values()];
}

export function summariseEvents(events: readonly RunEvent[]) {
  return {
    rows: collectedRows(events),
    notes: eventsOf(events, 'note').map(({ text, by, warning }) => ({ text, by, ...(warning && { warning }) })),
    steps: summariseSteps(events),
    visited: [...new Set(eventsOf(events, 'visit').flatMap(({ url, frame }) => (frame ? [] : [url])))],
    artifacts: eventsOf(events, 'artifact').map(({ artifact }) => artifact),
    usage: sumUsage(eventsOf(events, 'usage')),
    confidence: eventsOf(events, 'finish').at(-1)?.confidence,
    stale: eventsOf(events, 'finish').at(-1)?.stale,
  };
}

/** The record of a trial that has not been scored. */
export function unscoredRecord(
  identity: TrialIdentity,
  task: Task,
  outcome: 'error' | 'skipped',
  error: string,
): TrialRecord {
  const ending = { claimed: null, status: null, reason: null, summary: '', summaryBy: 'code' } as const;
  const scores = { outcome, error, findings: [], falseSuccess: false, checks: [] };
  const startedAt = new Date().toISOString();
  return { version: 1, ...identity, startedAt, ms: 0, task, ...ending, ...scores, ...summariseEvents([]) };
}
