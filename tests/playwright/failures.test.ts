// Failed trials keep their worker, and are still failures to everything that reads the run.
import { existsSync } from 'node:fs';
import { playwright, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';
import { config, readText } from '../report/project.ts';

const staleEval = (id, url) => ({
  [`evals/${id}.eval.yaml`]: JSON.stringify({
    task: { goal: 'Go.', url },
    expect: { behaviour: [{ pageShows: 'Done' }] },
  }),
  [`evals/${id}.playbook.yaml`]:
    'version: 2\nsource: scripted\nsteps:\n  - include: shared.steps.yaml\n  - { action: finish, status: success }',
});

async function runStale(serve, options) {
  const site = await serve({ '/': '<button>Sign in now</button>' });
  const cwd = writeProject(test.info().outputPath(), {
    // A shard that writes a blob makes no Allure report, which saves time.
    'playwright.config.ts': config({
      shard: { current: 1, total: 1 },
      reporter: [['proofrun/reporter'], ['blob'], ['json', { outputFile: 'results.json' }]],
      ...options,
    }),
    'evals/shared.steps.yaml': '- { action: click, target: { role: button, name: Sign in } }',
    ...staleEval('a', site.url),
    ...staleEval('b', site.url),
  });
  const run = await playwright(['test'], { cwd });
  const { stats, suites } = JSON.parse(readText(cwd, 'results.json'));
  return { ...run, cwd, stats, results: suites[0].specs.flatMap(({ tests }) => tests[0].results) };
}

test('two evals that one stale step broke share a worker, are listed together, and stay red', async ({ serve }) => {
  const { code, stdout, cwd, stats, results } = await runStale(serve, { retries: 1 });
  expect(results.map(({ workerIndex }) => workerIndex)).toEqual([0, 0]);
  expect([code, stats.unexpected]).toEqual([1, 2]);
  expect(stdout).toMatch(/^stale step: evals.shared.steps.yaml:1\..*\n.*Sign in now.*\n {2}It broke 2 evals: a, b$/m);
  expect(readText(cwd, 'reports/junit.xml').match(/<failure /g)).toHaveLength(2);
  expect(JSON.parse(readText(cwd, 'test-results/.last-run.json')).failedTests).toHaveLength(2);
  const merged = await playwright(['merge-reports', '--reporter=json', 'blob-report'], { cwd });
  expect(JSON.parse(merged.stdout).stats.unexpected).toBe(2);
});

test('a failed trial keeps a trace that is retained on failure @slow', async ({ serve }) => {
  const { results } = await runStale(serve, { maxFailures: 1, use: { trace: 'retain-on-failure' } });
  expect(existsSync(results[0].attachments.find(({ name }) => name === 'trace').path)).toBe(true);
});
