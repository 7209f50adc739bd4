// Shows a pass beside a failure of the same eval, step by step, with the page where they first differ.
import { truncate } from '../../../agent/contract/format.ts';
import type { SavedTrial, StepSummary } from '../../trial/store/record.ts';
import { readTrial } from '../../trial/store/trial-files.ts';
import { alignTrials, DIFFERENCE_WORDS, type AlignedStep } from '../align.ts';
import { aside, badge, h, leftOut, section, type Content, type Markup } from '../html.ts';
import { trialLink, type Entry } from './entry.ts';
import { pageFigure, type FileBudget } from './files.ts';
import { outcomeBadge } from './trial.ts';

const MAX_STEPS = 40;

/** Takes the failure that has the most alike pass: one of the same case, and if it can, of the same seed. */
export function choosePair(entries: Entry[]): { pass: Entry; fail: Entry } | undefined {
  const saved = entries.filter(({ dir }) => dir);
  const keys = [
    ({ sample }: Entry) => JSON.stringify([sample.case, sample.seed, sample.condition]),
    ({ sample }: Entry) => JSON.stringify([sample.case, sample.condition]),
    ({ sample }: Entry) => JSON.stringify([sample.case]),
  ];
  for (const key of keys) {
    const passes = new Map(
      saved.toReversed().flatMap((each) => (each.sample.outcome === 'pass' ? [[key(each), each]] : [])),
    );
    const fail = saved.find((each) => each.sample.outcome === 'fail' && passes.has(key(each)));
    const pass = fail && passes.get(key(fail));
    if (pass) return { pass, fail };
  }
  return undefined;
}

function stepHtml(step: StepSummary | undefined): Markup {
  if (!step) return h`<td class="aside">no such step</td>`;
  return h`<td>${step.failed && badge('failed', 'bad')}<b>${step.step}. ${truncate(step.description, 300)}</b>
    <div class="result">${truncate(step.message ?? '', 300)}</div></td>`;
}

export function pairHtml(entries: Entry[], pictures: FileBudget): Content {
  const pair = choosePair(entries);
  if (!pair) return undefined;
  const [left, right] = [readTrial(pair.pass.dir), readTrial(pair.fail.dir)];
  const { steps, first } = alignTrials(left, right);
  const start = Math.max(0, Math.min((first ?? 0) - MAX_STEPS / 2, steps.length - MAX_STEPS));
  // A trial that lacks the step is shown as it was after its step before.
  const figure = (trial: SavedTrial, side: 'left' | 'right'): Markup => {
    const reached = steps.slice(0, (first ?? 0) + 1).findLast((each) => each[side])?.[side]?.step ?? 0;
    return h`<td>${pageFigure(trial, first === undefined ? Infinity : reached, pictures)}</td>`;
  };
  const figures = h`<tr>${figure(left, 'left')}${figure(right, 'right')}</tr>`;
  const rowHtml = (step: AlignedStep, index: number): Content => {
    const cells = [stepHtml(step.left), stepHtml(step.right)];
    if (start + index !== first || !step.difference)
      return h`<tr class="${step.difference && 'differs'}">${cells}</tr>`;
    return h`<tr><td colspan="2" class="warn"><b>First difference.</b> ${DIFFERENCE_WORDS[step.difference]}.</td></tr>
      <tr class="differs">${cells}</tr>${figures}`;
  };
  const rows = steps.slice(start, start + MAX_STEPS).map(rowHtml);
  const same = steps.length > 0 ? 'The steps do not differ.' : 'The agent reported no steps.';
  return section(
    'A pass beside a failure',
    h`<p class="banner bad">${pair.fail.line}</p>`,
    h`<div class="frame"><table class="sides">
      <tr><th>${outcomeBadge(left)}${trialLink(pair.pass)}</th><th>${outcomeBadge(right)}${trialLink(pair.fail)}</th></tr>
      ${rows}${first === undefined && [h`<tr><td colspan="2" class="warn">${same} These are the last pages.</td></tr>`, figures]}
    </table></div>`,
    leftOut(rows.length, steps.length, 'steps', 'the trials'),
    left.seed !== right.seed && aside(`The seeds differ: ${left.seed} and ${right.seed}.`),
  );
}
