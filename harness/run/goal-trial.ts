// One trial of a bare goal: no spec and no ground truth, so the task is drafted and only the verifier judges.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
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

async function draft({ goal, settings: { model, effort }, signal }: GoalTrial): Promise<Task> {
  if (!model) return taskFromGoal(goal);
  const limit = AbortSignal.any([AbortSignal.timeout(DRAFT_SECONDS * 1000), ...(signal ? [signal] : [])]);
  return (await draftTask({ model, effort }, goal, limit)).task;
}

/** Throws a HarnessError if the trial cannot start. */
export async function runGoalTrial(input: GoalTrial): Promise<SavedTrial> {
  const { url, runDir, settings } = input;
  const actor = chooseActor(settings, input.playbook);
  const task = locateTask({ ...(await draft(input)), ...(url && { url }) }, '.');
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
  });
}
