// `expect`, with `toMatchGroundTruth`.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect as base, test } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { columnsOf } from '../../agent/contract/task.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import type { Check } from '../grade/record.ts';
import { gradeTable } from '../grade/table.ts';
import { failureMessage } from '../report/terminal.ts';
import type { RunResult } from '../run/result.ts';
import { readTrial, saveRecord } from '../run/store.ts';
import type { Expect } from '../spec/schema.ts';
import { loadTruth } from '../spec/truth.ts';
import { GROUND_TRUTH_CHECK } from './agent-fixture.ts';

interface GroundTruthOptions {
  key?: string | string[];
  ordered?: boolean;
  /** Per column: an amount, or a share such as `'1%'`. */
  tolerance?: Record<string, string | number>;
}

const OPTIONS = ['key', 'ordered', 'tolerance'];

/** A file, a file with its reading options, or the rows themselves. */
type GroundTruth = Exclude<Expect['rows'], undefined | unknown[]> | Record<string, unknown>[];

/** Beside the test file, or else in the folder that Playwright was started in. */
function folderOf(truth: GroundTruth): string {
  const beside = dirname(test.info().file);
  if (Array.isArray(truth)) return beside;
  const file = typeof truth === 'string' ? truth : truth.file;
  return !existsSync(resolve(beside, file)) && existsSync(file) ? resolve('.') : beside;
}

export const expect = base.extend({
  async toMatchGroundTruth(result: RunResult, groundTruth: GroundTruth, options: GroundTruthOptions = {}) {
    if (typeof (result as Partial<RunResult> | undefined)?.dir !== 'string')
      throw new HarnessError('toMatchGroundTruth() takes what `await agent.run()` returned.');
    const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
    if (unknown !== undefined)
      throw new HarnessError(
        `toMatchGroundTruth() has no option "${unknown}".${didYouMean(unknown, OPTIONS) || ` It takes ${OPTIONS.join(', ')}.`}`,
      );
    const trial = readTrial(result.dir);
    const columns = columnsOf(trial.task);
    const truth = await loadTruth(groundTruth, { dir: folderOf(groundTruth), columns, baseUrl: trial.task.url });
    const tolerance = Object.fromEntries(
      Object.entries(options.tolerance ?? {}).map(([name, by]) => [name, String(by)]),
    );
    const table = gradeTable(truth, trial.rows, { ...options, tolerance, columns, source: trial.source });

    const { total, matched } = table.cells;
    const expected = `${truth.rows.length} rows`;
    const actual = `${trial.rows.length} rows, ${matched}/${total} cells match`;
    // The right values are no result if the agent never saw them, or its playbook then broke.
    const pass = table.passed && trial.status !== 'failed';
    const check: Check = { name: GROUND_TRUTH_CHECK, outcome: pass ? 'pass' : 'fail', expected, actual };
    const falseSuccess = trial.falseSuccess || (trial.claimed === 'success' && !table.passed);
    const graded = { ...trial, table, falseSuccess, checks: [...trial.checks, check] };
    if (!this.isNot) saveRecord(trial.dir, graded);
    return {
      name: GROUND_TRUTH_CHECK,
      pass,
      expected,
      actual,
      message: () =>
        pass ? `The rows match the ground truth: ${actual}.` : failureMessage({ ...graded, outcome: 'fail' }),
    };
  },
});
