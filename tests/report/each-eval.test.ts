// Each eval is gated by itself, under the real Playwright CLI.
import { playwright, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';
import { config, lastLine, readSummary, shopEval, shopPage } from './project.ts';

const pages = { '/right': shopPage('green', '$12.50'), '/wrong': shopPage('green', '$21.50') };
const settings = { 'playwright.config.ts': config({ use: { proofrun: { screenshots: false } } }) };

test('nine evals that pass and one that fails are red, and the one is named @slow', async ({ serve }) => {
  const { url } = await serve(pages);
  const gated = { gate: { minPassRate: 0.8 } };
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
  expect([code, lastLine(stdout)]).toEqual([1, expect.stringMatching(/^FAIL: 9\/10 scripted/)]);
  expect(stdout).toContain('broken: 1 of 1 trial failed');
  expect(readSummary(cwd, 'reports').evals.filter(({ verdict }) => verdict === 'pass')).toHaveLength(9);
});
