// The stopping rule in a real run.
import { expect, test } from '@playwright/test';
import { playwright, proofrun, writeProject } from '../support/cli.ts';
import { startServer } from '../support/serve.ts';
import { config, lastLine, readSummary, shopEval, shopPage } from './project.ts';

// With this gate, a perfect agent is settled by its fourth trial.
const gate = { minPassRate: 0.3, confidence: 0.9, sequential: true };
const project = (url) =>
  writeProject(test.info().outputPath(), {
    ...shopEval('prices', url, { trials: 10, gate }),
    'playwright.config.ts': config({ workers: 2 }),
  });

test.describe.configure({ timeout: 300_000 });

test('two workers stop once the gate is settled, and the saved run gives the same stop @slow', async () => {
  let visits = 0;
  const site = await startServer({ '/': () => (visits++, shopPage('green', '$12.50')) });
  const cwd = project(site.url);

  const { code, stdout } = await playwright(['test'], { cwd, env: { PROOFRUN_RUN: 'one' } }).finally(site.close);

  expect(code, stdout).toBe(0);
  expect(lastLine(stdout)).toMatch(/^PASS: 4\/4 .* 6 not needed/);
  expect(visits).toBeLessThan(10);
  const fromCsv = await proofrun(['stats', 'reports/runs/one/trials.csv', '--json'], { cwd });
  for (const summary of [readSummary(cwd, 'reports'), JSON.parse(fromCsv.stdout)])
    expect(summary).toMatchObject({ verdict: 'pass', missing: 0, evals: [{ stoppedAt: 4, trials: 4 }] });
});

test('a shard refuses the rule, and says why @slow', async () => {
  const args = ['test', '--shard=1/10', '--reporter=line'];
  const { code, stdout } = await playwright(args, { cwd: project('/') });

  expect(code).toBe(1);
  expect(stdout).toContain('gate.sequential cannot be used with --shard');
});
