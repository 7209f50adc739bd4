// Builds the Allure results of a run: those that allure-playwright saved, filled in from the trials' records.
import { createHash, randomUUID } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Stage, Status, type Label, type StepResult, type TestResult } from 'allure-js-commons';
import { pluralize } from '../../agent/contract/format.ts';
import { sum } from '../stats/estimate.ts';
import { evalKey } from '../stats/group.ts';
import type { Sample } from '../stats/sample.ts';
import type { SavedTrial } from '../trial/store/record.ts';
import { findEvents } from '../trial/store/trial-files.ts';
import { aside, description, h, type Content } from './html.ts';
import type { TestCaseResult } from './junit.ts';
import type { SavedTest } from './manifest.ts';
import { causeLine } from './page/cause.ts';
import type { Entry } from './page/entry.ts';
import { FileBudget } from './page/files.ts';
import { frontHtml } from './page/front.ts';
import { generatePage } from './page/generate.ts';
import { copyHistory, readHistory, saveHistory } from './page/history.ts';
import type { Overview } from './page/overview.ts';
import { specFinder } from './page/places.ts';
import { trialHtml } from './page/trial.ts';
import { runCommand } from './rerun.ts';
import { oneLine } from './terminal.ts';
import { claimText, verdictWord, verifiedText } from './words.ts';

/** Where allure-playwright writes, in a run's folder. It is hidden, so that every visible folder there is a trial. */
export const ALLURE_RESULTS = '.allure-results';

const STATUSES = { pass: Status.PASSED, fail: Status.FAILED, error: Status.BROKEN, skipped: Status.SKIPPED };
/** Trials show shorter lists as the report grows: 200 items until their text totals a million characters, and so on. */
const LIST_LIMITS = [
  { items: 200, until: 1_000_000 },
  { items: 20, until: 3_000_000 },
  { items: 3, until: 5_000_000 },
];
const PASSES_WITH_PICTURES = 3;
const PICTURE_DATA = /;base64,[^"]*/g;

function labels(values: Record<string, string | undefined>): Label[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value } : []));
}

export class AllureReport {
  /** The results are filled in here, so that the run's folder stays as it is. */
  private readonly workDir = mkdtempSync(join(tmpdir(), 'proofrun-allure-'));
  private readonly resultsDir = join(this.workDir, ALLURE_RESULTS);
  private readonly entries: Entry[] = [];
  private readonly specOf = specFinder();
  /** Passes are counted apart, so that many of them cannot use up the room for failures. */
  private readonly charactersUsed = { pass: 0, other: 0 };
  private readonly budgets = {
    causes: new FileBudget(5_000_000),
    failures: new FileBudget(5_000_000),
    passes: new FileBudget(4_000_000),
    repeatedPasses: new FileBudget(0),
  };
  private readonly passesByEval = new Map<string, number>();
  private trialsInBrief = 0;

  constructor(runDir: string) {
    const saved = join(runDir, ALLURE_RESULTS);
    mkdirSync(this.resultsDir);
    if (existsSync(saved)) cpSync(saved, this.resultsDir, { recursive: true });
  }

  /** `samples` has one for each trial, or none if a retry replaced the test. */
  addTest(
    test: SavedTest,
    { outcome, message, category }: TestCaseResult,
    trials: SavedTrial[],
    samples: Sample[],
  ): void {
    const [first] = trials;
    if (!first) return;
    const { id, planned, agent, source, endpoint } = first;
    const result = this.readResult(test, first);
    result.descriptionHtml = this.describe(test, trials);
    result.steps.push(...trials.flatMap((trial) => (trial.dir ? this.filesStep(trial) : [])));
    // Parameters are part of a test's identity, so its history never mixes a playbook's results with a model's.
    result.parameters.push({ name: 'source', value: source }, { name: 'agent', value: oneLine(agent) });
    if (endpoint) result.parameters.push({ name: 'endpoint', value: endpoint, excluded: true });
    result.labels.push(...labels({ tag: source, failure: category }));
    if (test.isEval) {
      result.labels = result.labels.filter(({ name }) => name !== 'suite');
      if (planned > 1) result.labels.push({ name: 'suite', value: id });
      result.status = STATUSES[outcome];
      result.statusDetails = message ? { message } : {};
    }
    writeFileSync(join(this.resultsDir, `${result.uuid}-result.json`), JSON.stringify(result));

    // This is how Allure makes a result's id.
    const resultId = createHash('md5').update(result.uuid).digest('hex');
    for (const [index, trial] of trials.entries()) {
      const sample = samples[index];
      const line = trial.outcome === 'pass' ? '' : oneLine(causeLine(trial));
      const bait = this.specOf(trial)?.attack?.bait;
      if (sample) this.entries.push({ sample, resultId, name: test.name, dir: trial.dir, line, bait, kept: test.kept });
    }
  }

