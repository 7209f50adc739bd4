// Compares two runs, or two agents, eval by eval.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Source } from '../../agent/contract/status.ts';
import { countPasses, groupByCase } from './cases.ts';
import { cellAgreements, groupByQuestion, type Answered } from './consistency.ts';
import { mean, meanOfKnown, sum, type Interval } from './estimate.ts';
import { compareOnTasks, type SuiteChange, type Task } from './fixed-suite.ts';
import { groupBy, groupByEval, type Group } from './group.ts';
import { studentInterval } from './intervals.ts';
import type { Sample } from './sample.ts';
import { rateDifference, fisher, signFlip, type Count } from './significance.ts';
import { isGraded } from '../trial/store/record.ts';

type Change = 'better' | 'worse' | 'inconclusive';

interface ChangedCell {
  case?: string;
  key: string;
  column: string;
  /** The commonest value on each side. It is null if the cell was usually empty or absent. */
  from: string | null;
  to: string | null;
}

interface BothSides<T> {
  from: T;
  to: T;
}

/** The mean of one trial. A side is null if it has no such figure, or if a price is unknown. */
type Resources = Record<'usd' | 'ms', BothSides<number | null>>;

/** The change on exactly the tasks that both sides ran. */
interface FixedSuite {
  interval: Interval;
  pValue: number;
  verdict: Change;
}

/** The pass rates on the tasks that have this tag. The significance level is divided by the number of tags. */
interface ComparedTag extends FixedSuite, BothSides<number> {
  name: string;
  tasks: number;
  difference: number;
}

export interface ComparedEval extends Resources {
  id: string;
  /** Only graded trials are counted, so that a harness error is not held against an agent. */
  from: Count;
  to: Count;
  /** If both sides have cases, this is how many they share. Only those are compared. */
  cases?: number;
  difference: number;
  interval: Interval;
  pValue: number;
  /** The significance level is divided by the number of evals (Bonferroni), so that a long list raises no false alarms. */
  verdict: Change;
  changedCells: ChangedCell[];
}

export interface Comparison extends Resources {
  from: string;
  to: string;
  /** Who acted on each side. */
  sources: { from: Source[]; to: Source[] };
  /** The mean over evals of `to` minus `from`. */
  difference: number;
  /** The interval, the p-value and the verdict are for tasks like these. */
  interval: Interval;
  pValue: number;
  verdict: Change;
  fixedSuite: FixedSuite;
  tags: ComparedTag[];
  /** Whether either side used the stopping rule. The tests assume that the numbers of trials were fixed beforehand. */
  sequential: boolean;
  evals: ComparedEval[];
  /** Evals that have graded trials on one side only, or no case in common. */
  unpaired: string[];
}

export interface Side {
  name: string;
  samples: Sample[];
}

const LEVEL = 0.05;

function classifyChange(difference: number, pValue: number, level: number): Change {
  if (pValue >= level) return 'inconclusive';
  return difference > 0 ? 'better' : 'worse';
}

/** Returns the commonest value of each cell among the trials of one cohort. */
function usualValues(cohort: Answered[]): Map<string, { key: string; column: string; value: string | null }> {
  const cells = cellAgreements(cohort).map(({ key, column, values }) => {
    const absent = cohort.length - sum([...values.values()]);
    const byCount = [...values, [null, absent] as const].sort((a, b) => b[1] - a[1]);
    return { key, column, value: byCount[0]?.[0] ?? null };
  });
  return new Map(cells.map((cell) => [`${cell.key}\0${cell.column}`, cell]));
}

function changedCells(from: Group, to: Group): ChangedCell[] {
  const later = new Map(groupByQuestion(to.samples).map((cohort) => [cohort[0].answer.question, usualValues(cohort)]));
  return groupByQuestion(from.samples).flatMap((cohort) => {
    const before = usualValues(cohort);
    const after = later.get(cohort[0].answer.question);
    if (!after) return [];
    return [...new Map([...before, ...after])].flatMap(([name, { key, column }]) => {
      const cell = { key, column, from: before.get(name)?.value ?? null, to: after.get(name)?.value ?? null };
      return cell.from === cell.to ? [] : { case: cohort[0].case, ...cell };
    });
  });
}

function gradedEvals({ name, samples }: Side): Group[] {
  const groups = groupByEval(samples.filter((sample) => isGraded(sample) && sample.condition === undefined));
  const actors = ({ agent, source }: Group): string => `${agent} (${source})`;
  const mixed = groupBy(groups, ({ id }) => id).find((same) => new Set(same.map(actors)).size > 1);
  if (!mixed) return groups;
  throw new HarnessError(
    `${name} has several agents on ${mixed[0].id}: ${mixed.map(actors).join(', ')}. Name the two to compare with --compare.`,
  );
}

interface Pair {
  before: Group;
  after: Group;
  /** Each side's trials of each case, if both sides have cases. */
  cases?: BothSides<Sample[]>[];
}

/** Keeps the cases that both sides ran, so that adding easy cases is not taken for a better agent. */
function pairCases(before: Group, after: Group): Pair | undefined {
  const hasCases = ({ samples }: Group): boolean => samples.some((sample) => sample.case !== undefined);
  if (!hasCases(before) || !hasCases(after)) return { before, after };
  const later = new Map(groupByCase(after.samples).map((same) => [same[0].case, same]));
  const shared = groupByCase(before.samples).flatMap((from) => {
    const to = later.get(from[0].case);
    return to ? { from, to } : [];
  });
  if (shared.length === 0) return undefined;
  return {
    before: { ...before, samples: shared.flatMap(({ from }) => from) },
    after: { ...after, samples: shared.flatMap(({ to }) => to) },
    cases: shared,
  };
}

