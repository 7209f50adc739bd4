import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRun } from '#harness/trial/store/runs';
import { playwright, writeProject } from '../support/cli.ts';
import { COLLECT, expect, FINISH, playbookText, PRICES, test } from '../support/trial.ts';

const SUITE = `
import { mergeTests, test as theirs } from '@playwright/test';
import { expect, test as ours } from 'proofrun';
const test = mergeTests(theirs.extend({ shop: async ({}, use) => use('Prices') }), ours);
const task = { goal: 'List the prices', columns: { item: 'text', price: 'money' } };
const playbook = 'prices.playbook.yaml';

test('prices', async ({ page, agent, shop }) => {
  await page.goto('/');
  const result = await agent.run(task);
  await expect(result).toMatchGroundTruth('prices.csv', { key: ['item'] });
  await expect(result).not.toMatchGroundTruth([{ item: 'Tea', price: '€1' }]);
  await expect(page.getByRole('heading')).toHaveText(shop);
  await expect(expect(result).toMatchGroundTruth('prices.csv', { orderd: true })).rejects.toThrow('mean "ordered"');
});

test('right rows from a playbook that then breaks do not match', async ({ agent }) => {
  test.fail();
  await expect(await agent.run({ ...task, url: '/' }, { playbook: 'stale.yaml' })).toMatchGroundTruth('prices.csv');
});

test('a wrong cell', async ({ agent }) => {
  const result = await agent.run({ ...task, url: '/' }, { playbook });
  await expect(result).toMatchGroundTruth([{ item: 'Tea', price: '€3.50' }, { item: 'Cake', price: '€9.00' }]);
});

test('allow is refused on an unguarded page', async ({ agent }) => {
  await expect(agent.run({ ...task, url: '/', allow: [] }, { playbook })).rejects.toThrow('guardNetwork');
});

test.describe(() => {
  test.use({ proofrun: { agent: async () => ({ status: 'success', rows: [{ item: 'Jam', price: '€7' }] }) } });
  test('right rows that were never seen do not match', async ({ agent }) => {
    await expect(await agent.run({ ...task, url: '/' })).not.toMatchGroundTruth([{ item: 'Jam', price: '€7' }]);
  });
});

test.describe(() => {
  test.use({ proofrun: { guardNetwork: true } });
  test('guarded', async ({ agent }) => {
    await expect(await agent.run({ ...task, url: '/leaky', allow: [] }, { playbook })).toMatchGroundTruth('prices.csv');
  });
});`;

test("the agent fixture works on the test's own page, with its sign-in, baseURL, proxy and merged fixtures", async ({
  serve,
}) => {
  const signedIn = (html) => (request) => (request.headers.cookie === 'session=mine' ? html : 'Sign in first');
  // The site is reached only through the project's proxy, which this server plays as well.
  const proxy = await serve({
    '/': signedIn(PRICES),
    '/leaky': signedIn(`${PRICES}<img src="http://other.test/pixel">`),
  });
  const cookie = {
    name: 'session',
    value: 'mine',
    domain: 'shop.test',
    path: '/',
    expires: -1,
    httpOnly: true,
    secure: false,
    sameSite: 'Lax',
  };
  const use = {
    baseURL: 'http://shop.test',
    proxy: { server: proxy.url },
    storageState: { cookies: [cookie], origins: [] },
  };
  const cwd = writeProject(test.info().outputPath(), {
    'playwright.config.ts': `export default { testDir: 'e2e', workers: 1, reporter: 'list', build: { external: ['**/dist/**'] }, use: ${JSON.stringify(use)} };`,
    'e2e/shop.spec.ts': SUITE,
    'e2e/prices.playbook.yaml': playbookText([COLLECT, FINISH]),
    'e2e/stale.yaml': playbookText([COLLECT, { action: 'dialog', accept: true }, FINISH]),
    'e2e/prices.csv': 'item,price\nTea,€3.50\nCake,€4.25\n',
  });
  const { code, output } = await playwright(['test'], { cwd, env: { PROOFRUN_RUN: 'mine' } });
  expect(output).toContain('row "Cake", column "price": expected "EUR 9.00", actual "EUR 4.25"');
  expect(output).toMatch(/1 failed[^]*5 passed/);
  expect(code).toBe(1);
  expect(proxy.requests.map(({ url }) => url)).not.toContain('http://other.test/pixel');
  expect(readdirSync(join(cwd, 'reports/runs'))).toEqual(['mine']);
  const trials = Object.fromEntries(readRun(join(cwd, 'reports/runs/mine')).map((trial) => [trial.id, trial]));
  expect(trials).toMatchObject({
    prices: { outcome: 'pass', table: { passed: true } },
    'right rows from a playbook that then breaks do not match': { outcome: 'skipped', table: { passed: true } },
    'a wrong cell': { outcome: 'fail', falseSuccess: true },
  });
  expect(readFileSync(join(trials.guarded.dir, 'events.jsonl'), 'utf8')).toContain('"guard":"allow"');
});
