// A case is one concrete task. A spec yields one or more, and each trial runs one of them.
import type { Usage } from '../../agent/contract/result.ts';
import type { Task } from '../../agent/contract/task.ts';
import type { Condition } from '../spec/conditions.ts';
import type { Spec } from '../spec/schema.ts';
import { findRow, rowsOf } from './rows.ts';

export interface Case {
  evalId: string;
  /** The id and the variables of its row, if the spec has `cases`. Statistics are worked out within each id. */
  id?: string;
  vars?: Record<string, string>;
  /** Tells apart the variants of one row, such as `seed 2, paraphrase 1`. Absent if nothing varies. */
  label?: string;
  /** With a spec, its variables are not filled in yet. Without one, it is ready to run. */
  task: Task;
  /** The spec that says what to expect. A bare goal and an `agent.run()` have none. */
  spec?: Spec;
  seed?: string;
  /** Which of the spec's paraphrases is the goal, from 1. */
  paraphrase?: number;
  /** Absent for the plain eval. `seed` decides what the condition does. */
  under?: { condition: Condition; seed: string };
  /** Present if the task was drafted from a bare goal. `usage` is what drafting cost. */
  draft?: { usage?: Usage };
}

/** Makes several cases of one, or returns it as it is if the spec does not ask for this variation. */
type Variation = (base: Case, spec: Spec) => Case[];

function variant(base: Case, label: string, change: Partial<Case>): Case {
  return { ...base, ...change, label: [label, base.label].filter(Boolean).join(', ') };
}

const byParaphrase: Variation = (base, { paraphrases = [] }) => [
  base,
  ...paraphrases.map((goal, index) =>
    variant(base, `paraphrase ${index + 1}`, { paraphrase: index + 1, task: { ...base.task, goal } }),
  ),
];

const bySeed: Variation = (base, { seeds }) => seeds?.map((seed) => variant(base, `seed ${seed}`, { seed })) ?? [base];

/** The last one changes fastest: trials go through every seed before they move to the next paraphrase. */
const VARIATIONS: Variation[] = [byParaphrase, bySeed];

/** The variants that each of the spec's rows has. */
export function variantsOf(spec: Spec): Case[] {
  let cases: Case[] = [{ evalId: spec.id, task: spec.task, spec }];
  for (const vary of VARIATIONS) cases = cases.flatMap((base) => vary(base, spec));
  return cases;
}

/** Rows change fastest, so that more trials of each row leave the numbers of the earlier trials as they were. */
export function casesOf(spec: Spec): Case[] {
  const rows = [...rowsOf(spec).values()];
  const variants = variantsOf(spec);
  return rows.length === 0 ? variants : variants.flatMap((base) => rows.map((row) => ({ ...base, ...row })));
}

/** Trials are numbered from 1, and take the cases in turn. */
export function caseForTrial(cases: Case[], trial: number): Case {
  return cases[(trial - 1) % cases.length] as Case;
}

/**
 * The same case under a condition. Without a seed of its own, it takes the number of its repeat.
 * The row's id joins the seed, so that many rows with one trial each do not all meet the same choices.
 */
export function underCondition(base: Case, condition: Condition | undefined, repeat = 1): Case {
  if (!condition) return base;
  return { ...base, under: { condition, seed: JSON.stringify([base.seed ?? String(repeat), base.id]) } };
}

/** The first variant of the row with this id, or of the first row. */
export function firstCase(spec: Spec, id?: string): Case {
  const [row] = id === undefined ? rowsOf(spec).values() : [findRow(spec, id)];
  return { ...caseForTrial(variantsOf(spec), 1), ...row };
}
