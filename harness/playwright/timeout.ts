// A test's timeout has to outlast its trial's own limits, which end it with a proper record.
import type { TestInfo } from '@playwright/test';
import { limitsOf, type Task } from '../../agent/contract/task.ts';
import type { LiveTrial } from '../run/link.ts';

const GRADING_SECONDS = 30;

export function allowTimeFor(task: Task, testInfo: TestInfo, extraSeconds = 0): void {
  if (testInfo.timeout === 0) return;
  testInfo.setTimeout(testInfo.timeout + (limitsOf(task).seconds + GRADING_SECONDS + extraSeconds) * 1000);
}

/** Time spent waiting for an operator is nobody's, so a test that is paused or asks for approval has no timeout. */
export function waitForOperator(testInfo: TestInfo): (trial: LiveTrial) => void {
  return ({ listen }) =>
    listen((event) => {
      if (event.type === 'operator' && (event.state.paused || event.state.waiting)) testInfo.setTimeout(0);
    });
}
