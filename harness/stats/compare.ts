// Compares two runs, or two agents, eval by eval.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Source } from '../../agent/contract/status.ts';
import { cellsOf, isAnswered, type CellAgreement } from './consistency.ts';
import { mean } from './estimate.ts';
import { groupBy, groupsOf, type Group } from './group.ts';
import { isGraded, type Sample } from './sample.ts';
import { differenceOf, fisher, signFlip, type Count } from './significance.ts';

type Change = 'better' | 'worse' | 'inconclusive';

interface ChangedCell {
  key: string;
  column: string;
  /** The commonest value on each side; null for empty or absent. */
  from: string | null;
  to: string | null;
}

export interface ComparedEval {
  id: string;
  /** Graded trials only: a harness error is not held against an agent. */
  from: Count;
  to: Count;
  difference: number;
  pValue: number;
  /** At a level divided among all the evals, so that a long list does not raise false alarms. */
  verdict: Change;
  changedCells: ChangedCell[];
}

export interface Comparison {
  from: string;
  to: string;
  /** Who acted on each side. */
  sources: { from: Source[]; to: Source[] };
  /** The mean over evals of `to` minus `from`. */
  difference: number;
  pValue: number;
  verdict: Change;
  evals: ComparedEval[];
  /** Evals that have graded trials on one side only. */
  unpaired: string[];
}

export interface Side {
  name: string;
  samples: Sample[];
}

const LEVEL = 0.05;

function changeOf(difference: number, pValue: number, level: number): Change {
  if (pValue >= level) return 'inconclusive';
  return difference > 0 ? 'better' : 'worse';
}

function commonest({ values }: CellAgreement, trials: number): string | null {
  const absent = trials - [...values.values()].reduce((all, some) => all + some);
  const [value = null] = [...values, [null, absent] as const].sort((a, b) => b[1] - a[1])[0] ?? [];
  return value;
}

/** By question, then by cell. */
function usualAnswers({ samples }: Group): Map<string, Map<string, ChangedCell>> {
  const cohorts = groupBy(samples.filter(isAnswered), ({ answer }) => answer.question);
  return new Map(
    cohorts.map((cohort) => {
      const cells = cellsOf(cohort).map((cell): [string, ChangedCell] => {
        const { key, column } = cell;
        const value = commonest(cell, cohort.length);
        return [`${key}\0${column}`, { key, column, from: value, to: value }];
      });
      return [cohort[0].answer.question, new Map(cells)];
    }),
  );
}

function changedCells(from: Group, to: Group): ChangedCell[] {
  const later = usualAnswers(to);
  return [...usualAnswers(from)].flatMap(([question, before]) => {
    const after = later.get(question);
    if (!after) return [];
    return [...new Map([...before, ...after])]
      .map(([name, cell]) => ({ ...cell, from: before.get(name)?.from ?? null, to: after.get(name)?.to ?? null }))
      .filter((cell) => cell.from !== cell.to);
  });
}

function evalsOf({ name, samples }: Side): Group[] {
  const groups = groupsOf(samples.filter(isGraded));
  const actors = ({ agent, source }: Group): string => `${agent} (${source})`;
  const mixed = groupBy(groups, ({ id }) => id).find((same) => new Set(same.map(actors)).size > 1);
  if (!mixed) return groups;
  throw new HarnessError(
    `${name} has several agents on ${mixed[0].id}: ${mixed.map(actors).join(', ')}. Name the two to compare with --compare.`,
  );
}

const countOf = ({ samples }: Group): Count => ({
  passed: samples.filter(({ outcome }) => outcome === 'pass').length,
  trials: samples.length,
});

const sourcesOf = (groups: Group[]): Source[] => [...new Set(groups.map(({ source }) => source))].sort();

export function compare(from: Side, to: Side): Comparison {
  const sides = [evalsOf(from), evalsOf(to)];
  const repeated = new Set(sides.flatMap((side) => groupBy(side, ({ id }) => id).flatMap((same) => same[1]?.id ?? [])));
  const nameOf = ({ id, project }: Group): string => (repeated.has(id) ? `${project} › ${id}` : id);
  const matches = groupBy(sides.flat(), nameOf);
  const pairs = matches.flatMap(([before, after]) => (after ? [{ before, after }] : []));
  if (pairs.length === 0) throw new HarnessError(`${from.name} and ${to.name} have no graded eval in common.`);

  const evals = pairs.map(({ before, after }): ComparedEval => {
    const counts: [Count, Count] = [countOf(before), countOf(after)];
    const [difference, pValue] = [differenceOf(counts), fisher(counts)];
    const verdict = changeOf(difference, pValue, LEVEL / pairs.length);
    return {
      id: nameOf(before),
      from: counts[0],
      to: counts[1],
      difference,
      pValue,
      verdict,
      changedCells: changedCells(before, after),
    };
  });
  const difference = mean(evals.map((each) => each.difference));
  const pValue = evals[0] && evals.length === 1 ? evals[0].pValue : signFlip(evals.map((each) => [each.from, each.to]));
  const unpaired = matches.filter(({ length }) => length === 1).map(([only]) => nameOf(only));
  return {
    from: from.name,
    to: to.name,
    sources: { from: sourcesOf(pairs.map(({ before }) => before)), to: sourcesOf(pairs.map(({ after }) => after)) },
    difference,
    pValue,
    verdict: changeOf(difference, pValue, LEVEL),
    evals,
    unpaired,
  };
}

/** One eval that collapses is a regression, though the test over all evals cannot see it. */
export function regressed({ verdict, evals }: Comparison): boolean {
  return verdict === 'worse' || evals.some((each) => each.verdict === 'worse');
}
