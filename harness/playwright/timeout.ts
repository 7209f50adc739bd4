// A test's timeout has to outlast its trial's own limits, which end it with a proper record.
import type { TestInfo } from '@playwright/test';
import { limitsOf, type Task } from '../../agent/contract/task.ts';

const GRADING_SECONDS = 30;

export function allowTimeFor(task: Task, testInfo: TestInfo, extraSeconds = 0): void {
  if (testInfo.timeout === 0) return;
  testInfo.setTimeout(testInfo.timeout + (limitsOf(task).seconds + GRADING_SECONDS + extraSeconds) * 1000);
}
