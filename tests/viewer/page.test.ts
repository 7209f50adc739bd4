import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { playwright } from '../support/cli.ts';
import { COLLECT, FINISH } from '../support/trial.ts';
import { expect, test } from './viewer.ts';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const state = (page) => page.getByRole('status', { name: 'State' });
const feed = (page) => page.getByRole('list', { name: 'Feed' });

test('a preset runs with no key, from the keyboard alone, and its result can be traced and stepped through', async ({
  page,
  viewer,
  site,
  project,
}) => {
  await page.goto((await viewer()).url);
  const preset = page.getByRole('button', { name: /^prices/ });
  await expect(preset).toBeVisible();
  for (const key of ['Tab', 'Tab', 'Tab', 'Space', 'Tab', 'Tab', 'Tab']) await page.keyboard.press(key);
  await expect(preset).toBeFocused();
  await page.keyboard.press('Enter');
  for (const action of ['hover', 'collect', 'finish']) {
    await expect(page.getByRole('group', { name: 'Waiting for approval' })).toContainText(action);
    await expect(button(page, 'Approve')).toBeFocused();
    await page.keyboard.press('Enter');
  }
  await expect(state(page)).toHaveText('pass');
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(/Claimed success\s*Verified success/);

  await button(page, 'Tea').focus();
  for (const key of ['ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('complementary')).toContainText(
    new RegExp(`Read from the page.*€4.25.*${site.url}.*Price`),
  );
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download CSV' }).click(),
  ]);
  expect(await text(await download.createReadStream())).toContain('Cake,EUR 4.25');

  await page.getByRole('slider').press('Home');
  await page.getByRole('slider').press('ArrowRight');
  await expect(feed(page).locator('[aria-current=true]')).toContainText('I look around.');
  await expect(page.getByRole('img', { name: 'The browser after step 1' })).toHaveJSProperty('complete', true);

  const events = join(project, 'reports/runs', decodeURIComponent(page.url().split('trial=')[1]), 'events.jsonl');
  const damage = ['not json <b>at all</b>', '{"type":"rows","from":0,"rows":[{"a":null}]}', '{"type":"novel"}', 'null'];
  writeFileSync(events, readFileSync(events, 'utf8').replace('\n', `\n${damage.join('\n')}\n`));
  await page.reload();
  await expect(feed(page).getByText('unreadable event')).toHaveCount(4);
  await expect(feed(page)).toContainText('not json <b>at all</b>');
  await expect(button(page, 'EUR 4.25')).toBeVisible();
});

test('a typed goal can be paused, steered, rejected, switched to autopilot and saved', async ({
  page,
  viewer,
  model,
  site,
  project,
}) => {
  await page.goto((await viewer(['serve'], model.env)).url);
  await page.getByLabel('Goal').fill('List the prices with item, price and stock.');
  await page.getByLabel('Start address').fill(site.url);
  await button(page, 'Run').click();
  await model.reply({
    action: 'draft',
    columns: [
      { name: 'item', type: 'text' },
      { name: 'price', type: 'money' },
    ],
  });
  await expect(page.locator('header')).toContainText('drafted columns: item, price, stock');
  await expect(page.getByRole('img', { name: 'The browser, live' })).toBeVisible();
  await expect(page.getByLabel('Address')).toHaveText(`${site.url}/`);

  await button(page, 'Approve each step').click();
  await expect(button(page, 'Approve each step')).toHaveAttribute('aria-pressed', 'true');
  await model.reply({ action: 'navigate', url: '/away', why: 'I wander off.' });
  await expect(state(page)).toHaveText('waiting');
  await page.getByLabel('Steer the agent').fill('Prices are in euros.');
  await button(page, 'Send').click();
  await expect(feed(page)).toContainText('Steered');
  await page.getByLabel('Or say what to do instead').fill('Stay on this page.');
  await button(page, 'Reject').click();
  await expect(feed(page)).toContainText('Rejected: Stay on this page.');

  await button(page, 'Autopilot').click();
  await expect(feed(page)).toContainText('Autopilot is on');
  await button(page, 'Pause').click();
  await expect(state(page)).toHaveText('paused');
  const sent = await model.reply({ ...COLLECT, why: 'I read the table.' });
  expect(sent).toMatch(/Stay on this page\.[^]*Prices are in euros\./);
  await page.reload();
  await expect(feed(page)).toContainText(/I wander off.*I read the table/);
  await expect(page.getByRole('region', { name: 'Result' })).toBeHidden();
  await button(page, 'Resume').click();
  await model.reply({ ...FINISH, why: 'That is all.' });

  // The draft dropped a column that the goal names, so the claim does not stand.
  await expect(page.getByRole('region', { name: 'Result' })).toContainText(/Claimed success\s*Verified partial.*stock/);
  expect(site.requests.map(({ url }) => url)).not.toContain('/away');
  await page.getByLabel('A name for the eval').fill('stock');
  await button(page, 'Save as an eval').click();
  await expect(page.getByText('marked unreviewed')).toBeVisible();
  expect(existsSync(join(project, 'evals/stock.playbook.yaml'))).toBe(true);
});

test('`run --watch` survives a dropped connection, and Stop ends it in the middle of a call', async ({
  page,
  viewer,
  model,
}) => {
  const { origin, token, exited } = await viewer(['run', 'evals/prices.eval.yaml', '--watch'], model.env);
  const sockets = [];
  const relay = createServer((socket) => {
    const onward = connect(Number(new URL(origin).port), '127.0.0.1');
    for (const each of [socket, onward]) sockets.push(each.on('error', () => {}));
    socket.pipe(onward).pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  await page.goto(`http://127.0.0.1:${relay.address().port}/#token=${token}`);
  await model.reply({ action: 'scroll', why: 'Before the drop.' });
  await expect(feed(page)).toContainText('Before the drop.');
  for (const socket of sockets) socket.destroy();
  await model.reply({ ...COLLECT, why: 'After the drop.' });
  await expect(feed(page)).toContainText('After the drop.');
  await expect(feed(page).getByRole('button')).toHaveText(['0', '1', '2']);

  await expect.poll(() => model.waiting.length).toBe(1);
  await button(page, 'Stop').click();
  await expect(page.getByRole('region', { name: 'Result' })).toContainText('blocked: stopped');
  expect(await exited).toEqual([1, null]);
  relay.close();
});

test('a running Playwright test can be watched and steered', async ({ page, viewer, model, project }) => {
  await page.goto((await viewer()).url);
  const run = playwright(['test', '--reporter=line'], { cwd: project, env: model.env });
  await page.getByRole('link', { name: /prices.*running/ }).click({ timeout: 60_000 });
  await expect(page.getByRole('img', { name: 'The browser, live' })).toBeVisible();
  await expect.poll(() => model.waiting.length).toBe(1);
  await page.getByLabel('Steer the agent').fill('Nearly there.');
  await page.keyboard.press('Enter');
  await expect(feed(page)).toContainText('Steered');
  await model.reply({ ...COLLECT, why: 'I read.' });
  expect(await model.reply({ ...FINISH, why: 'Done.' })).toContain('Nearly there.');
  await expect(state(page)).toHaveText('pass');
  expect((await run).code).toBe(0);
});
