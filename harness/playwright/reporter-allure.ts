// Runs allure-playwright, which saves each test's own steps, attachments and Allure calls in the run's folder.
import { join } from 'node:path';
import type { FullConfig, Suite, TestCase, TestResult } from '@playwright/test/reporter';
import { AllureReporter } from 'allure-playwright';
import { ALLURE_RESULTS } from '../report/allure.ts';
import { TRIAL_FILE } from './present.ts';

export class AllureRecorder {
  readonly reporter: AllureReporter;
  /** The id of the Allure result of each attempt that has begun and not yet ended. */
  readonly ids = new Map<TestResult, string>();
  private readonly writes: Promise<void>[] = [];
  private newestId = '';
  private writeError?: unknown;

  constructor(runDir: string, config: FullConfig, suite: Suite) {
    this.reporter = new AllureReporter({
      resultsDir: join(runDir, ALLURE_RESULTS),
      listeners: [{ beforeTestResultStart: ({ uuid }) => void (this.newestId = uuid) }],
      // Playwright's own steps are left out, because the title of a `fill` step would show a typed secret.
      detail: false,
      reportMatchers: true,
      reportAnnotations: false,
    });
    this.reporter.onConfigure(config);
    this.reporter.onBegin(suite);
  }

  begin(test: TestCase, result: TestResult): void {
    this.reporter.onTestBegin(test, result);
    this.ids.set(result, this.newestId);
  }

  end(test: TestCase, result: TestResult, ranAgent: boolean): void {
    this.ids.delete(result);
    // Playwright's error context is a snapshot of the page, which may show a secret that the agent typed.
    const attachments = result.attachments.filter(
      ({ name }) => !name.startsWith(TRIAL_FILE) && !(ranAgent && name === 'error-context'),
    );
    // In a merge, some of these are getters, which a spread does not copy.
    const { status, duration, errors, startTime } = result;
    const write = this.reporter.onTestEnd(test, { ...result, status, duration, errors, startTime, attachments });
    this.writes.push(write.catch((error: unknown) => void (this.writeError ??= error)));
  }

  async finish(): Promise<void> {
    await Promise.all(this.writes);
    if (this.writeError) throw this.writeError;
    await this.reporter.onEnd();
  }
}
