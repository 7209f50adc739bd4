// The gate on runs of a real size, under the real Playwright CLI.
import { playwright, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';
import { config, lastLine, readSummary, shopEval, shopPage } from './project.ts';

const pages = { '/right': shopPage('green', '$12.50'), '/wrong': shopPage('green', '$21.50') };
const settings = { 'playwright.config.ts': config({ use: { proofrun: { screenshots: false } } }) };

test.describe.configure({ timeout: 400_000 });

test('nine evals at 10/10 and one at 0/10 are red, and the one is named', async ({ serve }) => {
  const { url } = await serve(pages);
  const gated = { trials: 10, gate: { minPassRate: 0.8 } };
  const good = Array.from({ length: 9 }, (_, at) => shopEval(`good${at}`, `${url}/right`, gated));
  const cwd = writeProject(test.info().outputPath(), {
    ...settings,
    ...Object.assign(shopEval('broken', `${url}/wrong`, gated), ...good),
    // No test fails, so the gate alone must turn the run red, though nine trials in ten have passed.
    'evals/evals.spec.ts': `import { test, loadEvals } from 'proofrun';
for (const { title, details, run } of loadEvals('evals'))
  test(title, details, ({ _proofrunTrial }, info) => run({ _proofrunTrial }, info).catch(() => {}));`,
  });
  const { code, stdout } = await playwright(['test'], { cwd });
  expect([code, lastLine(stdout)]).toEqual([1, expect.stringMatching(/^FAIL: 90\/100 scripted/)]);
  expect(stdout).toContain('broken: 10 of 10 trials failed');
  expect(readSummary(cwd, 'reports').evals.filter(({ verdict }) => verdict === 'pass')).toHaveLength(9);
});

test('report-only mode exits 0 at 3/10', async ({ serve }) => {
  const { url } = await serve(pages);
  const seeds = Array.from({ length: 10 }, (_, at) => (at < 3 ? 'right' : 'wrong'));
  const cwd = writeProject(test.info().outputPath(), {
    ...settings,
    ...shopEval('shop', `${url}/{{seed}}`, { seeds }),
  });
  const { code, stdout } = await playwright(['test'], { cwd, env: { PROOFRUN_REPORT_ONLY: '1' } });
  expect([code, lastLine(stdout)]).toEqual([0, expect.stringMatching(/^FAIL \(report only\): 3\/10 scripted/)]);
});
