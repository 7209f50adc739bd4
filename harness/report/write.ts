// Makes every report of a run from the run's folder.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorMessage } from '../../agent/contract/errors.ts';
import { sampler, type Sample } from '../stats/sample.ts';
import { summarise, type Summary } from '../stats/summary.ts';
import { writeAtomically } from '../trial/store/disk.ts';
import { reportsDir } from '../trial/store/runs.ts';
import { ALLURE_RESULTS, AllureReport } from './allure.ts';
import { eachTest, openRun } from './folder.ts';
import { junitXml, runCases, testCase, type TestCaseResult } from './junit.ts';
import { TESTS_FILE, writeJson } from './manifest.ts';
import { summaryMarkdown } from './summary.ts';
import { CSV_FILES, CsvWriter } from './csv.ts';

export interface WrittenReport {
  summary: Summary;
  /** The path of the Allure report, if one was made. */
  allureFile?: string;
  /** Why Allure failed, if it did. The other files have been written all the same. */
  allureError?: string;
}

/** Deletes what an earlier run or an earlier start of this run reported, so that a killed run shows no old verdict. */
export function clearReport(runDir: string): void {
  for (const name of ['summary.json', 'summary.md', 'junit.xml', 'allure/index.html'])
    rmSync(join(reportsDir(), name), { force: true });
  for (const name of [TESTS_FILE, ALLURE_RESULTS, ...CSV_FILES])
    rmSync(join(runDir, name), { force: true, recursive: true });
}

/** Writes the CSVs into the run's folder, and the summaries, junit.xml and the Allure report into the reports folder. */
export async function writeReport(runDir: string, { withAllure = true } = {}): Promise<WrittenReport> {
  const run = openRun(runDir);
  const { plan, problems = [], errors = problems, reportOnly = false } = run.manifest ?? {};
  const csvs = new CsvWriter(run.dir);
  const allure = withAllure ? new AllureReport(run.dir) : undefined;
  const toSample = sampler();
  const samples: Sample[] = [];
  const cases: TestCaseResult[] = [];
  try {
    for (const { test, trials, retried } of eachTest(run)) {
      const result = testCase(test, trials[0]);
      const counted = retried ? [] : trials.map(toSample);
      allure?.addTest(test, result, trials, counted);
      if (retried) continue;
      cases.push(result);
      samples.push(...counted);
      csvs.add(trials);
    }
    csvs.finish();

    const summary = summarise(samples, { plan, problems });
    writeJson(join(reportsDir(), 'summary.json'), summary);
    writeAtomically(join(reportsDir(), 'summary.md'), summaryMarkdown(summary, reportOnly));
    writeAtomically(join(reportsDir(), 'junit.xml'), junitXml([...cases, ...runCases(summary, errors)]));
    if (!allure) return { summary };

    return await allure.finish({ summary, errors, reportOnly, run: run.manifest?.run ?? basename(run.dir) }).then(
      (allureFile) => ({ summary, allureFile }),
      (error: unknown) => ({ summary, allureError: errorMessage(error) }),
    );
  } finally {
    allure?.cleanUp();
  }
}

/** Brings trials.csv and cells.csv up to date with the records. A folder that has neither file is left alone. */
export function rewriteCsvs(runDir: string): void {
  if (!CSV_FILES.some((name) => existsSync(join(runDir, name)))) return;
  const csvs = new CsvWriter(runDir);
  for (const { trials, retried } of eachTest(openRun(runDir))) if (!retried) csvs.add(trials);
  csvs.finish();
}
