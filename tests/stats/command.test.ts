// `proofrun stats`, and the CSV files that it reads.
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { readTrialsCsv } from '#harness/stats/read-csv';
import { proofrun, writeFiles } from '../support/cli.ts';

const lines = (id, passed, more = '') =>
  Array.from({ length: 10 }, (_, at) => `${id},${at + 1},${Number(at < passed)}${more}\n`).join('');
const HEADER = 'eval,trial,passed\n';
const folder = (files) => writeFiles(test.info().outputPath(), files);
const read = (contents) => readTrialsCsv(join(folder({ 'a.csv': contents }), 'a.csv'));

test("gives tau-bench's published pass^1..4", async () => {
  test.skip(!process.env.OUTSIDE_DATA, 'Needs OUTSIDE_DATA');
  const { stdout } = await proofrun([
    'stats',
    join(process.env.OUTSIDE_DATA, 'stats/tau-bench-airline-gpt-4o.csv'),
    '--json',
  ]);
  expect(JSON.parse(stdout).overall[0].passHatK.map((share) => share.toFixed(3))).toEqual([
    '0.420',
    '0.273',
    '0.220',
    '0.200',
  ]);
});

test('nine evals at 10/10 do not hide one at 0/10', async () => {
  const good = Array.from({ length: 9 }, (_, at) => lines(`good${at}`, 10)).join('');
  const cwd = folder({ 'a.csv': HEADER + good + lines('broken', 0) });
  const { code, stdout } = await proofrun(['stats', 'a.csv', '--min-pass-rate', '0.8'], { cwd });
  expect(code).toBe(1);
  expect(stdout).toContain('broken: 10 of 10 trials failed');
});

test('flags set the bar, the confidence and report-only mode', async () => {
  const cwd = folder({ 'a.csv': HEADER + lines('e', 3) });
  const flags = [['--report-only'], ['--min-pass-rate', '0.25'], ['--min-pass-rate', '0.25', '--confidence', '0.95']];
  const runs = await Promise.all(flags.map((each) => proofrun(['stats', 'a.csv', '--json', ...each], { cwd })));
  expect(runs.map(({ code, stdout }) => [code, JSON.parse(stdout).verdict])).toEqual([
    [0, 'fail'],
    [0, 'pass'],
    [1, 'inconclusive'],
  ]);
});

test('compares runs and agents, and fails on a regression only when asked', async () => {
  const both = `eval,trial,passed,agent\n${lines('e', 2, ',small')}${lines('e', 10, ',large')}`;
  const cwd = folder({ 'old.csv': HEADER + lines('e', 10), 'new.csv': HEADER + lines('e', 2), 'both.csv': both });
  const run = (...args) => proofrun(['stats', ...args, '--report-only'], { cwd });
  const [told, gated, agents] = await Promise.all([
    run('new.csv', '--baseline', 'old.csv'),
    run('new.csv', '--baseline', 'old.csv', '--fail-on-regression'),
    run('both.csv', '--compare', 'small', 'large', '--json'),
  ]);
  expect([told.code, gated.code]).toEqual([0, 1]);
  expect(told.stdout).toContain('From old.csv (external) to new.csv (external): worse');
  expect(JSON.parse(agents.stdout).comparison).toMatchObject({ from: 'small', to: 'large', verdict: 'better' });
});

test('reads a CSV as a spreadsheet saves it', async () => {
  const saved = Buffer.from('\ufeffResults;;\r\n\r\nPassed;Eval;Trial\r\nTRUE;é;1\r\n;;\r\n0,0; é ;2\r\n', 'utf16le');
  expect(await read(saved)).toMatchObject([
    { id: 'é', outcome: 'pass' },
    { id: 'é', outcome: 'fail' },
  ]);
});

const MANY = Array.from({ length: 1200 }, (_, at) => `e,${at + 1},1\n`).join('');

test('reads a long CSV whole, under a title and a line that names the separator', async () => {
  expect(await read(`sep=,\nResults\n${HEADER}${MANY}\x1a`)).toHaveLength(1200);
});

for (const [ending, message] of [
  ['"two\nlines",1,1\ne,0,maybe', /a\.csv:1204, column "passed"/],
  ['e,7,0', /a\.csv:1202: trial "7" of "e" is also at .*a\.csv:8\./],
  ['"e,0,1\ne,-1,1', /a\.csv:1202: a double quote opens here/],
  ['é,0,1', /a\.csv:1202: this is not UTF-8/],
])
  test(`names the line of ${JSON.stringify(ending)} in a long CSV`, () =>
    expect(read(Buffer.from(HEADER + MANY + ending, 'latin1'))).rejects.toThrow(message));

for (const [contents, message] of [
  ['', /no column is headed "eval"/],
  [`${HEADER}e,1,0.5\n`, /a\.csv:2, column "passed": found "0\.5"/],
  [`${HEADER}e,1,\n`, /a\.csv:2, column "passed": found nothing/],
  [`${HEADER}e,1,1\ne,1,0\n`, /a\.csv:3: trial "1" of "e" is also at .*a\.csv:2/],
  ['eval,trial,score\ne,1,1\n', /no column is headed "passed"/],
  [HEADER, /no trials/],
])
  test(`refuses ${JSON.stringify(contents)}`, () => expect(read(contents)).rejects.toThrow(message));
