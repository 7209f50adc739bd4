// Keeps the little that is needed of each test until the run ends, and decides which attempt of a test counts.
import { join } from 'node:path';
import type { TestCase, TestError, TestResult } from '@playwright/test/reporter';
import type { Outcome } from '../../agent/contract/events.ts';
import { shortened } from '../../agent/contract/words.ts';
import type { SavedTrial } from '../grade/record.ts';
import type { JunitCase } from '../report/junit.ts';
import { identityOf } from '../report/manifest.ts';
import { failureMessage, oneLine, plain } from '../report/terminal.ts';
import { trialLine } from '../report/tidy.ts';
import { fallbackIdentity, usesPlaybook } from '../run/actor.ts';
import type { Settings } from '../run/settings.ts';
import { readTrial } from '../run/store.ts';
import { unjudged } from '../run/trial.ts';
import { evalKey, groupBy, type Planned } from '../stats/group.ts';
import { categoryOf, isGraded, sampler, type Sample } from '../stats/sample.ts';
import { slotOf, type Slot } from './reporter-plan.ts';
import { abandonedTrial, trialFolders, trialsOf } from './reporter-trials.ts';

interface KeptTrial {
  /** Absent when no record was saved. */
  folder?: string;
  sample: Sample;
  identity: ReturnType<typeof identityOf>;
  line: string;
}

export interface Entry extends JunitCase {
  /** From loadEvals. */
  isEval: boolean;
  trials: KeptTrial[];
  /** A failure that is not a graded miss, and that no gate may lift. */
  problem?: string;
}

export function errorText({ message, value, snippet, location, cause }: TestError): string {
  const place = location && `at ${location.file}:${location.line}:${location.column}`;
  return plain([message ?? value, snippet, place, cause && `Cause: ${errorText(cause)}`].filter(Boolean).join('\n'));
}

const titleOf = (test: TestCase): string =>
  test
    .titlePath()
    .slice(slotOf(test) ? 3 : 2)
    .join(' › ');

/** Who was to act is a guess, which gives way to what the eval's other trials say. */
function unrecorded(slot: Slot, test: TestCase, result: TestResult): SavedTrial {
  const skipped = result.status === 'skipped';
  const error = skipped
    ? (test.annotations.find(({ type }) => type === 'skip' || type === 'fixme')?.description ?? 'The test was skipped.')
    : ['The test ended without saving a record.', ...result.errors.map(errorText)].join('\n');
  const { PROOFRUN_MODEL: model, PROOFRUN_AGENT: agent } = process.env;
  const { proofrun = {} } = (test.parent.project()?.use ?? {}) as { proofrun?: Settings };
  const who = fallbackIdentity(usesPlaybook(proofrun) ? { ...proofrun, model, agent } : proofrun);
  const record = unjudged({ ...slot, ...who, trialId: '' }, { goal: '' }, skipped ? 'skipped' : 'error', error);
  return { ...record, dir: '', startedAt: result.startTime.toISOString(), ms: result.duration };
}

/** A trial's test throws exactly when the trial does not pass. Anything more went wrong around it. */
function failedAround({ outcome }: SavedTrial, { status, errors }: TestResult): boolean {
  if (outcome === 'error') return false;
  return status === 'timedOut' || errors.length > (outcome === 'fail' ? 1 : 0);
}

export class Ledger {
  private readonly runDir: string;
  private readonly byTest = new Map<TestCase, Entry>();
  private readonly sampleOf = sampler();
  private readonly retries = new Set<string>();

  constructor(runDir: string) {
    this.runDir = runDir;
  }

  get entries(): Entry[] {
    return [...this.byTest.values()];
  }

  get trials(): KeptTrial[] {
    return this.entries.flatMap(({ trials }) => trials);
  }

  /** Once a test has a graded trial, no retry of it counts. A retry may still mend a harness error. */
  isSettled(test: TestCase): boolean {
    return this.byTest.get(test)?.trials.some(({ sample }) => isGraded(sample)) ?? false;
  }

