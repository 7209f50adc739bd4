// Drives allure-playwright, and fills each result with what the trial's record says.
import { createHash, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestCase, TestResult } from '@playwright/test/reporter';
import { Stage, Status, type TestResult as AllureResult } from 'allure-js-commons';
import { AllureReporter } from 'allure-playwright';
import type { SavedTrial } from '../grade/record.ts';
import { aside, description, h } from '../report/html.ts';
import { oneLine } from '../report/terminal.ts';
import { trialHtml } from '../report/trial-html.ts';
import { varianceHtml } from '../report/variance-html.ts';
import type { Group } from '../stats/group.ts';
import type { EvalSummary } from '../stats/summary.ts';
import { TrialSteps } from './allure-steps.ts';
import { TRIAL_FILE } from './present.ts';
import type { Entry } from './reporter-ledger.ts';

const STATUSES = {
  pass: Status.PASSED,
  fail: Status.FAILED,
  error: Status.BROKEN,
  skipped: Status.SKIPPED,
  inconclusive: Status.BROKEN,
};
/** Rows shown for a trial, until descriptions of its kind (passed or not) add up to this many characters. */
const ROW_LIMITS = [
  { rows: 200, until: 4_000_000 },
  { rows: 20, until: 10_000_000 },
  { rows: 3, until: 20_000_000 },
];

export class AllureResults {
  /** Takes the events that need no change: the configuration, the suite and the steps. */
  readonly reporter: AllureReporter;
  private readonly dir: string;
  private readonly steps: TrialSteps;
  private readonly described = { pass: 0, other: 0 };
  private readonly uuids = new Map<TestResult, string>();
  private readonly changes = new Map<string, (result: AllureResult) => void>();
  private readonly writing = new Set<Promise<void>>();
  private started = '';
  private failure?: unknown;

  constructor(dir: string) {
    this.dir = dir;
    this.steps = new TrialSteps(dir);
    const listener = {
      beforeTestResultStart: ({ uuid }: AllureResult) => void (this.started = uuid),
      beforeTestResultWrite: (result: AllureResult) => {
        this.changes.get(result.uuid)?.(result);
        this.changes.delete(result.uuid);
      },
    };
    // Playwright's own steps stay out: they are noise, and `fill` would put typed secrets in their titles.
    const options = { detail: false, reportMatchers: true, reportAnnotations: false };
    this.reporter = new AllureReporter({ ...options, resultsDir: dir, listeners: [listener] });
  }

  begin(test: TestCase, result: TestResult): void {
    this.reporter.onTestBegin(test, result);
    this.uuids.set(result, this.started);
  }

  has(result: TestResult): boolean {
    return this.uuids.has(result);
  }

  end(test: TestCase, result: TestResult, entry: Entry, records: SavedTrial[]): void {
    const [first] = records;
    if (first) this.changes.set(this.uuids.get(result) ?? '', this.changeFor(entry, first, records));
    this.uuids.delete(result);
    // Playwright's error context is a snapshot of the page, with any secret that the agent typed there.
    const attachments = result.attachments.filter(
      ({ name }) => !name.startsWith(TRIAL_FILE) && !(first && name === 'error-context'),
    );
    const { status, duration, errors, startTime } = result;
    const written = this.reporter
      .onTestEnd(test, { ...result, status, duration, errors, startTime, attachments })
      .catch((error: unknown) => void (this.failure ??= error))
      .finally(() => this.writing.delete(written));
    this.writing.add(written);
  }

  private describe(records: SavedTrial[], omitted: (string | undefined)[]): string {
    const purse = records.every(({ outcome }) => outcome === 'pass') ? 'pass' : 'other';
    const limit = ROW_LIMITS.find(({ until }) => this.described[purse] < until)?.rows;
    if (!limit)
      return h`<p>This run is too large to show every trial in full. See ${records[0]?.trialId} in the run's folder.</p>`
        .text;
    const html = description(
      records.map((record, at) => [
        records.length > 1 && h`<h3>Agent run ${at + 1} of ${records.length}</h3>`,
        trialHtml(record, limit),
        omitted[at] && aside(omitted[at]),
      ]),
    );
    this.described[purse] += html.length;
    return html;
  }

  private changeFor(entry: Entry, first: SavedTrial, records: SavedTrial[]): (result: AllureResult) => void {
    const shown = records.map((record) => this.steps.of(record));
    const descriptionHtml = this.describe(
      records,
      shown.map(({ omitted }) => omitted),
    );
    const { id, planned, agent, source, endpoint } = first;
    return (result) => {
      const steps = [...result.steps, ...shown.flatMap(({ steps }) => steps)];
      result.steps = entry.isEval ? steps : steps.sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
      result.descriptionHtml = descriptionHtml;
      // These are part of a test's identity, so no history mixes a playbook's results with a model's.
      result.parameters.push({ name: 'source', value: source }, { name: 'agent', value: oneLine(agent) });
      if (endpoint) result.parameters.push({ name: 'endpoint', value: endpoint, excluded: true });
      result.labels.push({ name: 'tag', value: source });
      if (entry.category) result.labels.push({ name: 'failure', value: entry.category });
      if (!entry.isEval) return;
      result.labels = result.labels.filter(({ name }) => name !== 'suite');
      if (planned > 1) result.labels.push({ name: 'suite', value: id });
      result.status = STATUSES[entry.outcome];
      result.statusDetails = entry.message ? { message: entry.message.split('\n').slice(0, 4).join('\n') } : {};
    };
  }

  private addEntry(name: string, identity: unknown[], more: Partial<AllureResult>): void {
    const uuid = randomUUID();
    const testCaseId = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
    const now = Date.now();
    const result = { uuid, name, fullName: name, testCaseId, stage: Stage.FINISHED, start: now, stop: now, ...more };
    writeFileSync(join(this.dir, `${uuid}-result.json`), JSON.stringify(result));
  }

  addVariance(each: EvalSummary, { samples }: Group, peers: EvalSummary[]): void {
    const { id, project, agent, source, verdict, why } = each;
    const labels = { parentSuite: project, suite: id, tag: 'variance', failure: verdict === 'pass' ? '' : 'gate' };
    this.addEntry(`${oneLine(id)} › variance`, ['variance', id, project], {
      status: STATUSES[verdict],
      statusDetails: verdict === 'pass' ? {} : { message: why },
      descriptionHtml: varianceHtml(each, samples, peers),
      labels: Object.entries(labels).flatMap(([name, value]) => (value ? { name, value } : [])),
      parameters: Object.entries({ source, agent }).map(([name, value]) => ({ name, value: oneLine(value) })),
    });
  }

  /** For what belongs to no test: a spec that did not load, or a missing shard. */
  addProblems(problems: string[]): void {
    if (problems.length === 0) return;
    this.addEntry('The run is incomplete', ['problems'], {
      status: Status.BROKEN,
      statusDetails: { message: problems.join('\n\n') },
      labels: [{ name: 'failure', value: 'harness error' }],
    });
  }

  async finish(): Promise<void> {
    await Promise.all(this.writing);
    if (this.failure) throw this.failure;
    await this.reporter.onEnd();
  }
}
