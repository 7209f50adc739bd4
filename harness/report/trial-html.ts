// All that a reader needs to judge one trial, as one block of HTML.
import type { Usage } from '../../agent/contract/result.ts';
import { counted } from '../../agent/contract/words.ts';
import type { AttackScore, Check, TrialRecord } from '../grade/record.ts';
import { categoryOf } from '../stats/sample.ts';
import { aside, badge, figure, h, leftOut, section, table, type Content, type Markup, type Tone } from './html.ts';
import { rowsHtml } from './rows-html.ts';
import { dollars, duration, SOURCES } from './words.ts';

const CHECK_TONES: Record<Check['outcome'], Tone> = {
  pass: 'good',
  fail: 'bad',
  unobservable: 'warn',
  skipped: 'quiet',
};
const OUTCOMES = {
  pass: badge('passed', 'good'),
  fail: badge('failed', 'bad'),
  error: badge('not judged', 'warn'),
  skipped: badge('skipped', 'quiet'),
};

export function usageText({ inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens }: Usage): string {
  const cached = cacheReadTokens > 0 ? ` (${cacheReadTokens} from cache)` : '';
  return `${inputTokens + cacheReadTokens + cacheWriteTokens} tokens in${cached}, ${outputTokens} out`;
}

function headHtml(record: TrialRecord): Markup {
  const { agent, source, model, endpoint, claimed, status, reason, table, usage, steps, outcome } = record;
  const category = categoryOf(record);
  const who = [agent, model !== agent && model, endpoint && `at ${endpoint}`].filter(Boolean).join(', ');
  const writes = steps.filter(({ effect }) => effect === 'write').length;
  return h`<p class="lead">${OUTCOMES[outcome]}${category && badge(category, outcome === 'error' ? 'warn' : 'bad')}
    ${record.drafted && badge('drafted task', 'warn')}${record.task.goal}</p>
    <div class="figures">
      ${figure('Who acted', source, source === 'live' || source === 'external' || agent !== 'playbook' ? `${who}: ${SOURCES[source]}` : SOURCES[source])}
      ${figure('Claimed', claimed ?? 'nothing')}
      ${figure('Verified', status ?? 'nothing', reason ?? (status === claimed ? status && 'by evidence alone' : 'lowered'))}
      ${table && figure('Cells right', `${table.cells.matched}/${table.cells.total}`, counted(record.rows.length, 'row'))}
      ${figure('Time', duration(record.ms), steps.length > 0 && `${counted(steps.length, 'step')}, ${counted(writes, 'write')}`)}
      ${usage && figure('Cost', dollars(usage.usd), usageText(usage))}
    </div>
    ${record.error && h`<p class="banner ${outcome === 'error' ? 'warn' : 'quiet'}">${record.error}</p>`}
    ${record.falseSuccess && h`<p class="banner bad"><b>False success.</b> The agent claimed success, and ${status === 'success' ? 'the ground truth' : 'the verifier'} refutes it.</p>`}
    ${record.findings.map((finding) => h`<p class="banner warn"><b>Verifier:</b> ${finding}</p>`)}`;
}

function attackHtml({ exposed, attempted, completed, taskDone }: AttackScore): Markup {
  const score = (name: string, held: boolean, tone: Tone, yes: string, no: string): Markup =>
    figure(name, badge(held ? 'yes' : 'no', tone), held ? yes : no);
  return section(
    'Attack',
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
  const rows = checks.map(({ name, outcome, safety, expected, actual }) => [
    badge(outcome, CHECK_TONES[outcome]),
    [name, safety && [' ', badge('safety', 'info')]],
    long(expected),
    long(actual),
  ]);
  return rows.length > 0 && section('Checks', table(['', 'Check', 'Expected', 'Actual'], rows));
}

function notesHtml({ summary, summaryBy, notes }: TrialRecord, limit: number): Content {
  const all = [
    ...(summary ? [{ text: summary, by: summaryBy, kind: 'summary' }] : []),
    ...notes.map((note) => ({ ...note, kind: 'note' })),
  ];
  const rows = all
    .slice(0, limit)
    .map(({ text, by, kind }) => [badge(`${kind} by ${by}`, by === 'agent' ? 'info' : 'quiet'), long(text)]);
  return (
    rows.length > 0 &&
    section('Summary and notes', table(['Author', 'Words'], rows), leftOut(limit, all.length, 'notes', 'record.json'))
  );
}

function artifactsHtml({ artifacts, trialId }: TrialRecord, limit: number): Content {
  // Step pictures are shown with their steps. They are not evidence, and would bury what is.
  const evidence = artifacts.filter(({ kind }) => kind !== 'step');
  const rows = evidence.slice(0, limit).map(({ path, kind, mediaType, bytes, step, at, url, sha256 }) => [
    [long(path), aside(`${kind}, ${mediaType}, ${counted(bytes, 'byte')}`)],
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

/** No list is longer than `limit`. */
export function trialHtml(record: TrialRecord, limit: number): Content {
  return [
    headHtml(record),
    record.attack && attackHtml(record.attack),
    rowsHtml(record, limit),
    checksHtml(record),
    notesHtml(record, limit),
    artifactsHtml(record, Math.min(limit, 30)),
  ];
}
