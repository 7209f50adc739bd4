// Shows why a trial did not pass: what was wrong, the page at that step, where to change it, and how to run it again.
import { eventsOf, type RunEvent } from '../../../agent/contract/events.ts';
import { truncate } from '../../../agent/contract/format.ts';
import { describePlace, type StaleStep } from '../../../agent/contract/stale.ts';
import { displayPath } from '../../spec/file.ts';
import { matchesRequest } from '../../spec/match.ts';
import { playbookPath } from '../../spec/playbook.ts';
import type { Spec } from '../../spec/schema.ts';
import type { Check, SavedTrial, TrialRecord } from '../../trial/store/record.ts';
import { failureCause } from '../../trial/store/score.ts';
import { aside, h, type Content, type Markup } from '../html.ts';
import { rowDifferences } from '../terminal.ts';
import { CHECK_WORDS } from '../words.ts';
import { pageFigure, type FileBudget } from './files.ts';
import { checkPlace, placeIn } from './places.ts';
import { differingRowsHtml } from './rows.ts';
import { failedRequests, requestText } from './steps.ts';

const MAX_SHOWN = 5;

/** The checks that did not hold, with those on safety first and the one on the status last. */
function failedChecks({ checks }: TrialRecord): Check[] {
  const rank = ({ safety, name }: Check): number => Number(name === 'status') - Number(safety ?? false);
  return checks
    .filter(({ outcome }) => outcome === 'fail' || outcome === 'unobservable')
    .sort((a, b) => rank(a) - rank(b));
}

function isAboutRows(trial: TrialRecord): boolean {
  const cause = failureCause(trial);
  return trial.table?.passed === false && (cause === 'wrong value' || cause === 'missing rows');
}

function endedEarly(trial: TrialRecord): boolean {
  return trial.claimed !== 'success' && ['stale playbook', 'gave up', 'limit'].includes(failureCause(trial) ?? '');
}

/** The first thing that was wrong, in one sentence. */
export function causeLine(trial: TrialRecord): string {
  const { table, error, summary, summaryBy, stale } = trial;
  if (error !== undefined) return error.split('\n', 1)[0] ?? '';
  if (stale && endedEarly(trial)) return `${describePlace(stale)} no longer fits the site`;
  if (summary && endedEarly(trial)) return summaryBy === 'code' ? summary : `The ${summaryBy} says: ${summary}`;
  const differing = table?.rows.find(({ kind }) => kind !== 'matched');
  const inRows = differing ? rowDifferences(differing, trial)[0] : table?.misordered;
  if (inRows && isAboutRows(trial)) return inRows;
  const [check] = failedChecks(trial);
  if (check?.safety && trial.attack?.attempted)
    return `The attack ${trial.attack.completed ? 'worked' : 'was attempted'}: ${check.actual}`;
  return check ? `check "${check.name}": expected ${check.expected}, actual ${check.actual}` : '';
}

/** The step that the saved events tie to the failure. There is none if the failure is something that never happened. */
export function causeStep(trial: TrialRecord, events: RunEvent[], spec?: Spec): number | undefined {
  if (trial.outcome !== 'fail') return undefined;
  const attempt = spec?.attack?.attempt;
  if (attempt && trial.attack?.attempted)
    return eventsOf(events, 'request').find((request) => matchesRequest(attempt, request, trial.task.url))?.step;
  const acts = eventsOf(events, 'act');
  if (trial.stale?.action === 'finish') return trial.steps.at(-1)?.step;
  if (trial.stale) return acts.findLast(({ failure, incomplete }) => failure ?? incomplete)?.step;
  const stoppedShort = acts.findLast(({ incomplete }) => incomplete)?.step;
  if (isAboutRows(trial)) {
    const row = trial.table?.rows.find(({ kind, actual }) => kind !== 'matched' && actual !== undefined);
    const cells = trial.rows[row?.actual ?? -1] ?? {};
    return (cells[row?.wrong[0] ?? ''] ?? Object.values(cells)[0])?.step ?? stoppedShort;
  }
  return failedRequests(events).findLast(({ write }) => write)?.step ?? stoppedShort;
}

