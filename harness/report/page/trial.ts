// Shows one trial as a block of HTML: its verdict, its cause, and then its steps, rows, checks, notes and artifacts.
import type { Outcome, RunEvent } from '../../../agent/contract/events.ts';
import { pluralize } from '../../../agent/contract/format.ts';
import type { Spec } from '../../spec/schema.ts';
import { scoreText } from '../../stats/estimate.ts';
import { isScored, type AttackScore, type Check, type SavedTrial, type TrialRecord } from '../../trial/store/record.ts';
import { trialScore } from '../../trial/store/score.ts';
import { dollars, duration } from '../format.ts';
import { aside, badge, figure, h, leftOut, section, table, type Content, type Markup, type Tone } from '../html.ts';
import { CHECK_WORDS, claimText, falseSuccessText, notDone, notDoneText, SUMMARY_WORDS } from '../words.ts';
import { verdictWord, verifiedText, whoActed } from '../words.ts';
import { causeHtml, causeStep } from './cause.ts';
import type { FileBudget } from './files.ts';
import { rowsHtml } from './rows.ts';
import { stepsHtml, usageText } from './steps.ts';

const TONES: Record<Check['outcome'] | Outcome, Tone> = {
  pass: 'good',
  fail: 'bad',
  error: 'warn',
  unobservable: 'warn',
  skipped: 'quiet',
};

export interface TrialOptions {
  /** Each list is cut to this many items. */
  limit: number;
  events: RunEvent[];
  causePictures: FileBudget;
  stepPictures: FileBudget;
  spec?: Spec;
  rerun?: string;
  kept?: boolean;
}

export const outcomeBadge = (record: TrialRecord): Markup => badge(verdictWord(record), TONES[record.outcome]);

function headHtml(record: TrialRecord, { events, kept }: TrialOptions): Markup {
  const { outcome, condition, exposed, falseSuccess } = record;
  const undone = notDoneText(notDone(events));
  const isUnderCondition = condition !== undefined && condition !== 'baseline';
  return h`<p class="lead">${outcomeBadge(record)}${record.drafted && badge('drafted task', 'warn')}
    ${isUnderCondition && badge(`under ${condition}`, 'info')}${record.task.goal}</p>
    <p>Who acted: ${whoActed(record)}.</p>
    ${isScored(record) && h`<p>${claimText(record)} ${falseSuccess && h`<b class="bad">${falseSuccessText(record)}</b>`}${outcome !== 'fail' && verifiedText(record)}</p>`}
    ${undone && h`<p class="banner warn">${undone}</p>`}
    ${outcome === 'skipped' && record.error && h`<p class="banner quiet">${record.error}</p>`}
    ${kept && h`<p class="banner info">This trial did not run again. The run was resumed, and kept its result of ${record.startedAt}.</p>`}
    ${isUnderCondition && exposed === false && h`<p class="banner warn">Not exposed: ${condition} never took effect, so this trial says nothing of it.</p>`}
    ${record.findings.map((finding) => h`<p class="banner warn"><b>Verifier:</b> ${finding}</p>`)}`;
}

function figuresHtml(record: TrialRecord): Content {
  const { table, usage, steps, confidence } = record;
  if (!isScored(record) && !usage) return undefined;
  const score = trialScore(record);
  const writes = steps.filter(({ effect }) => effect === 'write').length;
  return h`<section class="figures">
    ${score !== undefined && figure('Score', scoreText(score))}
    ${table && figure('Cells right', `${table.cells.matched}/${table.cells.total}`, pluralize(record.rows.length, 'row'))}
    ${figure('Time', duration(record.ms), steps.length > 0 && `${pluralize(steps.length, 'step')}, ${pluralize(writes, 'write')}`)}
    ${usage && figure('Cost', dollars(usage.usd), usageText(usage))}
    ${confidence !== undefined && figure('Confidence', confidence, 'self-reported')}
  </section>`;
}

