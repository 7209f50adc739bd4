// `proofrun/reporter`: prints progress, saves what only Playwright knows in the run's folder, and sets the exit code.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type {
  FullConfig,
  FullResult,
  Suite,
  TestCase,
  TestError,
  TestResult,
  TestStep,
} from '@playwright/test/reporter';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { pluralize } from '../../agent/contract/format.ts';
import { switchedOn } from '../actors/settings.ts';
import { MANIFEST_FILE, TESTS_FILE, writeJson, type Manifest } from '../report/manifest.ts';
import { testCommand } from '../report/rerun.ts';
import { oneLine } from '../report/terminal.ts';
import { clearReport, writeReport, type WrittenReport } from '../report/write.ts';
import { hasFailures, isComplete, isSkipped } from '../stats/summary.ts';
import { lendBrowserToWorkers } from '../stage/process/lend-browser.ts';
import { isDiskFull } from '../trial/store/disk.ts';
import { claimRun, currentRunId, nextRunId, runDir } from '../trial/store/runs.ts';
import { offerToRestoreFailures, restoreFailure } from './failure-cost.ts';
import { AllureRecorder } from './reporter-allure.ts';
import { MergedShards, plannedTrial, sharePlan, suitePlan } from './reporter-plan.ts';
import { PrivateReporterApi } from './reporter-private.ts';
import { Terminal } from './reporter-terminal.ts';
import { errorText, TestLog } from './reporter-tests.ts';
import { VariantTally } from './reporter-variants.ts';

export interface ReporterOptions {
  /** If true, trials that fail leave the exit code at 0. The variable PROOFRUN_REPORT_ONLY does the same. */
  reportOnly?: boolean;
}

/** Playwright adds `configDir`, `onlyFailures` and names that start with an underscore to the user's options. */
const KNOWN_OPTION = /^(_|configDir$|onlyFailures$|reportOnly$)/;

const NO_VIDEO = "The option `video` does not hold for evals: it records only a test's own page. Use `trace`.";
const NOTHING_RAN = 'INCONCLUSIVE: no test matched, so no trials ran. The last report stays as it was.';

interface StartedRun {
  config: FullConfig;
  suite: Suite;
  manifest: Manifest;
  allure: AllureRecorder;
}

function versions({ version: playwright }: FullConfig): Record<string, string> {
  const { version: proofrun } = createRequire(import.meta.url)('../../../package.json') as { version: string };
  return { proofrun, playwright, node: process.versions.node, platform: `${process.platform} ${process.arch}` };
}

function wantsVideo(test: TestCase): boolean {
  const { video = 'off' } = test.parent.project()?.use ?? {};
  return (typeof video === 'string' ? video : video.mode) !== 'off';
}

/** Lists the reasons for which Playwright would fail the run although no single test failed. */
function suiteProblems({ config, suite }: StartedRun): string[] {
  const tests = suite.allTests();
  const flaky = config.failOnFlakyTests ? tests.filter((test) => test.outcome() === 'flaky') : [];
  const problems = flaky.map(({ title }) => `The test "${oneLine(title)}" is flaky.`);
  // Playwright skips the tests that depend on a failed one. The gate may excuse that failure, but not the skipped tests.
  const notRun = tests.filter(
    (test) => !plannedTrial(test) && test.outcome() === 'skipped' && test.expectedStatus !== 'skipped',
  );
  if (notRun.length > 0) problems.push(`${pluralize(notRun.length, 'test')} did not run.`);
  return problems;
}

export default class ProofrunReporter extends PrivateReporterApi {
  private readonly reportOnly: boolean;
  private readonly runId = this.isListing ? currentRunId() : nextRunId();
  private readonly releaseRun?: () => void;
  private readonly dir = runDir(this.runId);
  private readonly startedAt = Date.now();
  private readonly tests = new TestLog(this.dir, this.isMerging);
  private readonly shards = new MergedShards();
  private readonly variants = new VariantTally();
  /** The errors that belong to no test. */
  private readonly errors: string[] = [];
  /** How many of those errors the manifest holds. */
  private savedErrors = 0;
  private readonly warnings = new Set<string>();
  /** How many trials a resumed run took from its earlier start. */
  private reusedTrials = 0;
  private terminal = new Terminal([]);
  private config?: FullConfig;
  private run?: StartedRun;
  private report?: WrittenReport;

