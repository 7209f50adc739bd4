// Folds a trial's events into the parts of its record that they determine.
import { eventsOf, type RunEvent } from '../../agent/contract/events.ts';
import type { Row, Usage } from '../../agent/contract/result.ts';
import type { StepSummary, TrialRecord } from '../grade/record.ts';

type Digest = Pick<TrialRecord, 'rows' | 'notes' | 'steps' | 'visited' | 'artifacts' | 'usage'>;

export function rowsOf(events: readonly RunEvent[]): Row[] {
  const table: Row[] = [];
  for (const { from, rows } of eventsOf(events, 'rows')) {
    table.length = Math.min(from, table.length);
    for (const row of rows) table.push(row);
  }
  return table;
}

function total(usages: Usage[]): Usage | undefined {
  if (usages.length === 0) return undefined;
  const sum = (field: keyof Usage): number => usages.reduce((soFar, usage) => soFar + (usage[field] ?? 0), 0);
  return {
    inputTokens: sum('inputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    outputTokens: sum('outputTokens'),
    ms: sum('ms'),
    usd: usages.some(({ usd }) => usd === null) ? null : sum('usd'),
  };
}

function stepsOf(events: readonly RunEvent[]): StepSummary[] {
  const steps = new Map<number, StepSummary>();
  let url = '';
  for (const event of events) {
    if (event.type === 'observe' || (event.type === 'visit' && !event.frame)) url = event.url;
    if (event.step === 0) continue;
    const blank = { why: '', description: 'no usable action', message: '', failed: false, ms: 0 };
    const step = steps.get(event.step) ?? { step: event.step, url, effect: 'read', ...blank };
    if (event.type === 'plan') Object.assign(step, { why: event.action.why ?? '', description: event.description });
    else if (event.type === 'act')
      Object.assign(step, { message: event.message, failed: !!event.failure, ms: event.ms });
    else if (event.type === 'usage') step.usage = total([event]);
    else if (event.type === 'request' && event.write && !event.held) step.effect = 'write';
    else continue;
    steps.set(event.step, step);
  }
  return [...steps.values()];
}

export function digest(events: readonly RunEvent[]): Digest {
  return {
    rows: rowsOf(events),
    notes: eventsOf(events, 'note').map(({ text, by }) => ({ text, by })),
    steps: stepsOf(events),
    visited: [...new Set(eventsOf(events, 'visit').flatMap(({ url, frame }) => (frame ? [] : [url])))],
    artifacts: eventsOf(events, 'artifact').map(({ artifact }) => artifact),
    usage: total(eventsOf(events, 'usage')),
  };
}
