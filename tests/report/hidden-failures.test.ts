// Failures that neither report-only mode, a retry nor a gate may hide, under the real Playwright CLI.
import { expect, test } from '@playwright/test';
import { playwright, proofrun, writeProject } from '../support/cli.ts';
import { startServer } from '../support/serve.ts';
import { config, lastLine, readSummary, shopEval, shopPage } from './project.ts';

let site;
test.beforeAll(async () => {
  site = await startServer({ '*': shopPage('green', '$12.50') });
});
test.afterAll(() => site.close());

test('report-only mode does not excuse a broken spec @slow', async () => {
  const broken = writeProject(test.info().outputPath('project'), {
    'evals/a.eval.yaml': 'task: { goal: x }\nexpext: {}',
  });
  const { code, stdout } = await playwright(['test'], { cwd: broken, env: { PROOFRUN_REPORT_ONLY: '1' } });
  expect([code, lastLine(stdout)]).toEqual([1, 'FAIL (report only): no trials ran']);
  expect(stdout).toContain('a.eval.yaml:2');
});

test("a dead worker is a harness error, and no retry lifts an ordinary test's miss @slow", async () => {
  const own = writeProject(test.info().outputPath('project'), {
    ...shopEval('dies', site.url, { module: './exit.ts' }),
    'evals/exit.ts': 'export const setup = () => process.exit(3);',
    'own.spec.ts': `import { test, expect } from 'proofrun';
test('mine', async ({ agent }, { retry }) => {
  await agent.run({ goal: 'List them', url: '${site.url}', columns: { item: 'text', note: 'text', price: 'money' } }, { playbook: 'evals/dies.playbook.yaml' });
  expect(retry, 'my own words').toBe(1);
});`,
  });
  const options = { cwd: own, env: { PROOFRUN_REPORT_ONLY: '1', PROOFRUN_RUN: 'own' } };
  const { code, stdout } = await playwright(['test', '--retries=1'], options);
  const summary = readSummary(own, 'reports');
  expect([code, summary.problems]).toEqual([1, [expect.stringContaining('my own words')]]);
  expect(stdout).toContain('ended without saving a record');
  expect(summary.evals).toMatchObject([
    { id: 'dies', trials: 1, errors: 1 },
    { trials: 1, failed: 1 },
  ]);
  expect(JSON.parse((await proofrun(['stats', 'own', '--json'], options)).stdout)).toEqual(summary);
});

test('a lifted miss does not hide the tests that it kept from running, and two agents can share a project @slow', async () => {
  const projects = [
    { name: 'evals', testDir: 'evals' },
    { name: 'later', testDir: 'later', dependencies: ['evals'] },
  ];
  const own = writeProject(test.info().outputPath('project'), {
    ...shopEval('shop', site.url, { gate: { minPassRate: 0 } }),
    'playwright.config.ts': config({ projects }),
    'evals/evals.spec.ts': `import { test, loadEvals } from 'proofrun';
for (const label of ['one', 'two'])
  test.describe(label, () => {
    test.use({ proofrun: { label, ...(label === 'two' && { agent: async () => ({ status: 'failed' }) }) } });
    for (const trial of loadEvals('evals')) test(trial.title, trial.details, trial.run);
  });`,
    'later/a.spec.ts': "import { test } from '@playwright/test';\ntest('never reached', () => test.expect(1).toBe(2));",
  });
  const { code } = await playwright(['test'], { cwd: own });
  expect([code, readSummary(own, 'reports')]).toMatchObject([1, { missing: 0, problems: ['1 test did not run.'] }]);
});

test('a trial that left no record is put down to the agent that its neighbours had @slow', async () => {
  const own = writeProject(test.info().outputPath('project'), {
    ...shopEval('ran', site.url),
    ...shopEval('skipped', site.url),
    'evals/evals.spec.ts': `import { test, loadEvals } from 'proofrun';
test.use({ proofrun: { label: 'mine', agent: async () => ({ status: 'failed' }) } });
for (const { title, details, run } of loadEvals('evals')) (title === 'ran' ? test : test.skip)(title, details, run);`,
  });
  // A shard that writes a blob makes no Allure report, which saves time.
  await playwright(['test', '--shard=1/1', '--reporter=blob,proofrun/reporter'], { cwd: own });
  expect(readSummary(own, 'reports').evals[1]).toMatchObject({ id: 'skipped', agent: 'mine', source: 'external' });
});
