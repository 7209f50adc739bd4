// Reduces a trial's events to what the page shows, for both running and saved trials.
import type { EventOf, OperatorState, RunEvent } from '../../../agent/contract/events.ts';
import type { Failure } from '../../../agent/contract/observation.ts';
import type { Artifact, Note, Row } from '../../../agent/contract/result.ts';
import type { Ending } from '../api.ts';

export interface StepItem {
  kind: 'step';
  step: number;
  why: string;
  action: string;
  result?: string;
  failure?: Failure;
  wrote?: boolean;
  /** A request of this step never left the browser. */
  held?: boolean;
  /** The path of the picture that the model was shown before it chose this step. */
  saw?: string;
}

type MessageKind = 'recovering' | 'fatal' | 'guard' | 'operator' | 'notice' | 'condition' | 'unreadable';
export type FeedItem = StepItem | { kind: MessageKind; step: number; text: string };

export interface View {
  start?: EventOf<'start'>;
  /** The agent takes its steps through Proofrun, so it can be paused and approved. */
  inOurLoop?: boolean;
  /** The agent also reads what the operator says, which a playbook does not. */
  steerable?: boolean;
  /** The picture that came with the latest observation. */
  saw?: string;
  feed: FeedItem[];
  step: number;
  url: string;
  picture?: Artifact;
  rows: Row[];
  notes: Note[];
  artifacts: Artifact[];
  operator: OperatorState;
  /** The sequence number of the event that is waiting for approval. */
  waitingSeq?: number;
  /** The cost is null when a price is unknown, and absent when no model was called. */
  usd?: number | null;
  lastAt?: string;
  /** If the trial's files cannot be read, its ending has only an outcome and an error. */
  ending?: Partial<Ending>;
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

const COMMAND_LABELS: Record<string, string> = {
  pause: 'Paused',
  resume: 'Resumed',
  stop: 'Stopped',
  approve: 'Approved',
  reject: 'Rejected',
  steer: 'Steered',
  autopilot: 'Autopilot is on',
  'approve-steps': 'Each step now needs approval',
};

/** The events file may be damaged, so fields are checked before use. A bad event is shown as unreadable. */
function asText(value: unknown): string {
  if (typeof value !== 'string') throw new TypeError('not text');
  return value;
}

function checkedRow(row: Row): Row {
  for (const cell of Object.values(row)) asText(cell.value ?? '');
  return row;
}

function withStep(view: View, step: number, change: Partial<StepItem>): View {
  const index = view.feed.findLastIndex((item) => item.kind === 'step' && item.step === step);
  const item = view.feed[index];
  if (item?.kind === 'step') return { ...view, feed: view.feed.with(index, { ...item, ...change }) };
  const why = step === 0 ? 'Opening the start page.' : '';
  return { ...view, feed: [...view.feed, { kind: 'step', step, why, action: '', saw: view.saw, ...change }] };
}

function operatorText({ operator, steerable }: View, { command, text }: EventOf<'operator'>): string | undefined {
  const label =
    command === 'steer' && !steerable ? 'Ignored, as a playbook cannot be steered' : COMMAND_LABELS[command];
  const subject = command === 'approve' ? operator.waiting : text;
  return label && subject ? `${label}: ${subject}` : label;
}

function apply(view: View, event: RunEvent): View {
  const step = Number.isInteger(event.step) ? event.step : view.step;
  const withMessage = (kind: MessageKind, text: string): View => ({
    ...view,
    feed: [...view.feed, { kind, step, text: asText(text) }],
  });
  switch (event.type) {
    case 'start': {
      [event.task.goal, event.id, event.agent, event.source].forEach(asText);
      // A trial that ended before it wrote any event gets a start event with no capabilities.
      const inOurLoop = 'capabilities' in event && !event.capabilities.ownLoop;
      const isPlaybook = event.source === 'replay' || event.source === 'scripted';
      return { ...view, start: event, inOurLoop, steerable: inOurLoop && !isPlaybook };
    }
    case 'prepared':
      asText(event.task.goal);
      return { ...view, start: view.start && { ...view.start, task: event.task } };
    case 'observe': {
      const notices = event.notices.map((text): FeedItem => ({ kind: 'notice', step, text: asText(text) }));
      return {
        ...view,
        url: asText(event.url),
        saw: event.picture && asText(event.picture),
        feed: [...view.feed, ...notices],
      };
    }
    case 'visit':
      return event.frame ? view : { ...view, url: asText(event.url) };
    case 'plan':
      return withStep({ ...view, step }, step, {
        why: asText(event.action.why ?? ''),
        action: asText(event.description),
      });
    case 'act':
      return withStep({ ...view, step }, step, { result: asText(event.message), failure: event.failure });
    case 'request':
      if (event.held) return withStep(view, step, { held: true });
      return event.write ? withStep(view, step, { wrote: true }) : view;
    case 'response':
    case 'finish':
      return view;
    case 'condition':
      return withMessage('condition', `${event.name}: ${event.message}`);
    case 'usage':
      return { ...view, usd: typeof event.usd === 'number' && view.usd !== null ? (view.usd ?? 0) + event.usd : null };
    case 'rows':
      return { ...view, rows: view.rows.slice(0, event.from).concat(event.rows.map(checkedRow)) };
    case 'note':
      return { ...view, notes: [...view.notes, { text: asText(event.text), by: event.by }] };
    case 'artifact': {
      const { artifact } = event;
      asText(artifact.path);
      const shown = artifact.kind === 'step' || (artifact.kind === 'screenshot' && !view.picture);
      return { ...view, artifacts: [...view.artifacts, artifact], picture: shown ? artifact : view.picture };
    }
    case 'guard':
      return withMessage('guard', event.message);
    case 'problem':
      return withMessage(event.severity === 'fatal' ? 'fatal' : 'recovering', event.message);
    case 'operator': {
      const text = operatorText(view, event);
      const next = text ? withMessage('operator', text) : view;
      asText(event.state.mode);
      return { ...next, operator: event.state, waitingSeq: event.command === 'waiting' ? event.seq : view.waitingSeq };
    }
    case 'end':
      asText(event.outcome);
      return { ...view, ending: event };
    default:
      // The compiler refuses a type of event that has no case above.
      throw new TypeError('unknown event', { cause: event satisfies never });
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

/** Returns the view as it was at the end of `step`. */
export function viewAt(lines: string[], step: number): View {
  let view = EMPTY;
  for (const line of lines) {
    const next = reduce(view, line);
    if (next.step > step) break;
    view = next;
  }
  return view;
}
