// One run through the reporter, its report in a browser, and the same run as three shards.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { playwright, proofrun, writeProject } from '../support/cli.ts';
import { startServer } from '../support/serve.ts';
import { config, lastLine, readSummary, readText, shopEval, shopPage } from './project.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
let site, cwd, whole;

test.describe.configure({ mode: 'default', timeout: 600_000 });

test.beforeAll(async () => {
  test.setTimeout(600_000);
  const wrong = shopPage(MARKUP.replace('<', '&lt;'), '$21.50');
  site = await startServer({ '/2': wrong, '*': shopPage('green', '$12.50') });
  cwd = writeProject(test.info().outputPath('project'), {
    'playwright.config.ts': config(),
    ...shopEval('alpha', site.url, { trials: 2 }),
    ...shopEval('prices', `${site.url}/{{seed}}`, { seeds: ['1', '2', '3'], gate: { minPassRate: 0.6 } }),
    ...shopEval('zeta', site.url),
  });
  whole = await playwright(['test', '--retries=1'], { cwd, env: { PROOFRUN_RUN: 'whole' } });
});
test.afterAll(() => site.close());

// Times differ between two runs, and so does resource consistency, which is worked out from them.
const figures = (summary) =>
  JSON.parse(JSON.stringify(summary), (key, value) => (key === 'ms' || key === 'resource' ? undefined : value));

test('a miss within its bar is named, retried to no effect, and lifted', () => {
  expect(whole.stdout).toContain('row "Tea", column "price": expected "USD 12.50", actual "USD 21.50"');
  expect(lastLine(whole.stdout)).toBe('PASS: 5/6 scripted trials passed (a written playbook, no model)');
  expect(whole.code).toBe(0);
  expect(readText(cwd, 'reports/junit.xml').match(/<testcase [^>]*\[scripted\]/g)).toHaveLength(6);
  expect(readText(cwd, 'reports/summary.md')).toContain('| prices | scripted | 2/3 |');
});

test("the run's folder holds a manifest and tidy CSVs that give the same verdict", async () => {
  const run = join(cwd, 'reports/runs/whole');
  const { evals } = JSON.parse(readText(run, 'manifest.json'));
  expect(evals[1]).toMatchObject({
    id: 'prices',
    seeds: ['1', '2', '3'],
    spec: { hash: expect.stringMatching(/^\w{64}$/) },
  });
  expect(readText(run, 'cells.csv')).toContain('Tea,price,USD 12.50,USD 21.50,wrong,read,$21.50');
  const { code, stdout } = await proofrun(['stats', join(run, 'trials.csv'), '--json']);
  const [overall] = readSummary(cwd, 'reports').overall;
  // A CSV holds no actions, so it cannot give trajectory consistency.
  const reliability = { ...overall.reliability, trajectory: null };
  expect([code, JSON.parse(stdout).overall]).toEqual([0, [{ ...overall, reliability }]]);
});

test('the browser that ran is named in the closing lines and in the manifest', () => {
  const { browsers } = JSON.parse(readText(cwd, 'reports/runs/whole/manifest.json'));
  expect(browsers).toHaveLength(1);
  expect(whole.stdout).toContain(`\nBrowser: ${browsers[0]}\n`);
});

test('stats finds the run from a folder below, and refuses its playbook when a model is required', async () => {
  const { code, stderr } = await proofrun(['stats', 'whole'], {
    cwd: join(cwd, 'evals'),
    env: { PROOFRUN_REQUIRE: 'live' },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('whole has scripted trials')]);
});

test('the report opens offline, with three results and the wrong cell as text', async ({ page }) => {
  const outside = [];
  await page.route(/^https?:/, (route) => (outside.push(route.request().url()), route.abort()));
  await page.goto(pathToFileURL(join(cwd, 'reports/allure/index.html')).href);
  await page.getByRole('link', { name: 'List of 6 trials' }).click();
  await expect(page.getByText(/^prices › trial \d of 3/)).toHaveCount(3);
  await page.getByText('prices › trial 2 of 3').click();
  const shown = page.frameLocator('[data-testid=test-result-description-frame]');
  await expect(shown.locator('.cause td.wrong')).toContainText([MARKUP, /USD 21\.50.*USD 12\.50/]);
  await expect(shown.locator('.cause .evidence')).toContainText(
    new RegExp(`how read.*\\$21\\.50.*place.*page ${site.url}/2`),
  );
  await expect(shown.getByText('A false success')).toBeVisible();
  await expect(page.getByText('Category: wrong answer')).toBeVisible();
  await expect(shown.locator('img[src=x]')).toHaveCount(0);
  await expect(shown.getByText('The prices are in the table.')).toBeVisible();
  await page.getByRole('link', { name: 'Compare the trials of prices' }).click();
  await expect(page.getByRole('img', { name: /pass\^2 33\.3%/ })).toBeVisible();
  await expect(page.locator('.grid')).toContainText('USD 21.50');
  expect(outside).toEqual([]);
});

test('--list lists, and leaves the earlier report alone', async () => {
  const before = readText(cwd, 'reports/summary.json');
  expect((await playwright(['test', '--list'], { cwd })).stdout).toContain('Total: 6 tests');
  expect(readText(cwd, 'reports/summary.json')).toBe(before);
});

test('three shards merge to the same summary, and a missing one is red @slow', async () => {
  for (const folder of ['all', 'some']) mkdirSync(join(cwd, folder));
  for (const shard of [1, 2, 3]) {
    const env = { PROOFRUN_REPORTS: `shard${shard}`, PLAYWRIGHT_BLOB_OUTPUT_FILE: `blob${shard}/${shard}.zip` };
    const { stdout } = await playwright(['test', `--shard=${shard}/3`, '--reporter=blob,proofrun/reporter'], {
      cwd,
      env,
    });
    expect(lastLine(stdout)).not.toContain('missing');
    for (const to of shard === 1 ? ['all'] : ['all', 'some'])
      copyFileSync(join(cwd, env.PLAYWRIGHT_BLOB_OUTPUT_FILE), join(cwd, to, `${shard}.zip`));
  }
  const merge = async (blobs) => {
    const options = { cwd, env: { PROOFRUN_REPORTS: 'merged', PROOFRUN_RUN: 'ci' } };
    await playwright(['merge-reports', '--reporter=proofrun/reporter', blobs], options);
    const { code, stdout } = await proofrun(['stats', 'ci', '--json'], options);
    expect(JSON.parse(stdout)).toEqual(readSummary(cwd, 'merged'));
    return { code, summary: JSON.parse(stdout) };
  };
  const all = await merge('all');
  expect([all.code, figures(all.summary)]).toEqual([0, figures(readSummary(cwd, 'reports'))]);
  // The first shard held the whole of alpha.
  const some = await merge('some');
  expect(some).toMatchObject({ code: 1, summary: { missing: 2 } });
  expect(some.summary.problems[0]).toBe('Shard 1 of 3 did not reach the merge: 2 trials missing.');
});
