// How far one eval's trials agree with each other, whether or not they are right.
import { sum } from './estimate.ts';
import { groupBy } from './group.ts';
import type { Answer, Sample } from './sample.ts';

export interface CellAgreement {
  question: string;
  key: string;
  column: string;
  /** Each value that some trial gave, and how many did. */
  values: Map<string | null, number>;
  agreeing: number;
  /** Pairs of trials of which at least one has this cell. */
  pairs: number;
}

export interface Consistency {
  /** Null when no two trials had the same question. */
  agreement: number | null;
  cellAgreement: number | null;
  /** The trials that gave each distinct answer, commonest first. */
  answers: number[][];
  cells: CellAgreement[];
  sources: { pages: string[]; trials: number[] }[];
  /** The first step at which two trials did different things. A null action: the trial had ended. */
  parting: { step: number; branches: { action: string | null; trials: number[] }[] } | null;
}

export type Answered = Sample & { answer: Answer };

export const isAnswered = (sample: Sample): sample is Answered => sample.answer !== undefined;
const pairsIn = (count: number): number => (count * (count - 1)) / 2;
const share = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
const numbers = (samples: Sample[]): number[] => samples.map(({ trial }) => trial);

function commonestFirst<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  return groupBy(items, keyOf).sort((a, b) => b.length - a.length);
}

/** All of `trials` had one question. */
export function cellsOf(trials: Answered[]): CellAgreement[] {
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
    // Two trials that both lack a row do not agree about it: else ten unrelated answers would mostly agree.
    cell.pairs = pairsIn(trials.length) - pairsIn(trials.length - sum(counts));
  }
  return [...cells.values()];
}

function partingOf(trials: Answered[]): Consistency['parting'] {
  const longest = trials.reduce((most, { route = [] }) => Math.max(most, route.length), 0);
  for (let at = 0; at < longest; at++) {
    const actionOf = ({ route }: Sample): string | null => route?.[at] ?? null;
    const branches = commonestFirst(trials, actionOf);
    if (branches.length > 1)
      return { step: at + 1, branches: branches.map((same) => ({ action: actionOf(same[0]), trials: numbers(same) })) };
  }
  return null;
}

export function consistencyOf(samples: Sample[]): Consistency {
  const trials = samples.filter(isAnswered);
  const cohorts = groupBy(trials, ({ answer }) => answer.question);
  const answers = commonestFirst(trials, ({ answer }) => [answer.question, answer.hash]).map(numbers);
  const pairs = (groups: unknown[][]): number => sum(groups.map(({ length }) => pairsIn(length)));
  const cells = cohorts.filter(({ length }) => length > 1).flatMap(cellsOf);
  const partings = cohorts.flatMap((cohort) => partingOf(cohort) ?? []);
  return {
    agreement: share(pairs(answers), pairs(cohorts)),
    cellAgreement: share(sum(cells.map(({ agreeing }) => agreeing)), sum(cells.map(({ pairs }) => pairs))),
    answers,
    cells,
    sources: commonestFirst(trials, ({ sources }) => sources ?? []).map((same) => ({
      pages: same[0].sources ?? [],
      trials: numbers(same),
    })),
    parting: partings.sort((a, b) => a.step - b.step)[0] ?? null,
  };
}
