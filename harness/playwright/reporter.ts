// `proofrun/reporter`: shows progress, gates the run, and leaves the Allure report and the summaries.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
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
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { counted } from '../../agent/contract/words.ts';
import { summaryText, verdictLine } from '../report/summary.ts';
import { oneLine } from '../report/terminal.ts';
import { switchedOn } from '../run/settings.ts';
import { currentRunId, reportsDir, runDir } from '../run/store.ts';
import { shownPath } from '../spec/file.ts';
import { groupsOf } from '../stats/group.ts';
import { isComplete, isSkipped, summarise, type Summary } from '../stats/summary.ts';
import { generateReport, RESULTS_FOLDER } from './allure-generate.ts';
import { AllureResults } from './allure.ts';
import { RunFiles } from './reporter-files.ts';
import { errorText, Ledger } from './reporter-ledger.ts';
import { planOf, sharePlan, Shards, slotOf } from './reporter-plan.ts';
import { Terminal } from './reporter-terminal.ts';

export interface ReporterOptions {
  /** Graded misses leave the exit code at 0. Variable: PROOFRUN_REPORT_ONLY. */
  reportOnly?: boolean;
}

const MAX_WARNINGS = 20;

interface Started {
  suite: Suite;
  files: RunFiles;
  allure: AllureResults;
  workDir: string;
}

export default class ProofrunReporter {
  private readonly mode: string | undefined;
  private readonly reportOnly: boolean;
  private readonly runId = currentRunId();
  private readonly ledger = new Ledger(runDir(this.runId));
  private readonly startedAt = Date.now();
  private readonly shards = new Shards();
  /** Those that belong to no test. */
  private readonly errors: string[] = [];
  private readonly warnings = new Set<string>();
  /** How many results come from an earlier start of this run. */
  private kept = 0;
  private terminal = new Terminal([]);
  private config?: FullConfig;
  private started?: Started;
  private summary?: Summary;
  private report?: string;

  /** Playwright adds `configDir`, and options that start with an underscore. */
  constructor(options: ReporterOptions & { _mode?: string } = {}) {
    const unknown = Object.keys(options).find((name) => !/^(_|configDir$|reportOnly$|onlyFailures$)/.test(name));
    if (unknown) throw new HarnessError(`proofrun/reporter has no option "${unknown}". It takes reportOnly.`);
    if (typeof (options.reportOnly ?? false) !== 'boolean')
      throw new HarnessError('proofrun/reporter: reportOnly must be true or false.');
    this.mode = options._mode;
    this.reportOnly = options.reportOnly ?? switchedOn('PROOFRUN_REPORT_ONLY');
  }

  /** Only reporters of this version are told which shards a merge holds. */
  version(): 'v2' {
    return 'v2';
  }

  /** Under --list, saying no makes Playwright do the listing. */
  printsToStdio(): boolean {
    return this.mode !== 'list';
  }

  onConfigure(config: FullConfig): void {
    this.config = config;
    this.terminal = new Terminal(this.mode === 'merge' ? [] : config.reporter);
  }

  async preprocess({ config, suite }: { config: FullConfig; suite: Suite }): Promise<void> {
    if (config.shard) sharePlan(suite);
  }

  onReportConfigure({ config }: { config: FullConfig }): void {
    this.shards.open(config.shard);
    this.started?.allure.reporter.onReportConfigure();
  }

  onBegin(suite: Suite): void {
    const { config } = this;
    if (this.mode === 'list' || !config) return;
    const files = new RunFiles(this.runId, planOf(suite), config.version);
    const workDir = mkdtempSync(join(tmpdir(), 'proofrun-allure-'));
    mkdirSync(join(workDir, RESULTS_FOLDER));
    const allure = new AllureResults(join(workDir, RESULTS_FOLDER));
    allure.reporter.onConfigure(config);
    allure.reporter.onBegin(suite);
    this.started = { suite, files, allure, workDir };
    const tests = suite.allTests().length;
    const shard = config.shard ? `, shard ${config.shard.current} of ${config.shard.total}` : '';
    this.terminal.begin(
      tests,
      `${this.mode === 'merge' ? 'Merging' : 'Running'} ${counted(tests, 'test')} as run ${this.runId}${shard}`,
    );
  }

  onError(error: TestError): void {
    if (this.mode === 'list') return;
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
    if (result.retry === 0 && slotOf(test)) this.shards.countTrial();
    // Allure shows a test's last attempt, so a retry that does not count must not reach it.
    if (!this.ledger.isSettled(test)) this.started?.allure.begin(test, result);
  }

  onStepBegin(test: TestCase, result: TestResult, step: TestStep): void {
    if (this.started?.allure.has(result)) this.started.allure.reporter.onStepBegin(test, result, step);
  }