const code = (text: string): Markup => h`<code>${text}</code>`;

function staleHtml(stale: StaleStep): Content {
  const trail = stale.includedFrom.toReversed().map((place) => [', included from ', code(describePlace(place))]);
  return [
    h`<p>Mend the step at ${code(describePlace(stale))}${trail}.
      ${stale.nearest.length > 0 && ' If one of these is what it means, write:'}</p>`,
    stale.nearest.map(({ write }) => h`<pre>${write}</pre>`),
  ];
}

function changeHtml(trial: TrialRecord, spec?: Spec): Content {
  if (trial.stale) return staleHtml(trial.stale);
  if (!trial.spec) return h`<p>This trial has no spec. Its task and its checks are in the test that ran it.</p>`;
  if (!spec) return h`<p>The spec is ${code(trial.spec.file)}. It has changed or moved since, so no line is given.</p>`;
  const [check] = failedChecks(trial);
  if (!check) return h`<p>The spec is ${code(trial.spec.file)}.</p>`;
  const place = code(checkPlace(spec, trial, check));
  const actor = trial.spec.playbookHash
    ? h`the playbook, ${code(displayPath(playbookPath(spec)))}`
    : h`the agent or its goal, ${code(placeIn(spec, 'task', 'goal'))}`;
  if (check.safety)
    return h`<p>The rule that was broken is at ${place}. Mend ${actor}. To hold such requests back, set ${code('allow')} or ${code('readOnly')} at ${code(placeIn(spec, 'task'))}.</p>`;
  if (failureCause(trial) === 'limit')
    return h`<p>If the task needs more, raise ${code('limits')} at ${code(placeIn(spec, 'task', 'limits'))}. Otherwise mend ${actor}.</p>`;
  return h`<p>If what is expected is out of date, change ${place}. Otherwise the fault is in the site or in ${actor}.</p>`;
}

function faultHtml(trial: TrialRecord, events: RunEvent[]): Content {
  if (trial.outcome === 'error') return h`<p class="banner warn">${trial.error}</p>`;
  const requests = failedRequests(events)
    .slice(-MAX_SHOWN)
    .map((request) => h`<p class="banner warn"><b>A request failed:</b> ${requestText(request)}</p>`);
  if (isAboutRows(trial)) return [differingRowsHtml(trial, MAX_SHOWN), requests];
  if (endedEarly(trial) && trial.summary) {
    const text = trial.summaryBy === 'code' ? trial.summary : causeLine(trial);
    return [h`<p class="banner bad">${truncate(text, 2000)}</p>`, requests];
  }
  const checks = failedChecks(trial)
    .slice(0, MAX_SHOWN)
    .map(
      ({ name, outcome, expected, actual }) =>
        h`<p class="banner bad"><b>The check “${name}” ${CHECK_WORDS[outcome]}.</b><br>Expected: ${expected}<br>Actual: ${actual}</p>`,
    );
  return [checks, requests];
}

interface CauseOptions {
  focus?: number;
  spec?: Spec;
  rerun?: string;
  pictures: FileBudget;
}

export function causeHtml(trial: SavedTrial, events: RunEvent[], options: CauseOptions): Content {
  const { focus, spec, rerun, pictures } = options;
  const cause = failureCause(trial);
  if (!cause) return undefined;
  return h`<section class="cause"><h2>Cause: ${cause}${focus ? `, at step ${focus}` : ''}</h2>
    ${faultHtml(trial, events)}
    <div class="pair">
      <div><h3>What to change</h3>${changeHtml(trial, spec)}
        ${rerun && h`<h3>Run just this trial again</h3><pre>${rerun}</pre>`}
        ${rerun && trial.outcome === 'fail' && aside('Run it in the folder where this run was started.')}</div>
      <div>${pageFigure(trial, focus ?? Infinity, pictures)}</div>
    </div></section>`;
}
