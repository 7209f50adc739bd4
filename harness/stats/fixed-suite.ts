// Compares two sides on exactly the tasks that both ran, where chance lies only in how each trial went.
import { mean, sum, wilson, type Interval } from './estimate.ts';
import { groupBy } from './group.ts';
import { differenceInterval, type Estimate } from './intervals.ts';
import { stratifiedExact, type Count } from './significance.ts';

/** One case that both sides ran, or a whole eval if it has no cases. */
export interface Task {
  eval: string;
  counts: [from: Count, to: Count];
  tags: string[];
}

export interface SuiteChange {
  /** Each side's pass rate. Evals have equal weight, and so have the cases of one eval. */
  rates: { from: number; to: number };
  interval: Interval;
  pValue: number;
  /** How many more trials `to` passed than it would have if both sides were alike. */
  excess: number;
}

/** Wilson's interval, at the number of equally weighted trials that would give the weighted mean the same variance. */
function estimateSide(evals: Task[][], side: 0 | 1): Estimate {
  const counts = evals.map((tasks) => tasks.map((task) => task.counts[side]));
  const rate = mean(counts.map((cases) => mean(cases.map(({ passed, trials }) => passed / trials))));
  const variances = counts.map((cases) => sum(cases.map(({ trials }) => 1 / trials)) / cases.length ** 2);
  const trials = counts.length ** 2 / sum(variances);
  return { rate, interval: wilson(rate * trials, trials) };
}

export function compareOnTasks(tasks: Task[]): SuiteChange {
  const evals = groupBy(tasks, (task) => task.eval);
  const from = estimateSide(evals, 0);
  const to = estimateSide(evals, 1);
  return {
    rates: { from: from.rate, to: to.rate },
    interval: differenceInterval(from, to),
    ...stratifiedExact(tasks.map(({ counts }) => counts)),
  };
}