  onStepEnd(test: TestCase, result: TestResult, step: TestStep): void {
    if (this.started?.allure.has(result)) this.started.allure.reporter.onStepEnd(test, result, step);
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    const added = this.started && this.ledger.add(test, result, this.mode === 'merge');
    if (!added) return;
    for (const { table, startedAt } of added.records) {
      for (const warning of table?.warnings ?? []) this.warnings.add(warning);
      if (this.mode !== 'merge' && Date.parse(startedAt) < this.startedAt) this.kept++;
    }
    this.terminal.result(added.entry, test.parent.project()?.name, result.retry);
    this.started?.files.addCells(added.records);
    this.started?.allure.end(test, result, added.entry, added.records);
  }

  async onEnd({ status }: FullResult): Promise<{ status: FullResult['status'] } | undefined> {
    if (!this.started) return undefined;
    const cutShort = status === 'interrupted' || status === 'timedout';
    if (cutShort)
      this.errors.push(
        `The run ${status === 'timedout' ? 'timed out' : 'was interrupted'}. To resume it, set PROOFRUN_RUN=${this.runId}.`,
      );
    try {
      await this.conclude(this.started);
    } catch (error) {
      this.terminal.print(`\n${messageOf(error)}`, 'red');
      return { status: 'failed' };
    } finally {
      rmSync(this.started.workDir, { recursive: true, force: true });
    }
    if (cutShort || !this.summary) return undefined;
    const { evals } = this.summary;
    const green =
      isComplete(this.summary) &&
      (this.reportOnly || evals.every((each) => each.verdict === 'pass' || isSkipped(each)));
    if (!green) return { status: 'failed' };
    // Playwright's verdict is overturned only when graded misses explain it.
    return evals.some(({ failed }) => failed > 0) ? { status: 'passed' } : undefined;
  }

  private async conclude({ suite, files, allure, workDir }: Started): Promise<void> {
    const { ledger, reportOnly, config } = this;
    const whole = this.shards.check(suite);
    const errors = [...this.errors, ...whole.problems];
    const flaky = config?.failOnFlakyTests ? suite.allTests().filter((test) => test.outcome() === 'flaky') : [];
    // Playwright drops the tests that depend on a failed one, and lifting that failure must not hide them.
    const dropped = suite
      .allTests()
      .filter((test) => !slotOf(test) && test.outcome() === 'skipped' && test.expectedStatus !== 'skipped');
    const problems = [
      ...errors.map((error) => oneLine(error.split('\n', 1)[0] ?? '')),
      ...ledger.entries.flatMap(({ problem }) => problem ?? []),
      ...flaky.map(({ title }) => `The test "${oneLine(title)}" is flaky.`),
      ...(dropped.length > 0 ? [`${counted(dropped.length, 'test')} did not run.`] : []),
    ];
    const plan = [...whole.plan, ...ledger.fixturePlan()];
    const samples = ledger.trials.map(({ sample }) => sample);
    const summary = (this.summary = summarise(samples, { plan, problems }));
    const { ignored, others } = ledger.leftovers(this.mode === 'merge');
    files.finish(ledger, summary, { plan, problems, ignored, errors, reportOnly });
    if (this.kept > 0)
      this.warnings.add(`${counted(this.kept, 'result')} of this run's earlier start did not run again.`);
    if (others > 0)
      this.warnings.add(
        `This verdict leaves out ${counted(others, 'earlier trial')} in the run's folder. \`proofrun stats ${this.runId}\` judges them all.`,
      );

    groupsOf(samples, plan).forEach((group, at) => {
      const each = summary.evals[at];
      if (!each || each.trials - each.skipped < 2) return;
      allure.addVariance(
        each,
        group,
        summary.evals.filter(({ id, passRate }) => id === each.id && passRate !== null),
      );
    });
    allure.addProblems(errors);
    await allure.finish();
    // A shard that is bound for a merge gets its report there.
    if (config?.shard && config.reporter.some(([name]) => name === 'blob')) return;
    if (errors.length > 0 || suite.allTests().length > 0)
      this.report = await generateReport(workDir, reportsDir(), {
        Verdict: summary.verdict,
        Sources: [...new Set(summary.evals.map(({ source }) => source))].join(', ') || 'none',
        Run: this.runId,
      });
  }

  /** Last of all, so that the verdict stays the last line beside another reporter. */
  async onExit(): Promise<void> {
    const { summary, terminal } = this;
    if (!summary) return;
    terminal.print(`\n${summaryText(summary)}\n`);
    for (const warning of [...this.warnings].slice(-MAX_WARNINGS))
      terminal.print(`Warning: ${oneLine(warning)}`, 'yellow');
    terminal.print(`Run:    ${shownPath(runDir(this.runId))}`);
    if (this.report) terminal.print(`Report: ${shownPath(this.report)}`);
    terminal.print(
      verdictLine(summary, this.reportOnly),
      ({ pass: 'green', fail: 'red', inconclusive: 'yellow' } as const)[summary.verdict],
    );
  }
}