  constructor(options: ReporterOptions = {}) {
    super(options);
    const unknown = Object.keys(options).find((name) => !KNOWN_OPTION.test(name));
    if (unknown) throw new HarnessError(`proofrun/reporter has no option "${unknown}". It takes reportOnly.`);
    if (typeof (options.reportOnly ?? false) !== 'boolean')
      throw new HarnessError('proofrun/reporter: reportOnly must be true or false.');
    this.reportOnly = options.reportOnly ?? switchedOn('PROOFRUN_REPORT_ONLY');
    if (!this.isListing) this.releaseRun = claimRun(process.pid);
    lendBrowserToWorkers();
  }

  /** Under --list, Playwright prints the list itself only if no reporter says that it prints. */
  printsToStdio(): boolean {
    return !this.isListing;
  }

  protected configure(config: FullConfig): void {
    this.config = config;
    this.terminal = new Terminal(this.isMerging ? [] : config.reporter);
  }

  async preprocess({ config, suite }: { config: FullConfig; suite: Suite }): Promise<void> {
    if (config.shard) sharePlan(suite);
  }

  protected beginBlob(shard: FullConfig['shard']): void {
    this.shards.begin(shard);
    this.run?.allure.reporter.onReportConfigure();
  }

  protected beginRun(suite: Suite): void {
    const { config, runId, reportOnly } = this;
    if (this.isListing || !config) return;
    if (this.matchesNothing(config, suite)) return this.terminal.print(NOTHING_RAN, 'yellow');
    offerToRestoreFailures(config, suite);
    const start = { run: runId, startedAt: new Date().toISOString(), versions: versions(config), reportOnly };
    const noResults = { evals: [], problems: [], ignored: [], unrecorded: [] };
    const manifest: Manifest = { version: 1, ...start, plan: suitePlan(suite), ...noResults };
    clearReport(this.dir);
    this.run = { config, suite, manifest, allure: new AllureRecorder(this.dir, config, suite) };

    const count = suite.allTests().length;
    const verb = this.isMerging ? 'Merging' : 'Running';
    const shard = config.shard ? `, shard ${config.shard.current} of ${config.shard.total}` : '';
    this.terminal.begin(count, `${verb} ${pluralize(count, 'test')} as run ${runId}${shard}`);
    // The plan is saved now, so that a run that is killed still says which trials it lacks.
    writeJson(join(this.dir, MANIFEST_FILE), manifest);
  }

  /** An empty shard is a part of a run. A run whose tests did not load has a report too, which says why. */
  private matchesNothing({ shard }: FullConfig, suite: Suite): boolean {
    if (this.isMerging || suite.allTests().length > 0) return false;
    if (this.errors.length === 0) return !shard;
    return this.errors.every((error) => error.startsWith('Error: No tests found'));
  }

  onError(error: TestError): void {
    if (this.isListing) return;
    this.errors.push(errorText(error));
    this.terminal.error(errorText(error));
  }

  onStdOut(chunk: string | Buffer): void {
    if (!this.config?.quiet) this.terminal.relay(chunk, 'out');
  }

  onStdErr(chunk: string | Buffer): void {
    if (!this.config?.quiet) this.terminal.relay(chunk, 'error');
  }

  onTestBegin(test: TestCase, result: TestResult): void {
    if (result.retry === 0 && plannedTrial(test)) this.shards.countTrial();
    // Allure shows a test's last attempt, so it must not hear of a retry that does not count.
    if (!this.tests.isFinal(test)) this.run?.allure.begin(test, result);
  }

  onStepBegin(test: TestCase, result: TestResult, step: TestStep): void {
    if (this.run?.allure.ids.has(result)) this.run.allure.reporter.onStepBegin(test, result, step);
  }

  onStepEnd(test: TestCase, result: TestResult, step: TestStep): void {
    if (this.run?.allure.ids.has(result)) this.run.allure.reporter.onStepEnd(test, result, step);
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    restoreFailure(test, result);
    if (!this.run) return;
    const { allure } = this.run;
    const attempt = this.tests.add(test, result, allure.ids.get(result));
    if (!attempt) return;
    for (const { id, table, notes } of attempt.trials) {
      for (const { text, warning } of notes) if (warning) this.warnings.add(`${id}: ${text}`);
      for (const warning of table?.warnings ?? []) this.warnings.add(warning);
    }
    const isSaved = !this.isMerging && attempt.trials.some(({ startedAt }) => Date.parse(startedAt) < this.startedAt);
    if (isSaved) this.reusedTrials++;
    if (isSaved) attempt.test.kept = true;
    // A merge does not know the variables that the shards ran with.
    if (!this.isMerging) attempt.test.rerun = testCommand(test, this.run.config, attempt.trials);
    if (plannedTrial(test) && wantsVideo(test)) this.warnings.add(NO_VIDEO);
    for (const trial of attempt.trials) this.variants.add(test, trial);
    this.terminal.result(attempt, test.parent.project()?.name, result.retry, isSaved);
    allure.end(test, result, attempt.trials.length > 0);
  }

