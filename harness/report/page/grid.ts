// Draws a grid of cells by trials, which shows where the answers to one eval differ.
import { truncate } from '../../../agent/contract/format.ts';
import { cellAgreements, groupByQuestion, type Answered, type CellAgreement } from '../../stats/consistency.ts';
import { groupBy } from '../../stats/group.ts';
import type { Sample } from '../../stats/sample.ts';
import { percent } from '../../stats/estimate.ts';
import { aside, h, leftOut, section, type Content, type Markup, type Tone } from '../html.ts';

const MAX_TRIALS = 20;
const MAX_CELLS = 40;
const STEADY_CELLS = 4;
const OUTCOMES = { pass: ['✓', 'good'], fail: ['✗', 'bad'], error: ['!', 'warn'], skipped: ['–', 'quiet'] } as const;

const letter = (index: number): string => (index < 26 ? String.fromCharCode(65 + index) : String(index + 1));
const square = (text: string, tone: Tone, title = ''): Markup =>
  h`<td class="trial"><span class="${tone}" title="${truncate(title, 200)}">${text}</span></td>`;
const BLANK = h`<td class="trial"></td>`;

function cellRow(cell: CellAgreement, trials: Sample[]): Markup {
  const values = [...cell.values].sort((a, b) => b[1] - a[1]).map(([value]) => value);
  const squares = trials.map(({ answer }) => {
    if (answer?.question !== cell.question) return BLANK;
    const value = answer.rows.get(cell.key)?.[cell.column];
    if (value === undefined) return square('–', 'quiet', 'no such row');
    const index = values.indexOf(value);
    let tone: Tone = index === 0 ? 'info' : 'warn';
    if (answer.wrong) tone = answer.wrong.get(cell.key)?.includes(cell.column) ? 'bad' : 'good';
    return square(letter(index), tone, value ?? 'empty');
  });
  const legend = values
    .slice(0, 4)
    .map((value, index) => h`<div><b>${letter(index)}</b> ${truncate(value ?? 'empty', 80)}</div>`);
  return h`<tr><td>${cell.key && `${truncate(cell.key, 60)} · `}<b>${cell.column}</b></td>${squares}
    <td>${cell.pairs > 0 && percent(cell.agreeing / cell.pairs)}</td>
    <td class="long">${legend}${values.length > 4 && aside(`and ${values.length - 4} more`)}</td></tr>`;
}

/** If there are too many trials to show, one of each distinct answer and outcome is chosen before any repeat. */
function trialsToShow(samples: Sample[]): Sample[] {
  const firsts = groupBy(samples, ({ outcome, answer }) => [outcome, answer?.hash]).map(([first]) => first);
  const misses = firsts.filter(({ outcome }) => outcome !== 'pass').slice(0, MAX_TRIALS - 1);
  return [...new Set([...misses, ...firsts, ...samples])].slice(0, MAX_TRIALS).sort((a, b) => a.trial - b.trial);
}

/** A cell is steady if every trial gave the same value, and the ground truth does not refute it. */
function isSteady({ key, column, agreeing, pairs }: CellAgreement, cohort: Answered[]): boolean {
  return agreeing === pairs && !cohort[0]?.answer.wrong?.get(key)?.includes(column);
}

/** `answers` lists the trials that gave each distinct answer. */
export function gridHtml(samples: Sample[], answers: number[][]): Content {
  const trials = trialsToShow(samples);
  const shown = new Set(trials.map(({ answer }) => answer?.question));
  const cohorts = groupByQuestion(samples);
  const all = cohorts
    .filter(([{ answer }]) => shown.has(answer.question))
    .flatMap((cohort) => cellAgreements(cohort).map((cell) => ({ cell, steady: isSteady(cell, cohort) })));
  const unsteady = all.filter(({ steady }) => !steady);
  const steady = all.filter((each) => each.steady);
  const cells = [
    ...unsteady.slice(0, MAX_CELLS),
    ...steady.slice(0, unsteady.length > 0 ? STEADY_CELLS : 3 * STEADY_CELLS),
  ];

  const answerIndexes = new Map(answers.flatMap((same, index) => same.map((trial) => [trial, index])));
  const whole = trials.map(({ trial, answer }) => {
    const index = answerIndexes.get(trial);
    if (index === undefined) return BLANK;
    return square(letter(index), index === 0 || cohorts.length > 1 ? 'info' : 'warn', answer?.words);
  });
  const graded = samples.some(({ answer }) => answer?.wrong);
  return section(
    'Cells by trial',
    h`<div class="frame" tabindex="0"><table class="grid">
      <tr><th>Trial</th>${trials.map(({ trial }) => h`<th class="trial">${trial}</th>`)}<th>Agree</th><th>Values</th></tr>
      <tr><td><b>Outcome</b></td>${trials.map(({ outcome }) => square(OUTCOMES[outcome][0], OUTCOMES[outcome][1], outcome))}<td></td><td></td></tr>
      <tr><td><b>Whole answer</b></td>${whole}<td></td><td></td></tr>
      ${cells.map(({ cell }) => cellRow(cell, trials))}
    </table></div>`,
    aside(
      'Equal letters in a row are equal values; a dash is a row that the trial lacks. ',
      graded
        ? 'Green matches the ground truth and red does not.'
        : 'With no ground truth, amber marks a value other than the commonest.',
      cohorts.length > 1 && ` These trials read ${cohorts.length} sets of data, and are compared only within each.`,
    ),
    leftOut(cells.length, all.length, `cells (${unsteady.length} differ or are wrong, and come first)`, 'cells.csv'),
    leftOut(trials.length, samples.length, 'trials', 'trials.csv'),
  );
}
