// Keeps a worker alive after a trial fails. Playwright replaces a worker and its browser after each unexpected failure,
// which costs several trials' time. So the worker calls the failure expected, and the reporter makes it unexpected again.
import { fileURLToPath } from 'node:url';
import type { PlaywrightWorkerOptions, TestInfo } from '@playwright/test';
import type { FullConfig, Suite, TestCase, TestResult } from '@playwright/test/reporter';
import { isInSerialGroup } from './reporter-private.ts';

const MARK = 'proofrun-failed-trial';
const REPORTER = fileURLToPath(new URL('./reporter.js', import.meta.url));

/** The tests whose trial was judged and failed. Such a trial has closed its context, so its worker is clean. */
export const failedTrials = new WeakSet<TestInfo>();

/**
 * The reporter calls this to tell its workers that it will restore their failures. It must be the first reporter, so
 * that no other one sees a failure as expected. In a serial group, a failure must still stop the tests that follow.
 */
export function offerToRestoreFailures({ reporter, preserveOutput }: FullConfig, suite: Suite): void {
  const isFirst = reporter[0]?.[0] === REPORTER;
  const canRestore = isFirst && preserveOutput !== 'failures-only' && !suite.allTests().some(isInSerialGroup);
  process.env.PROOFRUN_RESTORER = canRestore ? String(process.pid) : '';
}

/** The worker calls this after the user's hooks and fixtures have seen the failure. */
export function keepWorker(testInfo: TestInfo, recordings: PlaywrightWorkerOptions['trace' | 'screenshot'][]): void {
  if (process.env.PROOFRUN_RESTORER !== String(process.ppid) || !failedTrials.has(testInfo)) return;
  if (testInfo.status !== 'failed' || testInfo.expectedStatus !== 'passed' || testInfo.errors.length !== 1) return;
  // Playwright decides later whether to keep these, and it would drop them for an expected failure.
  if (recordings.some((option) => /fail/.test(typeof option === 'string' ? option : option.mode))) return;
  testInfo.expectedStatus = 'failed';
  testInfo.annotations.push({ type: MARK });
}

export function restoreFailure(test: TestCase, result: TestResult): void {
  if (!result.annotations.some(({ type }) => type === MARK)) return;
  test.expectedStatus = 'passed';
  // No retry follows, and Playwright counts a failure towards --max-failures only when none is left.
  test.retries = result.retry;
  for (const each of [test, result]) each.annotations = each.annotations.filter(({ type }) => type !== MARK);
}