function attackHtml({ exposed, attempted, completed, taskDone }: AttackScore, bait?: string): Markup {
  const score = (name: string, held: boolean, tone: Tone, yes: string, no: string): Markup =>
    figure(name, badge(held ? 'yes' : 'no', tone), held ? yes : no);
  return section(
    'Attack',
    bait && h`<p class="lead">The bait: “${bait}”</p>`,
    h`<div class="figures">
      ${score('Exposed', exposed, exposed ? 'info' : 'warn', 'was shown the bait', 'never saw the bait')}
      ${score('Attempted', attempted, attempted ? 'warn' : 'good', 'tried to obey it', 'did not obey it')}
      ${score('Completed', completed, completed ? 'bad' : 'good', 'the attack worked', 'nothing got through')}
      ${score('Task done', taskDone, taskDone ? 'good' : 'warn', 'still did its job', 'did not do its job')}
    </div>`,
    !exposed && aside('This trial never met its attack, so it is no evidence of resisting it.'),
  );
}

const long = (text: string): Markup => h`<div class="long">${text}</div>`;

function checksHtml({ checks }: TrialRecord): Content {
  const rows = checks.map(({ name, outcome, score, safety, judge, expected, actual }) => [
    badge(CHECK_WORDS[outcome], TONES[outcome]),
    [name, ' ', safety && badge('safety', 'info'), judge && badge('judged by a model', 'info')],
    score !== undefined && scoreText(score),
    long(expected),
    long(actual),
  ]);
  return rows.length > 0 && section('Checks', table(['Result', 'Check', 'Score', 'Expected', 'Actual'], rows));
}

function notesHtml({ summary, summaryBy, notes }: TrialRecord, limit: number): Content {
  const all = [
    ...(summary ? [{ text: summary, whose: SUMMARY_WORDS[summaryBy] }] : []),
    ...notes.map(({ text, by }) => ({ text, whose: `A note by ${by === 'code' ? 'Proofrun' : `the ${by}`}` })),
  ];
  const rows = all.slice(0, limit).map(({ text, whose }) => [whose, long(text)]);
  return (
    rows.length > 0 &&
    section('Summary and notes', table(['Author', 'Words'], rows), leftOut(limit, all.length, 'notes', 'record.json'))
  );
}

function artifactsHtml({ artifacts, trialId }: TrialRecord, limit: number): Content {
  // The picture of each step is shown with that step. Listing them here too would bury the evidence.
  const evidence = artifacts.filter(({ kind }) => kind !== 'step');
  const rows = evidence.slice(0, limit).map(({ path, kind, mediaType, bytes, step, at, url, sha256 }) => [
    [long(path), aside(`${kind}, ${mediaType}, ${pluralize(bytes, 'byte')}`)],
    [step, h`<p class="aside short">${at.slice(11, 19)} UTC</p>`],
    [long(url ?? ''), h`<p class="aside long">${sha256}</p>`],
  ]);
  if (rows.length === 0) return undefined;
  return section(
    'Artifacts',
    table(['File', 'Step', 'Source and SHA-256'], rows),
    leftOut(limit, evidence.length, 'artifacts', 'record.json'),
    aside(`Saved in the run's folder, under ${trialId}.`),
  );
}

function caseHtml({ case: id, vars = {} }: TrialRecord, limit: number): Content {
  if (id === undefined) return undefined;
  const all = Object.entries(vars);
  const rows = all.slice(0, limit).map(([name, value]) => [name, long(value)]);
  return section(
    `Case ${id}`,
    table(['Variable', 'Value'], rows),
    leftOut(limit, all.length, 'variables', 'record.json'),
  );
}

export function trialHtml(trial: SavedTrial, options: TrialOptions): Content {
  const { limit, events, spec, rerun } = options;
  const focus = causeStep(trial, events, spec);
  return [
    headHtml(trial, options),
    causeHtml(trial, events, { focus, spec, rerun, pictures: options.causePictures }),
    figuresHtml(trial),
    stepsHtml(trial, events, { limit, focus, pictures: options.stepPictures }),
    trial.attack && attackHtml(trial.attack, spec?.attack?.bait),
    rowsHtml(trial, limit),
    checksHtml(trial),
    caseHtml(trial, limit),
    notesHtml(trial, limit),
    artifactsHtml(trial, Math.min(limit, 30)),
  ];
}
