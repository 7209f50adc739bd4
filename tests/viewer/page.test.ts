// Drives the viewer's page in a browser, as an operator would.
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { playwright } from '../support/cli.ts';
import { COLLECT, FINISH } from '../support/trial.ts';
import { button, expectAccessible, feed, HALF_SCREEN, region, state, tabTo } from './screens.ts';
import { expect, test } from './viewer.ts';

test('a preset runs with no key, from the keyboard alone, and its result can be traced and stepped through', async ({
  page,
  viewer,
  site,
  project,
}) => {
  await page.goto((await viewer()).url);
  await tabTo(page, page.getByLabel('Approve each step'));
  await expectAccessible(page);
  await page.keyboard.press('Space');
  await tabTo(page, page.getByRole('button', { name: /^prices/ }));
  await page.keyboard.press('Enter');
  for (const action of ['hover', 'collect', 'finish']) {
    await expect(page.getByRole('group', { name: 'Waiting for approval' })).toContainText(action);
    await expect(button(page, 'Approve')).toBeFocused();
    await page.keyboard.press('Enter');
    await expect(feed(page)).toContainText(`Approved: ${action}`);
  }
  await expect(state(page)).toHaveText('passed');
  await expect(region(page, 'Verdict')).toContainText(/^Passed.*Verified: 4 cells.*The playbook claimed success/);
  await expect(feed(page)).not.toContainText('unreadable');

  await tabTo(page, button(page, 'Tea'));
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

test('a rejected order is never shown as placed, and an approved one shows what was checked', async ({
  page,
  viewer,
  site,
}) => {
  const { url, call } = await viewer(['serve', '--max-runs', '1']);
  await page.setViewportSize({ ...HALF_SCREEN, height: 400 });
  await page.goto(url);
  async function order() {
    await page.getByRole('link', { name: 'New run' }).click();
    await page.getByText(/^more/).click();
    await page.getByRole('button', { name: /^shopping/ }).click();
  }
  await page.getByLabel('Approve each step').check();
  await order();
  await expect(state(page)).toHaveText('waiting');
  await expect(region(page, 'Steps')).toContainText('A playbook cannot be steered.');
  await expect(page.getByRole('textbox')).toHaveCount(0);
  const key = decodeURIComponent(page.url().split('trial=')[1]);
  expect((await call(`trials/${key}/commands`, { command: 'steer', text: 'Hurry.' })).status).toBe(409);
  await expectAccessible(page);

  await order();
  await expect(page.getByRole('alert')).toContainText('limit of 1');
  await expect(page.getByRole('alert')).toBeInViewport({ ratio: 1 });
  await page.goBack();

  await button(page, 'Reject').click();
  await expect(feed(page).getByRole('listitem').filter({ hasText: 'Place order' })).toContainText('rejected');
  await button(page, 'Autopilot').click();
  const verdict = region(page, 'Verdict');
  await expect(verdict.getByRole('heading')).toHaveText('Failed: action not done');
  await expect(verdict).toContainText('Not done: click button "Place order" was rejected');
  await expect(verdict).toContainText(/The playbook says.*: Placed the order\./);
  await expect(page.getByRole('main')).not.toContainText(/Verified:? success/);
  expect(site.requests.map(({ method }) => method)).not.toContain('POST');

  await expect.poll(async () => (await (await call('health')).json()).activeRuns).toBe(0);
  await order();
  await button(page, 'Autopilot').click();
  await expect(verdict.getByRole('heading')).toHaveText('Passed');
  await expect(page.getByRole('row', { name: /passed requested/ })).toContainText(/1\.00.*POST \/orders/);
});

test('a typed goal can be paused, steered, rejected, switched to autopilot and saved @slow', async ({
  page,
  viewer,
  model,
  site,
  project,
}) => {
  await page.goto((await viewer(['serve'], { ...model.env, PROOFRUN_VISION: 'ask' })).url);
  await page.getByLabel('Goal').fill('List the prices with item, price and stock.');
  await page.getByLabel('Start address').fill(site.url);
  await page.reload();
  await expect(page.getByLabel('Goal')).toHaveValue(/^List the prices/);
  await button(page, 'Run').click();
  await expect(page.getByRole('list', { name: 'Trials' })).toContainText(/List the prices.*drafting the task/);
  await model.reply({
    action: 'draft',
    columns: [
      { name: 'item', type: 'text' },
      { name: 'price', type: 'money' },
      { name: 'stock', type: 'text' },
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
  await expect(region(page, 'Result')).toContainText('2 rows so far');

  // The feed stays where the reader left it, and follows new steps again from its end.
  const scrollTop = () => feed(page).evaluate((list) => list.scrollTop);
  expect(await scrollTop()).toBeGreaterThan(0);
  await feed(page).evaluate((list) => list.scrollTo(0, 0));
  await model.reply({ action: 'look', why: 'I take a look.' });
  await expect(feed(page)).toContainText('I take a look.');
  expect(await scrollTop()).toBe(0);
  await feed(page).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await model.reply({ ...FINISH, why: 'That is all.' });
  await expect(feed(page).getByText('That is all.')).toBeInViewport();

  await button(page, 'What the model saw before step 4').click();
  const shown = await page.getByRole('img', { name: /^What the model saw/ }).evaluate(({ src }) => src);
  expect(await (await page.request.get(shown)).body()).toEqual(model.seen.at(-1).pictures[0].bytes);

  // A drafted column is empty, so the claim does not stand.
  await expect(region(page, 'Verdict')).toContainText(/^Failed.*stock.*claimed success, but .* only partial/);
  expect(site.requests.map(({ url }) => url)).not.toContain('/away');
  await page.getByLabel('A name for the eval').fill('shopping');
  await button(page, 'Save as an eval').click();
  await expect(page.getByRole('alert')).toContainText('"shopping" is already the id of more/order.eval.yaml');
  expect(existsSync(join(project, 'evals/shopping.eval.yaml'))).toBe(false);
  await page.getByLabel('A name for the eval').fill('stock');
  await button(page, 'Save as an eval').click();
  await expect(page.getByText('marked unreviewed')).toContainText('npx proofrun run evals/stock.eval.yaml');
  expect(existsSync(join(project, 'evals/stock.playbook.yaml'))).toBe(true);
});

test("a provider's error is shown as such, whether it comes while drafting or while acting @slow", async ({
  page,
  viewer,
  model,
  site,
}) => {
  const refusal = { status: 400, body: { error: { message: 'The model is retired.' } } };
  await page.goto((await viewer(['serve'], model.env)).url);
  await page.getByLabel('Goal').fill(`List the prices at ${site.url}`);
  await button(page, 'Run').click();
  await expect(page.getByText('drafting the task')).toBeVisible();
  await page.reload();
  await model.reply(refusal);
  await expect(page.getByRole('list', { name: 'Trials' })).toContainText(/did not start.*The model is retired/);

  await page.getByRole('button', { name: /^prices/ }).click();
  await model.reply(refusal);
  await expect(region(page, 'Verdict')).toContainText(/^Not judged.*The model is retired.*Nothing was claimed/s);
});

test('an agent with its own loop is not offered approval', async ({ page, viewer }) => {
  const { url, call } = await viewer(['serve', '--agent', 'node agent.mjs']);
  await page.goto(url);
  await expect(page.getByText('node agent.mjs will act.')).toBeVisible();
  await expect(page.getByLabel('Approve each step')).toHaveCount(0);
  expect((await call('trials', { preset: 'prices', approve: true })).status).toBe(400);
});

test('`run --watch` survives a dropped connection, stops in the middle of a call, and waits for its reader @slow', async ({
  page,
  viewer,
  model,
}) => {
  const { origin, token, exited, output } = await viewer(['run', 'evals/prices.eval.yaml', '--watch'], model.env);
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
  const { port } = relay.address();
  relay.close();
  for (const socket of sockets) socket.destroy();
  await button(page, 'Pause').click();
  await expect(page.getByRole('alert').filter({ hasText: 'not answering' })).toHaveCount(2);
  await model.reply({ ...COLLECT, why: 'After the drop.' });
  relay.listen(port, '127.0.0.1');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(feed(page)).toContainText('After the drop.');
  await expect(feed(page).getByRole('button')).toHaveText(['0', '1', '2']);

  await expect.poll(() => model.waiting.length).toBe(1);
  await button(page, 'Stop').click();
  await expect(region(page, 'Verdict').getByRole('heading')).toHaveText('Stopped');
  await expect(page.getByRole('list', { name: 'Trials' })).toContainText('stopped');
  await expect.poll(output).toContain('while a page has it open');
  await page.reload();
  await expect(state(page)).toHaveText('stopped');
  await page.close();
  expect(await exited).toEqual([1, null]);
  relay.close();
});

test('a running Playwright test can be watched and steered, and its report says that a model acted @slow', async ({
  page,
  viewer,
  model,
  project,
}) => {
  await page.goto((await viewer()).url);
  const run = playwright(['test'], { cwd: project, env: model.env });
  await page.getByRole('link', { name: /prices.*running/ }).click({ timeout: 60_000 });
  await expect(page.getByRole('img', { name: 'The browser, live' })).toBeVisible();
  await expect.poll(() => model.waiting.length).toBe(1);
  await page.getByLabel('Steer the agent').fill('Nearly there.');
  await page.keyboard.press('Enter');
  await expect(feed(page)).toContainText('Steered');
  await model.reply({ ...COLLECT, why: 'I read.' });
  expect(await model.reply({ ...FINISH, why: 'Done.' })).toContain('Nearly there.');
  await expect(state(page)).toHaveText('passed');
  expect((await run).code).toBe(0);

  await page.goto(pathToFileURL(join(project, 'reports/allure/index.html')).href);
  await expect(page.locator('#proofrun')).toContainText(/openai-chat:test.*\(live\).*1 of 1/s);
});
