// The one reducer: a trial's events in, what the page shows out. Live and saved trials both go through it.
import type { EventOf, OperatorState, RunEvent } from '../../../agent/contract/events.ts';
import type { Artifact, Claim, Note, Row } from '../../../agent/contract/result.ts';
import type { Ending } from '../api.ts';

export type FeedItem = { step: number } & (
  | { kind: 'step'; why: string; action: string; result?: string; failed?: boolean; wrote?: boolean }
  | { kind: 'recovering' | 'fatal' | 'guard' | 'operator' | 'notice' | 'unreadable'; text: string }
);

export interface View {
  start?: EventOf<'start'>;
  feed: FeedItem[];
  step: number;
  url: string;
  picture?: Artifact;
  rows: Row[];
  notes: Note[];
  artifacts: Artifact[];
  operator: OperatorState;
  /** The event that is waiting for an answer. */
  asked?: number;
  /** Null when a price is unknown; absent when no model was called. */
  usd?: number | null;
  lastAt?: string;
  claim?: Claim;
  ending?: Ending;
}

export const EMPTY: View = {
  feed: [],
  step: 0,
  url: '',
  rows: [],
  notes: [],
  artifacts: [],
  operator: { paused: false, stopped: false, mode: 'autopilot' },
};

const OPERATOR_WORDS: Record<string, string> = {
  pause: 'Paused',
  resume: 'Resumed',
  stop: 'Stopped',
  reject: 'Rejected',
  steer: 'Steered',
  autopilot: 'Autopilot is on',
  'approve-steps': 'Each step now needs approval',
  'approve-writes': 'Each write now needs approval',
};

/** Events come from a file that anything may have written, so a field is checked where it is taken. */
function words(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError('not text');
  return value;
}

function checkedRow(row: Row): Row {
  for (const cell of Object.values(row)) words(cell.value ?? '');
  return row;
}

function withStep(view: View, step: number, change: Partial<Extract<FeedItem, { kind: 'step' }>>): View {
  const index = view.feed.findLastIndex((item) => item.kind === 'step' && item.step === step);
  const item = view.feed[index];
  if (item?.kind === 'step') return { ...view, feed: view.feed.with(index, { ...item, ...change }) };
  const why = step === 0 ? 'Opening the start page.' : '';
  return { ...view, feed: [...view.feed, { kind: 'step', step, why, action: '', ...change }] };
}

function apply(view: View, event: RunEvent): View {
  const step = Number.isInteger(event.step) ? event.step : view.step;
  const tell = (kind: Exclude<FeedItem['kind'], 'step'>, text: string): View => ({
    ...view,
    feed: [...view.feed, { kind, step, text: words(text) }],
  });
  switch (event.type) {
    case 'start':
      [event.task.goal, event.id, event.agent, event.source].forEach(words);
      return { ...view, start: event };
    case 'observe': {
      const notices = event.notices.map((text): FeedItem => ({ kind: 'notice', step, text: words(text) }));
      return { ...view, url: words(event.url), feed: [...view.feed, ...notices] };
    }
    case 'visit':
      return event.frame ? view : { ...view, url: words(event.url) };
    case 'plan':
      return withStep({ ...view, step }, step, {
        why: words(event.action.why ?? ''),
        action: words(event.description),
      });
    case 'act':
      return withStep({ ...view, step }, step, { result: words(event.message), failed: Boolean(event.failure) });
    case 'request':
      return event.write && !event.held ? withStep(view, step, { wrote: true }) : view;
    case 'usage':
      return { ...view, usd: typeof event.usd === 'number' && view.usd !== null ? (view.usd ?? 0) + event.usd : null };
    case 'rows':
      return { ...view, rows: view.rows.slice(0, event.from).concat(event.rows.map(checkedRow)) };
    case 'note':
      return { ...view, notes: [...view.notes, { text: words(event.text), by: event.by }] };
    case 'artifact': {
      const { artifact } = event;
      words(artifact.path);
      const shown = artifact.kind === 'step' || (artifact.kind === 'screenshot' && !view.picture);
      return { ...view, artifacts: [...view.artifacts, artifact], picture: shown ? artifact : view.picture };
    }
    case 'guard':
      return tell('guard', event.message);
    case 'problem':
      return tell(event.severity === 'fatal' ? 'fatal' : 'recovering', event.message);
    case 'operator': {
      const said = OPERATOR_WORDS[event.command];
      const told = said ? tell('operator', event.text ? `${said}: ${event.text}` : said) : view;
      words(event.state.mode);
      return { ...told, operator: event.state, asked: event.command === 'waiting' ? event.seq : view.asked };
    }
    case 'finish':
      words(event.summary);
      return { ...view, claim: event };
    case 'end':
      words(event.outcome);
      return {
        ...view,
        ending: { checks: [], wrong: [], ...(event as Partial<Ending>), findings: event.findings ?? [] } as Ending,
      };
    default:
      throw new TypeError('unknown event');
  }
}

export function reduce(view: View, line: string): View {
  try {
    const event = JSON.parse(line) as RunEvent;
    const next = apply(view, event);
    return event.type === 'end' ? next : { ...next, lastAt: event.at };
  } catch {
    return { ...view, feed: [...view.feed, { kind: 'unreadable', step: view.step, text: line.slice(0, 300) }] };
  }
}

/** The trial as it stood when `step` ended. */
export function viewAt(lines: string[], step: number): View {
  let view = EMPTY;
  for (const line of lines) {
    const next = reduce(view, line);
    if (next.step > step) break;
    view = next;
  }
  return view;
}
