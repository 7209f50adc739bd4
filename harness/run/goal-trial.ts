// One trial of a bare goal: no spec and no ground truth, so the task is drafted and only the verifier judges.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Usage } from '../../agent/contract/result.ts';
import type { Task } from '../../agent/contract/task.ts';
import { draftTask, taskFromGoal } from '../../agent/planners/index.ts';
import type { SavedTrial } from '../grade/record.ts';
import { chooseActor } from './actor.ts';
import { hostFor, type Browsers } from './browsers.ts';
import { locateTask } from './prepare.ts';
import type { Settings } from './settings.ts';
import { trialIdOf } from './spec-trial.ts';
import { runTrial, type Watching } from './trial.ts';

export interface GoalTrial extends Watching {
  goal: string;
  url?: string;
  runDir: string;
  /** From `resolveSettings`. */
  settings: Settings;
  browsers: Browsers;
  playbook?: string;
}

const DRAFT_SECONDS = 180;

async function draft({ goal, settings: { model, effort }, signal }: GoalTrial): Promise<{ task: Task; usage?: Usage }> {
  if (!model) return { task: taskFromGoal(goal) };
  const limit = AbortSignal.any([AbortSignal.timeout(DRAFT_SECONDS * 1000), ...(signal ? [signal] : [])]);
  return draftTask({ model, effort }, goal, limit).catch((error: unknown) => {
    if (!limit.aborted) throw error;
    throw new HarnessError(signal?.aborted ? 'Interrupted.' : `${model} drafted no task within ${DRAFT_SECONDS} s.`);
  });
}

/** Throws a HarnessError if the trial cannot start. */
export async function runGoalTrial(input: GoalTrial): Promise<SavedTrial> {
  const { url, runDir, settings } = input;
  const actor = chooseActor(settings, input.playbook);
  const drafted = await draft(input);
  const task = locateTask({ ...drafted.task, ...(url && { url }) }, '.');
  const trialId = trialIdOf('goal', 1, randomUUID());
  const identity = { id: 'goal', trialId, trial: 1, planned: 1, drafted: true, ...actor.identity };
  const host = hostFor(actor, input.browsers);
  return runTrial({
    ...input,
    identity,
    dir: join(runDir, trialId),
    task,
    actor,
    host,
    screenshots: settings.screenshots,
    spent: drafted.usage,
  });
}
