// One spec with cases, through Playwright and each command.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { config, readSummary, readText } from '../report/project.ts';
import { playwright, proofrun, writeFiles, writeProject } from '../support/cli.ts';
import { startServer } from '../support/serve.ts';

const PRICES = { '/tea': 3, '/jam': 4 };
const SPEC = `cases: items.csv
serial: true
module: ./log.mjs
seeds: [1, 2, 3]
trials: 1
tags: [shop]
task: { goal: 'Price the {{item}}.', url: '/{{item}}', columns: { price: integer } }
expect: { rows: [{ price: '{{price}}' }] }`;
const PLAYBOOK = `version: 1
source: scripted
steps: [{ action: collect, headers: { price: 'Price of {{item}}' } }, { action: finish, status: success }]`;
const MODULE = `import { appendFileSync } from 'node:fs';
export const setup = ({ vars, baseURL }) => appendFileSync('log', 'start ' + vars.item + ' ' + baseURL + '\\n');
export const teardown = () => appendFileSync('log', 'end\\n');`;
const items = (jam) => ({ 'evals/items.csv': `id,item,price\nt,tea,3\nj,jam,${jam}\n` });
const env = { PROOFRUN_RUN: 'one' };

let site, cwd;
function takeLog() {
  const lines = readText(cwd, 'log').trim().split('\n');
  rmSync(join(cwd, 'log'));
  return lines;
}

test.describe.configure({ mode: 'serial', timeout: 300_000 });

test.beforeAll(async () => {
  site = await startServer({
    '*': ({ url }) => `<table><tr><th>Price of ${url.slice(1)}</th></tr><tr><td>${PRICES[url]}</td></tr></table>`,
  });
  cwd = writeProject(test.info().outputPath(), {
    ...items(5),
    'evals/prices.eval.yaml': SPEC,
    'evals/prices.playbook.yaml': PLAYBOOK,
    'evals/log.mjs': MODULE,
    'evals/bad.eval.yaml': 'task: {}',
    'playwright.config.ts': config({ workers: 2, use: { baseURL: site.url } }),
  });
});
test.afterAll(() => site.close());

test('serial cases run one at a time beside a broken spec, and only the wrong row fails', async () => {
  const { code, stdout } = await playwright(['test'], { cwd, env });

  expect(code).toBe(1);
  expect(takeLog().map((line) => line.split(' ')[0])).toEqual(['start', 'end', 'start', 'end']);
  expect(stdout).toMatch(/✗ .* bad › .* does not load/);
  expect(stdout).toContain('Case that did not pass: j');
  expect(stdout).toContain('Causes: 1 wrong value');
  expect(stdout).toContain('prices: 1 of 3 seeds ran');
  const { evals } = JSON.parse((await proofrun(['stats', 'reports/runs/one/trials.csv', '--json'], { cwd })).stdout);
  const cases = [
    { id: 't', passed: 1 },
    { id: 'j', passed: 0 },
  ];
  for (const each of [evals, readSummary(cwd, 'reports').evals])
    expect(each).toMatchObject([{ cases, score: 0.5, tags: ['shop'] }]);
});

test('check names the case that cannot pass, and the spec that does not load', async () => {
  const { stdout } = await proofrun(['check', '--url', site.url, '--json'], { cwd });

  const [bad, prices] = JSON.parse(stdout).specs;
  expect(bad).toMatchObject({ id: 'bad', verdict: 'error' });
  expect(prices).toMatchObject({ verdict: 'fail', cases: 2 });
  expect(prices.proofs[0]).toMatchObject({ agent: 'playbook', outcome: 'broken', cases: ['j'] });
  expect(takeLog()[0]).toBe(`start tea ${site.url}`);
});

test('grade needs no file of cases', async () => {
  rmSync(join(cwd, 'evals/items.csv'));

  const { stdout, stderr } = await proofrun(['grade', 'evals/prices.eval.yaml', 'one', '--json'], { cwd });

  expect(JSON.parse(stdout).trials.map(({ outcome }) => outcome)).toEqual(['pass', 'fail']);
  expect(stderr).toContain('cases, which cannot be read now');
});

test('a resumed run runs only the row that changed', async () => {
  writeFiles(cwd, items(4));

  const { code } = await playwright(['test', '-g', 'prices › case'], { cwd, env });

  expect(code).toBe(0);
  expect(takeLog()).toEqual([`start jam ${site.url}`, 'end']);
});

test('run --case picks a row, and the agent is told only what the task uses', async () => {
  writeFiles(cwd, {
    ...items(987_654_321),
    'agent.mjs': `import { writeFileSync } from 'node:fs';
      process.stdin.once('data', (line) => {
        writeFileSync('told', line + JSON.stringify(process.env));
        process.stdout.write('{"type":"finish","status":"failed","summary":"No."}\\n', () => process.exit());
      });`,
  });
  const args = ['run', 'evals/prices', '--case', 'j', '--url', site.url, '--agent', 'node agent.mjs', '--json'];

  const { stdout } = await proofrun(args, { cwd });

  expect(JSON.parse(stdout)).toMatchObject({ case: 'j', score: 0, outcome: 'fail' });
  expect(readText(cwd, 'told')).toContain('Price the jam.');
  expect(readText(cwd, 'told')).not.toContain('987654321');
});
