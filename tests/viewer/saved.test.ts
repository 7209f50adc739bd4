// Browses, opens and compares saved trials. One pass and one failure are run, and the rest are copies of them.
import { cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { UNFINISHED } from '#harness/trial/store/trial-files';
import { writeFiles } from '../support/cli.ts';
import { COLLECT, COLUMNS, FINISH } from '../support/trial.ts';
import { button, expectAccessible, HALF_SCREEN, region, tabTo } from './screens.ts';
import { expect, test } from './viewer.ts';

const RIGHT = [
  ['Tea', '3.50'],
  ['Cake', '4.25'],
  ['Soup', '6.00'],
  ['Pie', '5.10'],
];
const WRONG = [
  ['Tea', '3.50'],
  ['Cake', '4.52'],
  ['Stew', '7.00'],
  ['Pie', '5.10'],
];
const STEPS = [{ action: 'scroll' }, { ...COLLECT, next: { role: 'link', name: 'Next' } }, FINISH];
const JUDGED = { name: 'rubric', outcome: 'fail', score: 0, expected: 'Is polite', actual: 'It is curt.', judge: 'j' };

function menuPage(items, url) {
  const at = Number(url.split('=')[1] ?? 0);
  const next = at < items.length - 1 ? `<a href="/?page=${at + 1}">Next</a>` : '';
  return `<table><tr><th>Item</th><th>Price</th></tr><tr><td>${items[at].join('</td><td>€')}</td></tr></table>${next}`;
}

test('saved trials can be browsed, read and compared @slow', async ({ page, viewer, project, serve, trial }) => {
  let items = RIGHT;
  const site = await serve({ '/': ({ url }) => menuPage(items, url) });
  const runs = join(project, 'reports/runs');
  const rows = RIGHT.map(([item, price]) => ({ item, price: `EUR ${price}` }));
  const spec = {
    id: 'menu',
    task: { goal: 'List the menu.', url: site.url, columns: COLUMNS },
    expect: { rows, key: ['item'] },
  };
  const run = () => trial(spec, { steps: STEPS, runDir: join(runs, 'real'), settings: { screenshots: true } });
  await run();
  items = WRONG;
  const { dir, events, ...failure } = await run();

  const old = { ...failure, id: 'old', startedAt: '2020-01-01T00:00:00.000Z' };
  for (let n = 0; n < 60; n++) {
    const copy = { ...old, case: `c${n % 3}`, condition: n < 6 ? 'slow' : undefined, checks: [...old.checks, JUDGED] };
    writeFiles(runs, { [`older/old-${n}/record.json`]: JSON.stringify(copy) });
  }
  const killed = join(runs, 'older/killed');
  cpSync(dir, killed, { recursive: true });
  const unfinished = { outcome: 'error', error: UNFINISHED, claimed: null, status: null, checks: [], table: undefined };
  writeFileSync(
    join(killed, 'record.json'),
    JSON.stringify({ ...old, id: 'killed', ...unfinished, summary: '', falseSuccess: false }),
  );
  const untilRows = events.slice(0, events.findLastIndex(({ type }) => type === 'rows') + 1);
  writeFileSync(
    join(killed, 'events.jsonl'),
    untilRows.map((event) => `${JSON.stringify({ ...event, pid: undefined })}\n`).join(''),
  );

  await page.goto((await viewer()).url);
  const open = (key) => page.evaluate((hash) => (location.hash = hash), `trial=${key}`);
  const listed = page.getByRole('table', { name: 'Saved trials' }).locator('tbody tr');

  await test.step('filters narrow the list by eval, case, condition and cause', async () => {
    await page.getByRole('link', { name: 'All trials' }).click();
    await expect(page.getByText('1 to 50 of 63')).toBeVisible();
    await button(page, 'Older').click();
    await expect(listed).toHaveCount(13);
    for (const [filter, value, count] of [
      ['Cause', 'wrong value', 61],
      ['Eval', 'old', 60],
      ['Case', 'c1', 20],
      ['Condition', 'slow', 2],
    ]) {
      await page.getByLabel(filter, { exact: true }).selectOption(value);
      await expect(page.getByText(` of ${count}, newest first`)).toBeVisible();
    }
    await page.reload();
    await expect(listed).toHaveCount(2);
    await expect(listed.first()).toContainText(/case c1 · slow.*failed wrong value.*0\.\d\d/);
    await expectAccessible(page);
    await listed.first().getByRole('link').click();
    await expect(page.getByRole('row', { name: /rubric/ })).toContainText(/0\.00.*Is polite.*It is curt/);
  });

  await test.step('an interrupted trial gives its rows so far', async () => {
    await open('older/killed');
    await expect(region(page, 'Verdict')).toContainText(/^Not judged.*interrupted/);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download CSV').click()]);
    expect(await text(await download.createReadStream())).toContain('Stew,EUR 7.00');
  });

  await test.step('wrong, missing and extra rows are shown, and each cell leads to its own page', async () => {
    await page.setViewportSize(HALF_SCREEN);
    await open(`real/${basename(dir)}`);
    for (const name of [/^missing Soup EUR 6.00/, /extra Stew/, /wrong Cake .*EUR 4.52 expected EUR 4.25/])
      await expect(page.getByRole('row', { name })).toBeVisible();
    const pictures = failure.artifacts.filter(({ kind }) => kind === 'step');
    for (const [item, url] of [
      ['Tea', `${site.url}/`],
      ['Pie', `${site.url}/?page=3`],
      ['Stew', `${site.url}/?page=2`],
    ]) {
      await button(page, item).click();
      await expect(page.getByRole('complementary')).toBeInViewport({ ratio: 0.99 });
      await button(page, 'Go to step 2').click();
      await expect(page.getByLabel('Address')).toHaveText(url);
      await expect(page.getByLabel('Address')).toBeInViewport();
      const picture = pictures.findLast((each) => each.url === url && each.step <= 2);
      if (item === 'Stew') await expect(region(page, 'Browser').locator('mark')).toHaveText('Stew');
      else await expect(region(page, 'Browser').getByRole('img')).toHaveAttribute('src', new RegExp(picture.path));
    }
    await expectAccessible(page);
  });

  await test.step('a failure is set beside a pass from the keyboard, and their first difference is marked', async () => {
    await page.reload();
    await tabTo(page, page.getByRole('link', { name: 'Compare with…' }));
    await page.keyboard.press('Enter');
    await expect(listed).toHaveCount(2);
    await tabTo(page, button(page, 'Compare'));
    await page.keyboard.press('Enter');
    await expect(region(page, 'Left verdict')).toContainText(/^Failed: wrong value/);
    await expect(region(page, 'Right verdict')).toContainText(/^Passed/);
    await tabTo(page, button(page, 'First difference: step 2'));
    await page.keyboard.press('Enter');
    const first = page.getByRole('listitem').filter({ hasText: 'First difference' });
    await expect(first).toBeInViewport();
    await expect(first.locator('mark')).toHaveText([/4\.52/, /Stew/, /4\.25/, /Soup/]);
    for (const side of ['Left', 'Right'])
      await expect(first.getByRole('img', { name: `${side} trial after step 2` })).toHaveJSProperty(
        'naturalWidth',
        1280,
      );
    await expectAccessible(page);
  });
});
