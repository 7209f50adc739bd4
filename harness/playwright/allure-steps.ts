// A trial's actions and files as Allure steps, within a budget that keeps a long run's report small enough to open.
import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync } from 'node:fs';
import { basename, extname, join, resolve, sep } from 'node:path';
import { Stage, Status, type Attachment, type StepResult } from 'allure-js-commons';
import { eventsOf } from '../../agent/contract/events.ts';
import type { Artifact } from '../../agent/contract/result.ts';
import { counted, shortened } from '../../agent/contract/words.ts';
import type { SavedTrial, StepSummary } from '../grade/record.ts';
import { oneLine, plain } from '../report/terminal.ts';
import { usageText } from '../report/trial-html.ts';
import { dollars } from '../report/words.ts';
import { readEvents } from '../run/store.ts';
import { evalKey } from '../stats/group.ts';

const MAX_FILE_BYTES = 2_000_000;
/** For trials that pass, and as much again for the rest. */
const MAX_BYTES = 12_000_000;
const PASSES_WITH_PICTURES = 3;
/** Kinds that a page cannot use to run code in the report. Downloads and page text stay in the run's folder. */
const SHOWN = /^(image\/(png|jpeg)|text\/(csv|plain)|application\/json)\b/;

function stepResult(name: string, more: Partial<StepResult>): StepResult {
  return {
    name,
    status: Status.PASSED,
    stage: Stage.FINISHED,
    statusDetails: {},
    steps: [],
    attachments: [],
    parameters: [],
    ...more,
  };
}

function actionStep(
  { step, why, description, url, message, failed, effect, usage }: StepSummary,
  start: number,
  ms: number,
): StepResult {
  const facts = {
    page: url,
    result: failed ? '' : message,
    effect: effect === 'write' ? 'write' : '',
    usage: usage ? `${usageText(usage)}, ${dollars(usage.usd)}` : '',
  };
  return stepResult(oneLine(why ? `${step}. ${why} → ${description}` : `${step}. ${description}`, 700), {
    status: failed ? Status.BROKEN : Status.PASSED,
    statusDetails: failed ? { message: shortened(plain(message), 2000) } : {},
    parameters: Object.entries(facts).flatMap(([name, value]) => (value ? { name, value: oneLine(value, 300) } : [])),
    start,
    stop: start + Math.round(ms),
  });
}

export class TrialSteps {
  private readonly resultsDir: string;
  private readonly spent = { pass: 0, other: 0 };
  private readonly passes = new Map<string, number>();

  constructor(resultsDir: string) {
    this.resultsDir = resultsDir;
  }

  private embed(trial: SavedTrial, { path, mediaType, bytes }: Artifact): Attachment | undefined {
    const purse = trial.outcome === 'pass' ? 'pass' : 'other';
    const file = resolve(trial.dir, path);
    if (bytes > MAX_FILE_BYTES || this.spent[purse] + bytes > MAX_BYTES) return undefined;
    if (!file.startsWith(trial.dir + sep) || !existsSync(file)) return undefined;
    this.spent[purse] += bytes;
    const source = `${randomUUID()}-attachment${extname(path)}`;
    copyFileSync(file, join(this.resultsDir, source));
    return { name: basename(path), type: mediaType.split(';', 1)[0] ?? mediaType, source };
  }

  /** `omitted` says what was too much to embed, if anything was. */
  of(trial: SavedTrial): { steps: StepResult[]; omitted?: string } {
    const passes = (this.passes.get(evalKey(trial)) ?? 0) + Number(trial.outcome === 'pass');
    this.passes.set(evalKey(trial), passes);
    const pictures = trial.outcome !== 'pass' || passes <= PASSES_WITH_PICTURES;
    const wanted = trial.artifacts.filter(
      ({ kind, mediaType }) => kind !== 'page-text' && kind !== 'download' && SHOWN.test(mediaType),
    );
    const files = wanted.flatMap((artifact) => {
      const attachment = pictures || artifact.kind === 'csv' ? this.embed(trial, artifact) : undefined;
      return attachment ? [{ ...artifact, attachment }] : [];
    });

    const events = trial.dir ? readEvents(trial.dir) : [];
    const began = Date.parse(trial.startedAt);
    const starts = new Map(eventsOf(events, 'plan').map(({ step, at }) => [step, Date.parse(at)]));
    const steps = new Map(
      trial.steps.map((each) => [each.step, actionStep(each, starts.get(each.step) ?? began, each.ms)]),
    );
    // Step 0 is the opening of the start page, and all that an agent with its own loop does.
    const stepAt = (step: number): StepResult => {
      const name = trial.steps.length > 0 ? oneLine(`0. open ${trial.task.url ?? 'the page'}`) : 'What the harness saw';
      const found = steps.get(step) ?? steps.get(0) ?? stepResult(name, { start: began, stop: began });
      if (!steps.has(step)) steps.set(0, found);
      return found;
    };
    for (const event of events
      .filter(({ type }) => type === 'guard' || type === 'operator' || type === 'problem')
      .slice(0, 100)) {
      const said =
        event.type === 'operator' ? [event.command, event.text].join(' ') : 'message' in event ? event.message : '';
      const at = Date.parse(event.at);
      const name = oneLine(`${event.type === 'problem' ? event.severity : event.type}: ${said}`);
      stepAt(event.step).steps.push(
        stepResult(name, { status: event.type === 'problem' ? Status.BROKEN : Status.PASSED, start: at, stop: at }),
      );
    }
    const results = files.filter(({ kind }) => kind === 'csv' || kind === 'log').map(({ attachment }) => attachment);
    for (const { step, attachment } of files)
      if (!results.includes(attachment)) stepAt(step).attachments.push(attachment);

    const ended = Date.parse(events.at(-1)?.at ?? trial.startedAt);
    const ordered = [...steps].sort(([a], [b]) => a - b).map(([, step]) => step);
    if (results.length > 0) ordered.push(stepResult('Result', { attachments: results, start: ended, stop: ended }));
    const left = wanted.length - files.length;
    const omitted = `To keep this report small, it leaves out ${counted(left, 'file')} of this trial, such as pictures. They are in the run's folder.`;
    return { steps: ordered, omitted: left > 0 ? omitted : undefined };
  }
}
