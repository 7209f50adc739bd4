// `expect`, with `toMatchGroundTruth`.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect as base, test } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import { taskColumns } from '../../agent/contract/task.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import { compared } from '../score/scorer.ts';
import { verdict } from '../score/verdict.ts';
import { gradeTable } from '../score/table/grade.ts';
import { failureMessage } from '../report/terminal.ts';
import type { RunResult } from '../trial/store/result.ts';
import { tableScore } from '../trial/store/score.ts';
import { readTrial } from '../trial/store/trial-files.ts';
import type { Expect } from '../spec/expect.ts';
import { loadTruth } from '../truth/load.ts';
import { addMatcherScore } from './agent-fixture.ts';

interface GroundTruthOptions {
  key?: string | string[];
  ordered?: boolean;
  /** Per column: an amount, or a share such as `'1%'`. */
  tolerance?: Record<string, string | number>;
}

const NAME = 'toMatchGroundTruth';
const OPTIONS = ['key', 'ordered', 'tolerance'];

/** A file, a file with its reading options, or the rows themselves. */
type GroundTruth = Exclude<Expect['rows'], undefined | unknown[]> | Record<string, unknown>[];

/** A file is looked for beside the test file, and then in the folder that Playwright was started in. */
function truthFolder(truth: GroundTruth): string {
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
    const columns = taskColumns(trial.task);
    const truth = await loadTruth(groundTruth, { dir: truthFolder(groundTruth), columns, baseUrl: trial.task.url });
    const tolerance = Object.fromEntries(
      Object.entries(options.tolerance ?? {}).map(([name, by]) => [name, String(by)]),
    );
    const table = gradeTable(truth, trial.rows, { ...options, tolerance, columns, source: trial.source });

    const { total, matched } = table.cells;
    const expected = `${truth.rows.length} rows`;
    const actual = `${trial.rows.length} rows, ${matched}/${total} cells match`;
    // A failed trial does not match even with the right rows: they may be invented, or its playbook broke afterwards.
    const pass = table.passed && trial.status !== 'failed';
    const score = {
      name: NAME,
      ...compared(pass, expected, actual),
      score: tableScore(table),
      refutesSuccess: !table.passed,
      details: { table },
    };
    if (!this.isNot) addMatcherScore(result.dir, score);
    const scored = verdict(trial, [score]);
    const failure = { ...trial, ...scored, checks: [...trial.checks, ...scored.checks] };
    return {
      name: NAME,
      pass,
      expected,
      actual,
      message: () => (pass ? `The rows match the ground truth: ${actual}.` : failureMessage(failure)),
    };
  },
});