function tasksOf(id: string, { before, after, cases }: Pair): Task[] {
  return (cases ?? [{ from: before.samples, to: after.samples }]).map(({ from, to }) => ({
    eval: id,
    counts: [countPasses(from), countPasses(to)],
    tags: [...new Set([from, to].flat().flatMap(({ tags }) => tags ?? []))],
  }));
}

/** Allows for the choice of tasks. Student's interval alone would have no width if every task changed alike. */
function widen([low, high]: Interval, differences: number[]): Interval {
  const [lowest, highest] = studentInterval(differences) ?? [low, high];
  return [Math.max(-1, Math.min(low, lowest)), Math.min(1, Math.max(high, highest))];
}

/** Every eval has the same weight, so that more trials of a cheap one do not make a side look cheap. */
function resources(pairs: Pair[]): Resources {
  const perTrial = (side: 'before' | 'after', name: keyof Resources): number | null => {
    const evals = pairs.map((pair) => pair[side].samples.map((sample) => sample[name]));
    return evals.some((values) => values.includes(null)) ? null : meanOfKnown(evals.map(meanOfKnown));
  };
  const both = (name: keyof Resources) => ({ from: perTrial('before', name), to: perTrial('after', name) });
  return { usd: both('usd'), ms: both('ms') };
}

function fixedSuite({ interval, pValue, excess }: SuiteChange, level: number): FixedSuite {
  return { interval, pValue, verdict: classifyChange(excess, pValue, level) };
}

function compareTags(tasks: Task[]): ComparedTag[] {
  const tagged = tasks.flatMap((task) => task.tags.map((name) => ({ name, task })));
  const tags = groupBy(tagged, ({ name }) => name);
  return tags.map((same) => {
    const change = compareOnTasks(same.map(({ task }) => task));
    const { from, to } = change.rates;
    const figures = { tasks: same.length, from, to, difference: to - from };
    return { name: same[0].name, ...figures, ...fixedSuite(change, LEVEL / tags.length) };
  });
}

function compareEval(id: string, pair: Pair, level: number): ComparedEval {
  const { before, after, cases } = pair;
  const from = countPasses(before.samples);
  const to = countPasses(after.samples);
  const tasks = tasksOf(id, pair);
  const counts = tasks.map((task) => task.counts);
  const differences = counts.map(rateDifference);
  const difference = mean(differences);
  const pValue = counts.length > 1 ? signFlip(counts) : fisher([from, to]);
  return {
    id,
    from,
    to,
    cases: cases?.length,
    difference,
    interval: widen(compareOnTasks(tasks).interval, differences),
    pValue,
    verdict: classifyChange(difference, pValue, level),
    ...resources([pair]),
    changedCells: changedCells(before, after),
  };
}

const distinctSources = (groups: Group[]): Source[] => [...new Set(groups.map(({ source }) => source))].sort();

export function compare(from: Side, to: Side): Comparison {
  const sides = [gradedEvals(from), gradedEvals(to)];
  const repeated = new Set(sides.flatMap((side) => groupBy(side, ({ id }) => id).flatMap((same) => same[1]?.id ?? [])));
  const evalName = ({ id, project }: Group): string => (repeated.has(id) ? `${project} › ${id}` : id);
  const matches = groupBy(sides.flat(), evalName);
  const pairs = matches.flatMap(([before, after]) => (after && pairCases(before, after)) ?? []);
  if (pairs.length === 0) throw new HarnessError(`${from.name} and ${to.name} have no graded eval in common.`);

  const evals = pairs.map((pair) => compareEval(evalName(pair.before), pair, LEVEL / pairs.length));
  const tasks = pairs.flatMap((pair) => tasksOf(evalName(pair.before), pair));
  const suite = compareOnTasks(tasks);
  const differences = evals.map((each) => each.difference);
  const difference = mean(differences);
  const only = evals.length === 1 ? evals[0] : undefined;
  const pValue = only?.pValue ?? signFlip(evals.map((each) => [each.from, each.to]));
  const paired = new Set(evals.map(({ id }) => id));
  const unpaired = matches.map(([first]) => evalName(first)).filter((name) => !paired.has(name));
  return {
    from: from.name,
    to: to.name,
    sources: {
      from: distinctSources(pairs.map(({ before }) => before)),
      to: distinctSources(pairs.map(({ after }) => after)),
    },
    difference,
    interval: only?.interval ?? widen(suite.interval, differences),
    pValue,
    verdict: classifyChange(difference, pValue, LEVEL),
    fixedSuite: fixedSuite(suite, LEVEL),
    ...resources(pairs),
    tags: compareTags(tasks),
    sequential: sides.flat().some(({ samples }) => samples[0]?.gate?.sequential),
    evals,
    unpaired,
  };
}

/** A loss on these tasks or on one eval is a regression, even if it cannot be shown for tasks like these. */
export function regressed(comparison: Comparison): boolean {
  return [comparison, comparison.fixedSuite, ...comparison.evals].some(({ verdict }) => verdict === 'worse');
}