  async onEnd({ status }: FullResult): Promise<{ status: FullResult['status'] } | undefined> {
    if (!this.run) return undefined;
    const cutShort = status === 'interrupted' || status === 'timedout';
    if (cutShort) {
      const ending = status === 'timedout' ? 'timed out' : 'was interrupted';
      this.errors.push(`The run ${ending}. To resume it, set PROOFRUN_RUN=${this.runId}.`);
    }
    try {
      this.saveRun(this.run);
      await this.run.allure.finish();
      this.report = await writeReport(this.dir, { withAllure: this.needsAllure(this.run) });
      if (this.report.allureError) throw new HarnessError(this.report.allureError);
    } catch (error) {
      this.onError({ message: errorMessage(error) });
      return { status: 'failed' };
    }
    if (cutShort) return undefined;

    const { summary } = this.report;
    const gatesPass = summary.evals.every((each) => each.verdict === 'pass' || isSkipped(each));
    if (!isComplete(summary) || !(gatesPass || this.reportOnly)) return { status: 'failed' };
    // Playwright fails a run in which any test failed. That is overruled only if the gate has excused a failed trial.
    return summary.evals.some(hasFailures) ? { status: 'passed' } : undefined;
  }

  /** The verdict is printed here, after every reporter's onEnd, so that it is the last line on the terminal. */
  async onExit(): Promise<void> {
    if (this.run && this.errors.length > this.savedErrors) await this.reportLateErrors(this.run);
    if (this.run && this.report) this.terminal.end(this.report, this.run.manifest, this.dir, [...this.warnings]);
    this.releaseRun?.();
  }

  /** An error during or after the report fails the run, so the report is made again to agree with the exit code. */
  private async reportLateErrors(run: StartedRun): Promise<void> {
    try {
      this.saveRun(run);
      this.report = await writeReport(this.dir, { withAllure: this.report?.allureFile !== undefined });
      if (this.report.allureError) throw new HarnessError(this.report.allureError);
    } catch (error) {
      this.report = undefined;
      clearReport(this.dir);
      const cause = errorMessage(error);
      if (isDiskFull(cause)) this.terminal.error(cause);
      else this.terminal.print(`\n${cause}`, 'red');
      this.terminal.print(`FAIL: no report was saved. To resume the run, set PROOFRUN_RUN=${this.runId}.`, 'red');
    }
  }

  /** Completes the manifest and writes tests.json. */
  private saveRun(run: StartedRun): void {
    const shards = this.shards.check(run.suite);
    const { saved, manifest: fromTests, earlierTrials } = this.tests.finish();
    const errors = [...new Set([...this.errors, ...shards.errors])];
    this.savedErrors = this.errors.length;
    const headlines = errors.map((error) => oneLine(error.split('\n', 1)[0] ?? ''));
    const problems = [...new Set([...headlines, ...fromTests.problems, ...suiteProblems(run)])];
    const plan = [...shards.plan, ...fromTests.plan];
    run.manifest = { ...run.manifest, ...fromTests, endedAt: new Date().toISOString(), plan, problems, errors };
    writeJson(join(this.dir, MANIFEST_FILE), run.manifest);
    writeJson(join(this.dir, TESTS_FILE), saved);

    // A shard holds only part of each eval, so the merge says this.
    if (!run.config.shard) for (const warning of this.variants.warnings()) this.warnings.add(warning);
    if (this.reusedTrials > 0)
      this.warnings.add(
        `Reporting saved trials: ${pluralize(this.reusedTrials, 'result')} of this run's earlier start did not run again. For a new run, unset PROOFRUN_RUN.`,
      );
    if (earlierTrials > 0)
      this.warnings.add(
        `This verdict leaves out ${pluralize(earlierTrials, 'earlier trial')} in the run's folder. \`proofrun stats ${this.runId}\` judges them all.`,
      );
  }

  /** A shard that writes a blob gets its Allure report in the merge, and an empty run has nothing to show. */
  private needsAllure({ config, suite, manifest }: StartedRun): boolean {
    if (config.shard && config.reporter.some(([name]) => name === 'blob')) return false;
    return suite.allTests().length > 0 || Boolean(manifest.errors?.length);
  }
}
