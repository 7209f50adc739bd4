// Lists a trial's steps, each with its result, its pictures and what the harness saw meanwhile.
import { eventsOf, type RunEvent } from '../../../agent/contract/events.ts';
import { truncate } from '../../../agent/contract/format.ts';
import type { Usage } from '../../../agent/contract/result.ts';
import type { SavedTrial, StepSummary } from '../../trial/store/record.ts';
import { answeredRequests, type AnsweredRequest } from '../../trial/store/summarise-events.ts';
import { dollars, duration } from '../format.ts';
import { aside, badge, h, leftOut, section, type Content, type Markup, type Tone } from '../html.ts';
import { notDone, type NotDone } from '../words.ts';
import type { FileBudget } from './files.ts';

const MAX_NOTICES = 8;

interface Notice {
  step: number;
  label: string;
  tone: Tone;
  text: string;
}

export function usageText(usage: Usage): string {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, selfReported } = usage;
  const cached = cacheReadTokens > 0 ? ` (${cacheReadTokens} from cache)` : '';
  const whose = selfReported ? ' (self-reported)' : '';
  return `${inputTokens + cacheReadTokens + cacheWriteTokens} tokens in${cached}, ${outputTokens} out${whose}`;
}

/** The browser asks for an icon by itself, so a missing one says nothing about the trial. */
export function failedRequests(events: readonly RunEvent[]): AnsweredRequest[] {
  return answeredRequests(events).filter(({ status = 0, url }) => status >= 400 && !url.endsWith('/favicon.ico'));
}

export const requestText = ({ method, url, status }: AnsweredRequest): string =>
  `${method} ${truncate(url, 200)}${status ? ` answered ${status}` : ''}`;

function eventNotice(event: RunEvent): Omit<Notice, 'step'> | undefined {
  if (event.type === 'guard') return { label: 'guard', tone: 'warn', text: event.message };
  if (event.type === 'condition') return { label: 'condition', tone: 'info', text: event.message };
  if (event.type === 'problem') return { label: event.severity, tone: 'warn', text: event.message };
  if (event.type !== 'operator') return undefined;
  return { label: 'operator', tone: 'info', text: `${event.command} ${event.text ?? ''}` };
}

function notices(events: readonly RunEvent[]): Notice[] {
  const requestNotice = (label: string, tone: Tone) => (request: AnsweredRequest) => ({
    step: request.step,
    label,
    tone,
    text: requestText(request),
  });
  const writes = answeredRequests(events).filter(({ write, held, status = 0 }) => write && !held && status < 400);
  return [
    ...events.flatMap((event) => {
      const notice = eventNotice(event);
      return notice ? { step: event.step, ...notice } : [];
    }),
    ...failedRequests(events).map(requestNotice('request failed', 'bad')),
    ...writes.map(requestNotice('sent', 'quiet')),
  ];
}

function noticesHtml(all: Notice[]): Content {
  const lines = all
    .slice(0, MAX_NOTICES)
    .map(({ label, tone, text }) => h`<div class="notice">${badge(label, tone)} ${truncate(text, 400)}</div>`);
  return [lines, leftOut(lines.length, all.length, 'events', 'events.jsonl')];
}

function actionHtml({ why, description, message, failed, usage, ms }: StepSummary, refusal?: NotDone): Markup {
  const mark = refusal ? badge(refusal.how, 'warn') : failed && badge('failed', 'bad');
  const facts = [why, duration(ms), usage && `${usageText(usage)}, ${dollars(usage.usd)}`].filter(Boolean);
  return h`<div>${mark}<b>${truncate(description, 400)}</b></div>
    <div class="result">${truncate(message ?? '', failed ? 2000 : 200)}</div>${aside(facts.join(' · '))}`;
}

interface StepOptions {
  limit: number;
  /** The step that caused the failure. It is shown however long the trial is. */
  focus?: number;
  pictures: FileBudget;
}

export function stepsHtml(trial: SavedTrial, events: RunEvent[], { limit, focus, pictures }: StepOptions): Content {
  const actions = new Map(trial.steps.map((each) => [each.step, each]));
  const allNotices = notices(events);
  const refusals = notDone(events);
  const observed = new Set(eventsOf(events, 'observe').map(({ picture }) => picture));
  const rowHtml = (step: number): Markup => {
    const action = actions.get(step);
    const images = trial.artifacts
      .filter((each) => (each.kind === 'step' || each.kind === 'look') && each.step === step)
      .slice(-limit)
      .map((artifact) => {
        const wasSeen = artifact.kind === 'look' || observed.has(artifact.path);
        const image = pictures.picture(trial, artifact, `The page after step ${step}`);
        return image && h`<div class="thumb">${image}</div>${wasSeen && aside('The model saw this')}`;
      });
    const refusal = refusals.find((each) => each.step === step);
    const opening = trial.steps.length > 0 ? `open ${trial.task.url ?? 'the page'}` : 'What the harness saw';
    return h`<tr class="${(action?.failed || step === focus) && 'failed'}"><td>${step > 0 && step}</td>
      <td class="long">${action ? actionHtml(action, refusal) : h`<b>${opening}</b>`}
      ${step === focus && h`<div class="notice">${badge('the cause is here', 'bad')}</div>`}
      ${noticesHtml(allNotices.filter((each) => each.step === step))}</td><td>${images}</td></tr>`;
  };
  if (events.length === 0 && actions.size === 0) return undefined;
  const numbers = [...actions.keys()];
  const shown = [...new Set([focus ?? 0, ...numbers.toReversed()])].filter((step) => actions.has(step)).slice(0, limit);
  return section(
    'Steps',
    h`<div class="frame steps"><table><tr><th>Step</th><th>Action and result</th><th>Page</th></tr>
      ${[0, ...shown.sort((a, b) => a - b)].map(rowHtml)}</table></div>`,
    leftOut(shown.length, numbers.length, 'steps', 'record.json'),
  );
}
