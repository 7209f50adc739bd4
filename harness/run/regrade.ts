// Judges a saved trial again, against the spec and the ground truth as they are now.
import { isDeepStrictEqual } from 'node:util';
import { withScheme } from '../../agent/browser/address.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { columnsOf, type Task } from '../../agent/contract/task.ts';
import type { SavedTrial } from '../grade/record.ts';
import type { Spec } from '../spec/schema.ts';
import { isGraded } from '../stats/sample.ts';
import { judge } from './judge.ts';
import { expectationOf, filled, varsOf } from './prepare.ts';
import { filesOf } from './resume.ts';
import { readEvents } from './store.ts';

const ASKED = ['goal', 'rowCount', 'evidence', 'allow', 'readOnly'] as const;

/** What has changed in the spec that grading again cannot take into account. Other columns cannot be graded at all. */
export function changesSince(spec: Spec, trial: SavedTrial): string[] {
  if (!isGraded(trial)) return [];
  const goal = spec.paraphrases?.[(trial.paraphrase ?? 0) - 1] ?? spec.task.goal;
  const [now, then] = [filled(spec, { ...spec.task, goal }, varsOf(trial, trial.module)), trial.task];
  const typesIn = (task: Task): string =>
    Object.entries(columnsOf(task))
      .map(([name, { type }]) => `${name} (${type})`)
      .sort()
      .join(', ') || 'none';
  if (typesIn(now) !== typesIn(then))
    throw new HarnessError(
      `${trial.dir} was asked for the columns ${typesIn(then)}, and the spec has ${typesIn(now)}. Run the eval again.`,
    );
  const moved = now.url !== undefined && URL.parse(withScheme(now.url), then.url)?.href !== then.url;
  return [
    ...ASKED.filter((key) => !isDeepStrictEqual(now[key], then[key])).map((key) => `task.${key}`),
    ...(moved ? ['task.url'] : []),
    ...(filesOf(spec).moduleHash === trial.spec?.moduleHash ? [] : ['module']),
  ];
}

/** Saves nothing. A harness error or a skipped trial comes back as it is. */
export async function regrade(spec: Spec, trial: SavedTrial): Promise<SavedTrial> {
  if (!isGraded(trial)) return trial;
  if (spec.expect.rows === 'module' && !trial.module?.rows)
    throw new HarnessError(`${trial.dir} holds no rows from a module, so this spec cannot grade it.`);
  const expectation = await expectationOf(spec, trial.task, varsOf(trial, trial.module), trial.module);
  return { ...judge(trial, readEvents(trial.dir), trial.dir, expectation), gate: spec.gate, dir: trial.dir };
}
