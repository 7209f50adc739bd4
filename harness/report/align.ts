// Lines up the steps of two trials, and finds where they first differ. A browser can run this.
import type { StepSummary, TrialRecord } from '../trial/store/record.ts';

export type Alignable = Pick<TrialRecord, 'steps' | 'rows' | 'table' | 'task' | 'trialId' | 'module'>;

export const DIFFERENCE_WORDS = {
  action: 'The trials took different actions',
  result: 'The same action worked in one trial and failed in the other',
  values: 'The same action gave different values',
};

/** One side is absent if only the other trial took the step. */
export interface AlignedStep {
  left?: StepSummary;
  right?: StepSummary;
  difference?: keyof typeof DIFFERENCE_WORDS;
}

export interface Alignment {
  steps: AlignedStep[];
  /** The index in `steps` of the first difference. It is absent if the trials did the same all the way. */
  first?: number;
}

/** Returns a function that removes what always differs between trials: the origin, the id and what a module set up. */
function normaliser({ task, trialId, module }: Alignable): (text: string) => string {
  const origin = URL.canParse(task.url ?? '') ? new URL(task.url ?? '').origin : '';
  const varying = Object.entries({ ...module?.vars, trialId, origin }).filter(([, value]) => value.length > 3);
  return (text) => varying.reduce((rest, [name, value]) => rest.replaceAll(value, `{{${name}}}`), text);
}

function groundTruth(trial: Alignable): string {
  const rows = trial.table?.rows ?? [];
  return normaliser(trial)(JSON.stringify(rows.map(({ expected }) => expected).filter(Boolean)));
}

/** What each step put in the table. Trials that had different data can be compared only by which cells are wrong. */
function valuesByStep(trial: Alignable, onlyWrong: boolean): Map<number | undefined, string> {
  const normalise = normaliser(trial);
  const grades = new Map(trial.table?.rows.map((row) => [row.actual, row]));
  const values = new Map<number | undefined, string>();
  for (const [index, row] of trial.rows.entries())
    for (const [column, { step, value }] of Object.entries(row)) {
      const grade = grades.get(index);
      const isWrong = grade && (!grade.expected || grade.wrong.includes(column));
      if (isWrong || !onlyWrong) values.set(step, `${values.get(step) ?? ''}${normalise(value ?? '')}\0`);
    }
  return values;
}

/** The pairs of indexes in a longest common subsequence, in order. */
function commonPairs(left: string[], right: string[]): [number, number][] {
  const width = right.length + 1;
  const lengths = new Uint32Array((left.length + 1) * width);
  const longest = (i: number, j: number): number => lengths[i * width + j] ?? 0;
  for (let i = left.length - 1; i >= 0; i--)
    for (let j = right.length - 1; j >= 0; j--)
      lengths[i * width + j] =
        left[i] === right[j] ? longest(i + 1, j + 1) + 1 : Math.max(longest(i + 1, j), longest(i, j + 1));

  const pairs: [number, number][] = [];
  for (let i = 0, j = 0; i < left.length && j < right.length;) {
    if (left[i] === right[j]) pairs.push([i++, j++]);
    else if (longest(i + 1, j) >= longest(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}

/** Equal actions share a line, so one extra step does not make all the later ones differ. */
export function alignTrials(left: Alignable, right: Alignable): Alignment {
  const actions = (trial: Alignable): string[] =>
    trial.steps.map(({ description }) => description).map(normaliser(trial));
  const onlyWrong = groundTruth(left) !== groundTruth(right);
  const leftValues = valuesByStep(left, onlyWrong);
  const rightValues = valuesByStep(right, onlyWrong);
  const sameAction = (one: StepSummary, other: StepSummary): AlignedStep => {
    const pair = { left: one, right: other };
    if (one.failed !== other.failed) return { ...pair, difference: 'result' };
    return leftValues.get(one.step) === rightValues.get(other.step) ? pair : { ...pair, difference: 'values' };
  };

  const steps: AlignedStep[] = [];
  const ends: [number, number] = [left.steps.length, right.steps.length];
  let [nextLeft, nextRight] = [0, 0];
  for (const [i, j] of [...commonPairs(actions(left), actions(right)), ends]) {
    const onlyLeft = left.steps.slice(nextLeft, i);
    const onlyRight = right.steps.slice(nextRight, j);
    for (let at = 0; at < Math.max(onlyLeft.length, onlyRight.length); at++)
      steps.push({ left: onlyLeft[at], right: onlyRight[at], difference: 'action' });
    const [one, other] = [left.steps[i], right.steps[j]];
    if (one && other) steps.push(sameAction(one, other));
    [nextLeft, nextRight] = [i + 1, j + 1];
  }
  const first = steps.findIndex(({ difference }) => difference);
  return first < 0 ? { steps } : { steps, first };
}