  /** Makes the page and returns its path. */
  async finish(run: Pick<Overview, 'summary' | 'run' | 'errors' | 'reportOnly'>): Promise<string> {
    const files = sum(Object.values(this.budgets).map(({ leftOut }) => leftOut));
    const omissions = [
      ...(files > 0 ? [`${files} of the trials' pictures and files`] : []),
      ...(this.trialsInBrief > 0 ? [`the details of ${pluralize(this.trialsInBrief, 'trial')}`] : []),
    ];
    const front = frontHtml({ ...run, omissions, earlierRates: readHistory(run.run) }, this.entries);
    const history = join(this.workDir, 'history.jsonl');
    copyHistory(history);
    const file = await generatePage(this.resultsDir, history, front);
    saveHistory(history, run.summary.evals, run.run);
    return file;
  }

  cleanUp(): void {
    rmSync(this.workDir, { recursive: true, force: true });
  }

  /** Reads the result that allure-playwright saved for the test, or starts a new one if the folder has none. */
  private readResult({ allureId, suite, name, outcome, ms }: SavedTest, trial: SavedTrial): TestResult {
    const file = join(this.resultsDir, `${allureId}-result.json`);
    if (allureId && existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as TestResult;
    // Allure links a result to those of earlier runs by this id and by the result's parameters.
    const testCaseId = createHash('sha256')
      .update(JSON.stringify(['test', suite, name]))
      .digest('hex');
    const identity = { uuid: randomUUID(), name: oneLine(name), fullName: oneLine(name), testCaseId };
    const start = Date.parse(trial.startedAt);
    const ending = { status: STATUSES[outcome], stage: Stage.FINISHED, start, stop: start + Math.round(ms) };
    const empty = { statusDetails: {}, links: [], parameters: [], steps: [], attachments: [] };
    return { ...identity, ...ending, ...empty, labels: labels({ parentSuite: trial.project }) };
  }

  private budgetFor(trial: SavedTrial): FileBudget {
    if (trial.outcome !== 'pass') return this.budgets.failures;
    const isRepeat = (this.passesByEval.get(evalKey(trial)) ?? 0) > PASSES_WITH_PICTURES;
    return isRepeat ? this.budgets.repeatedPasses : this.budgets.passes;
  }

  private filesStep(trial: SavedTrial): StepResult {
    const attachments = this.budgetFor(trial).attach(trial, this.resultsDir);
    const empty = { statusDetails: {}, steps: [], parameters: [] };
    return {
      name: `Files saved in ${trial.trialId}`,
      status: Status.PASSED,
      stage: Stage.FINISHED,
      attachments,
      ...empty,
    };
  }

  private describeTrial(test: SavedTest, trial: SavedTrial, limit: number): Content {
    const { causes: causePictures } = this.budgets;
    const stepPictures = this.budgetFor(trial);
    const leftOutBefore = stepPictures.leftOut;
    const events = trial.dir ? findEvents(trial.dir) : [];
    const facts = { events, spec: this.specOf(trial), rerun: test.rerun ?? runCommand(trial), kept: test.kept };
    const html = trialHtml(trial, { ...facts, limit, causePictures, stepPictures });
    const left = stepPictures.leftOut - leftOutBefore;
    return [
      html,
      left > 0 && aside(`To stay small, this report leaves out ${pluralize(left, 'picture')} of this trial.`),
    ];
  }

  private describe(test: SavedTest, trials: SavedTrial[]): string {
    for (const trial of trials.filter(({ outcome }) => outcome === 'pass'))
      this.passesByEval.set(evalKey(trial), (this.passesByEval.get(evalKey(trial)) ?? 0) + 1);
    const budget = trials.every(({ outcome }) => outcome === 'pass') ? 'pass' : 'other';
    const limit = LIST_LIMITS.find(({ until }) => this.charactersUsed[budget] < until)?.items;
    if (!limit) {
      this.trialsInBrief += trials.length;
      const briefs = trials.map(
        (trial) =>
          h`<p>This trial: ${verdictWord(trial)}. ${claimText(trial)} ${trial.outcome === 'pass' && verifiedText(trial)}</p>
          <p>The run is too large to show every trial in full. See ${trial.trialId} in the run's folder.</p>`,
      );
      return h`${briefs}`.text;
    }
    const html = description(
      trials.map((trial, index) => [
        trials.length > 1 && h`<h2>Agent run ${index + 1} of ${trials.length}</h2>`,
        this.describeTrial(test, trial, limit),
      ]),
    );
    // Pictures have budgets of their own.
    this.charactersUsed[budget] += html.replace(PICTURE_DATA, '').length;
    return html;
  }
}
