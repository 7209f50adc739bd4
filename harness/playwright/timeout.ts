// Keeps a test's timeout longer than its trial's limits, because a limit leaves a full record and a timeout does not.
import type { TestInfo } from '@playwright/test';
import { taskLimits, type Task } from '../../agent/contract/task.ts';
import type { LiveTrial } from '../control/link.ts';

const GRADING_SECONDS = 30;

export function allowTimeFor(task: Task, testInfo: TestInfo, extraSeconds = 0): void {
  if (testInfo.timeout === 0) return;
  testInfo.setTimeout(testInfo.timeout + (taskLimits(task).seconds + GRADING_SECONDS + extraSeconds) * 1000);
}

/** An operator may take any time to answer, so a test loses its timeout once it is paused or asks for approval. */
export function waitForOperator(testInfo: TestInfo): (trial: LiveTrial) => void {
  return ({ listen }) =>
    listen((event) => {
      if (event.type === 'operator' && (event.state.paused || event.state.waiting)) testInfo.setTimeout(0);
    });
}
