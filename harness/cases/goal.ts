// Makes a case of a bare goal. It has no ground truth, so only the verifier can find fault with its trial.
import { HarnessError } from '../../agent/contract/errors.ts';
import { draftTask, taskFromGoal } from '../../agent/planners/index.ts';
import type { Settings } from '../actors/settings.ts';
import type { Case } from './case.ts';
import { locateTask } from './task.ts';

interface GoalOptions {
  url?: string;
  settings: Settings;
  signal?: AbortSignal;
}

const DRAFT_SECONDS = 180;

async function draft(goal: string, { settings, signal }: GoalOptions): Promise<Pick<Case, 'task'> & Case['draft']> {
  const { model, effort } = settings;
  if (!model) return { task: taskFromGoal(goal) };
  const limit = AbortSignal.any([AbortSignal.timeout(DRAFT_SECONDS * 1000), ...(signal ? [signal] : [])]);
  return draftTask({ model, effort }, goal, limit).catch((error: unknown) => {
    if (!limit.aborted) throw error;
    throw new HarnessError(signal?.aborted ? 'Interrupted.' : `${model} drafted no task within ${DRAFT_SECONDS} s.`);
  });
}

export async function caseFromGoal(goal: string, options: GoalOptions): Promise<Case> {
  const { task, usage } = await draft(goal, options);
  return { evalId: 'goal', task: locateTask({ ...task, url: options.url || task.url }, '.'), draft: { usage } };
}
