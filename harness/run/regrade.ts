// Judges a saved trial again, against the spec and the ground truth as they are now.
import { HarnessError } from '../../agent/contract/errors.ts';
import type { SavedTrial } from '../grade/record.ts';
import type { Spec } from '../spec/schema.ts';
import { isGraded } from '../stats/sample.ts';
import { judge } from './judge.ts';
import { expectationOf, varsOf } from './prepare.ts';
import { readEvents } from './store.ts';

/** Saves nothing. A harness error or a skipped trial comes back as it is. */
export async function regrade(spec: Spec, trial: SavedTrial): Promise<SavedTrial> {
  if (!isGraded(trial)) return trial;
  if (spec.expect.rows === 'module' && !trial.module?.rows)
    throw new HarnessError(`${trial.dir} holds no rows from a module, so this spec cannot grade it.`);
  const expectation = await expectationOf(spec, trial.task, varsOf(trial, trial.module), trial.module);
  return { ...judge(trial, readEvents(trial.dir), trial.dir, expectation), gate: spec.gate, dir: trial.dir };
}
