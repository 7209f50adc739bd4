// Measures how far one eval's trials agree with each other, whether or not they are right.
import { groupByCase } from './cases.ts';
import { meanOfKnown, sum } from './estimate.ts';
import { groupBy } from './group.ts';
import type { TrialAnswer, Sample } from './sample.ts';

export interface CellAgreement {
  question: string;
  key: string;
  column: string;
  /** How many trials gave each value. */
  values: Map<string | null, number>;
  /** How many of the `pairs` gave the same value. */
  agreeing: number;
  /** The number of pairs of trials in which at least one trial has this cell. */
  pairs: number;
}

export interface Consistency {
  /** The share of pairs of trials that gave the same answer. It is null if no two trials had the same question. */
  agreement: number | null;
  cellAgreement: number | null;
  /** The trials that gave each distinct answer, commonest first. */
  answers: number[][];
  sources: { pages: string[]; trials: number[] }[];
  /** The first step at which two trials did different things. An action is null if those trials had already ended. */
  divergence: { step: number; branches: { action: string | null; trials: number[] }[] } | null;
}

export type Answered = Sample & { answer: TrialAnswer };

const isAnswered = (sample: Sample): sample is Answered => sample.answer !== undefined;
const pairsIn = (count: number): number => (count * (count - 1)) / 2;
const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
const numbers = (samples: Sample[]): number[] => samples.map(({ trial }) => trial);

function commonestFirst<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  return groupBy(items, keyOf).sort((a, b) => b.length - a.length);
}

/** Groups the trials that gave an answer into cohorts. The trials of one cohort had the same question. */
export function groupByQuestion(samples: Sample[]): [Answered, ...Answered[]][] {
  return groupBy(samples.filter(isAnswered), ({ answer }) => answer.question);
}

/** Counts the agreement on each cell among the trials of one cohort. */
export function cellAgreements(trials: Answered[]): CellAgreement[] {
  const cells = new Map<string, CellAgreement>();
  for (const same of groupBy(trials, ({ answer }) => answer.hash)) {
    const { rows, question } = same[0].answer;
    for (const [key, row] of rows)
      for (const [column, value] of Object.entries(row)) {
        const name = `${key}\0${column}`;
        const cell = cells.get(name) ?? { question, key, column, values: new Map(), agreeing: 0, pairs: 0 };
        cell.values.set(value, (cell.values.get(value) ?? 0) + same.length);
        cells.set(name, cell);
      }
  }
  for (const cell of cells.values()) {
    const counts = [...cell.values.values()];
    cell.agreeing = sum(counts.map(pairsIn));
    // A pair in which both trials lack the row is left out. Otherwise ten unrelated answers would mostly agree.
    cell.pairs = pairsIn(trials.length) - pairsIn(trials.length - sum(counts));
  }
  return [...cells.values()];
}

function firstDivergence(trials: Answered[]): Consistency['divergence'] {
  const longest = trials.reduce((most, { route = [] }) => Math.max(most, route.length), 0);
  for (let at = 0; at < longest; at++) {
    const actionHere = ({ route }: Sample): string | null => route?.[at] ?? null;
    const groups = commonestFirst(trials, actionHere);
    const branches = groups.map((same) => ({ action: actionHere(same[0]), trials: numbers(same) }));
    if (branches.length > 1) return { step: at + 1, branches };
  }
  return null;
}

const groupByAnswer = (trials: Answered[]): Answered[][] =>
  commonestFirst(trials, ({ answer }) => [answer.question, answer.hash]);

function agreementInCase(samples: Sample[]): Pick<Consistency, 'agreement' | 'cellAgreement'> {
  const cohorts = groupByQuestion(samples);
  const pairs = (groups: unknown[][]): number => sum(groups.map(({ length }) => pairsIn(length)));
  const cells = cohorts.filter(({ length }) => length > 1).flatMap(cellAgreements);
  return {
    agreement: share(pairs(groupByAnswer(cohorts.flat())), pairs(cohorts)),
    cellAgreement: share(sum(cells.map(({ agreeing }) => agreeing)), sum(cells.map(({ pairs }) => pairs))),
  };
}

/** Agreement is worked out within each case, and then averaged. */
export function measureConsistency(samples: Sample[]): Consistency {
  const trials = samples.filter(isAnswered);
  const cohorts = groupByQuestion(samples);
  const cases = groupByCase(trials).map(agreementInCase);
  const divergences = cohorts.flatMap((cohort) => firstDivergence(cohort) ?? []);
  return {
    agreement: meanOfKnown(cases.map(({ agreement }) => agreement)),
    cellAgreement: meanOfKnown(cases.map(({ cellAgreement }) => cellAgreement)),
    answers: groupByAnswer(trials).map(numbers),
    sources: commonestFirst(trials, ({ sources }) => sources ?? []).map((same) => ({
      pages: same[0].sources ?? [],
      trials: numbers(same),
    })),
    divergence: divergences.sort((a, b) => a.step - b.step)[0] ?? null,
  };
}
