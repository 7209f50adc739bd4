// Reports made from a run's folder alone, with no Playwright run behind them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { openRun } from '#harness/report/folder';
import { rewriteCsvs, writeReport } from '#harness/report/write';
import { writeFiles } from '../support/cli.ts';
import { record } from '../stats/records.ts';
import { readText } from './project.ts';

const MANIFEST = { version: 1, plan: [{ id: 'e', trials: 2 }], problems: [], ignored: [], unrecorded: [] };
const LOST = { id: 'e', trial: 2, planned: 2, agent: 'a', source: 'live', outcome: 'error' };
const TEST = { suite: 's', name: 'first', isEval: true, outcome: 'fail', ms: 1, errors: 'It failed.', trials: ['one'] };

function savedRun(files) {
  const all = { 'one/record.json': record({ planned: 2, rows: [{ n: 'x' }] }), 'manifest.json': MANIFEST, ...files };
  const texts = Object.entries(all).map(([name, value]) => [name, JSON.stringify(value)]);
  return writeFiles(test.info().outputPath('run'), Object.fromEntries(texts));
}

test.beforeEach(() => void (process.env.PROOFRUN_REPORTS = test.info().outputPath()));
test.afterEach(() => delete process.env.PROOFRUN_REPORTS);

test('without tests.json, each trial is a test, including one that left no record', async () => {
  await writeReport(savedRun({ 'manifest.json': { ...MANIFEST, unrecorded: [LOST] } }), { withAllure: false });
  expect(readText(test.info().outputPath('junit.xml'))).toMatch(
    /tests="2" failures="0" errors="1"[^]*e › trial 2 of 2/,
  );
});

test("an eval's test takes its outcome from the record as it is now", async () => {
  await writeReport(savedRun({ 'tests.json': { version: 1, tests: [TEST], retried: [] } }), { withAllure: false });
  expect(readText(test.info().outputPath('junit.xml'))).toMatch(/name="first \[live\]"(?![^]*It failed)/);
});

test('CSVs are rewritten from the records, without the ignored folders', () => {
  const manifest = { ...MANIFEST, ignored: ['retry'], unrecorded: [LOST] };
  const dir = savedRun({ 'manifest.json': manifest, 'retry/record.json': record(), 'trials.csv': 'old' });
  rewriteCsvs(dir);
  expect(readText(dir, 'trials.csv').match(/,(pass|error),(?!case)/g)).toEqual([',pass,', ',error,']);
});

test('a folder with no CSVs is given none', () => {
  const dir = savedRun();
  rewriteCsvs(dir);
  expect(existsSync(join(dir, 'cells.csv'))).toBe(false);
});

test('a manifest may hold keys from a later release', () => {
  const dir = savedRun({ 'manifest.json': { ...MANIFEST, later: 1, plan: [{ id: 'e', trials: 1, later: 1 }] } });
  expect(openRun(dir).trialFolders).toEqual(['one']);
});

test('a damaged manifest is refused, with the place of the damage', () => {
  const dir = savedRun({ 'manifest.json': { ...MANIFEST, plan: [{ id: 'e', trials: 'two' }] } });
  expect(() => openRun(dir)).toThrow(/not a run's manifest[^]*plan\.0\.trials: must be a whole number/);
});