  /** Undefined for an attempt that does not count. */
  add(test: TestCase, result: TestResult, merging: boolean): { entry: Entry; records: SavedTrial[] } | undefined {
    const records = trialsOf(result, this.runDir);
    if (this.isSettled(test)) {
      for (const { trialId } of records) this.retries.add(trialId);
      return undefined;
    }
    for (const { folder } of this.byTest.get(test)?.trials ?? []) if (folder) this.retries.add(folder);

    const slot = slotOf(test);
    const neverRan = result.status === 'skipped' && test.expectedStatus !== 'skipped';
    if (slot && records.length === 0 && !neverRan) {
      const blank = unrecorded(slot, test, result);
      const left = merging || blank.outcome === 'skipped' ? undefined : abandonedTrial(slot, this.runDir);
      records.push(left ? { ...left, error: [left.error, ...result.errors.map(errorText)].join('\n') } : blank);
    }
    const entry = this.entryOf(test, result, records);
    this.byTest.set(test, entry);
    return { entry, records };
  }

  private entryOf(test: TestCase, result: TestResult, records: SavedTrial[]): Entry {
    const name = titleOf(test);
    const [first] = records;
    const own = slotOf(test) && first;
    const failed = result.status !== test.expectedStatus && result.status !== 'skipped';
    const errors =
      result.errors.map(errorText).join('\n\n') ||
      (failed ? `Expected to end ${test.expectedStatus}, but ${result.status}.` : '');
    const broken = own ? failedAround(own, result) : failed;
    const outcome: Outcome = own
      ? broken
        ? 'error'
        : own.outcome
      : failed
        ? 'fail'
        : result.status === 'skipped'
          ? 'skipped'
          : 'pass';
    const message = own && !broken && outcome !== 'pass' ? failureMessage(own) : errors;
    const cause = result.errors.at(own ? -1 : 0)?.message?.split('\n', 1)[0] ?? errors;
    return {
      suite: test.parent.project()?.name || (test.titlePath()[2] ?? ''),
      name,
      outcome,
      ms: result.duration,
      message: shortened(message, 4000),
      category: first && categoryOf(first),
      actor: first && { agent: first.agent, source: first.source, model: first.model, endpoint: first.endpoint },
      isEval: slotOf(test) !== undefined,
      problem: broken ? `The test "${oneLine(name)}" failed: ${oneLine(cause)}` : undefined,
      trials: records.map((record) => ({
        folder: record.trialId || undefined,
        sample: this.sampleOf(record),
        identity: identityOf(record),
        line: trialLine(record),
      })),
    };
  }

  /** An ordinary test declares no trials, so it has planned those that it made. */
  fixturePlan(): Planned[] {
    const samples = this.entries.flatMap(({ isEval, trials }) => (isEval ? [] : trials.map(({ sample }) => sample)));
    return groupBy(samples, evalKey).map((same) => ({ id: same[0].id, project: same[0].project, trials: same.length }));
  }

  /**
   * The run's folders that no test here made. `ignored` would count a trial twice; a merge stands for the whole run, so it
   * disowns them all. The `others` are trials of an earlier start.
   */
  leftovers(merging: boolean): { ignored: string[]; others: number } {
    const { trials } = this;
    const counted = new Set(trials.map(({ folder }) => folder));
    const keyOf = (trial: Pick<Sample, 'id' | 'project' | 'agent' | 'trial'>): string =>
      `${evalKey(trial)} ${trial.trial} ${trial.agent}`;
    const taken = new Set(trials.map(({ sample }) => keyOf(sample)));
    const all = trialFolders(this.runDir).filter((folder) => !counted.has(folder));
    const ignored = all.filter(
      (folder) => merging || this.retries.has(folder) || taken.has(keyOf(readTrial(join(this.runDir, folder)))),
    );
    return { ignored, others: all.length - ignored.length };
  }
}
