// Faults that are not the agent's: a browser that dies, damaged files, and a page too deep to read.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchOptions } from '#harness/stage/process/chromium';
import { sharedBrowser } from '#harness/stage/process/browsers';
import { commandOf } from '../actors/commands.ts';
import { COLLECT, COLUMNS, expect, FINISH, plannerOf, PRICES, test, TRUTH } from '../support/trial.ts';

const prices = (url, rows = TRUTH) => ({ task: { goal: 'List the prices.', url, columns: COLUMNS }, expect: { rows } });
const DIED = { outcome: 'error', error: expect.stringContaining('The browser died'), checks: [] };

test('a killed browser is a harness error, even if a failure is expected, and is run again', async ({
  serve,
  trial,
  playwright,
  browser,
}) => {
  const doomed = await playwright.chromium.launch(launchOptions());
  const { processInfo } = await (await doomed.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const site = await serve({ '/': PRICES });
  const agent = async ({ page }) => {
    if (page.context().browser() === doomed)
      process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
    return { status: 'failed', summary: 'It cannot be done.' };
  };
  const spec = { task: { goal: 'Try.', url: site.url }, expect: { status: 'failed' } };
  const options = { settings: { agent }, earlier: 'keep' };
  expect(await trial(spec, { ...options, browsers: sharedBrowser(async () => browser, doomed) })).toMatchObject(DIED);
  expect(await trial(spec, options)).toMatchObject({ outcome: 'pass' });
});

for (const { how, ending, expected } of [
  { how: 'is killed has a harness error', ending: `process.kill(pid, 'SIGKILL');`, expected: DIED },
  { how: 'it closes itself keeps its failure', ending: `send(2, 'Browser.close');`, expected: { outcome: 'fail' } },
])
  test(`a command whose browser ${how}`, async ({ serve, trial }) => {
    const site = await serve({ '/': PRICES });
    const agent = commandOf(`import { WebSocket } from '${import.meta.resolve('undici')}';
      import { once } from 'node:events';
      const { webSocketDebuggerUrl } = await (await fetch(process.env.PROOFRUN_CDP_URL + '/json/version')).json();
      const socket = new WebSocket(webSocketDebuggerUrl);
      const send = (id, method) => socket.send(JSON.stringify({ id, method }));
      await once(socket, 'open');
      send(1, 'SystemInfo.getProcessInfo');
      const [{ data }] = await once(socket, 'message');
      const pid = JSON.parse(data).result.processInfo.find(({ type }) => type === 'browser').id;
      ${ending}
      await new Promise((closed) => (socket.onclose = closed));
      say({ type: 'finish', status: 'failed' });`);
    expect(await trial(prices(site.url), { settings: { agent } })).toMatchObject(expected);
  });

test('on resume, damage runs a pass again but gives a failure no second try', async ({ serve, trial }) => {
  const site = await serve({ '/': PRICES });
  const run = (rows) => trial(prices(site.url, rows), { steps: [COLLECT, FINISH], earlier: 'keep' });
  let earlier = await run();
  for (const name of ['record.json', earlier.artifacts[0].path]) {
    writeFileSync(join(earlier.dir, name), '{"vers');
    const again = await run();
    expect(again.outcome).toBe('pass');
    expect(again.startedAt).not.toBe(earlier.startedAt);
    earlier = again;
  }

  const failed = await run(TRUTH.slice(1));
  const events = join(failed.dir, 'events.jsonl');
  writeFileSync(events, readFileSync(events, 'utf8').replace(/.*"type":"rows".*\n/, ''));
  rmSync(join(failed.dir, failed.artifacts[0].path));
  expect(await run(TRUTH.slice(1))).toMatchObject({ outcome: 'fail', startedAt: failed.startedAt, rows: failed.rows });
});

const nested = (depth) => `<body><script>let inner = document.body;
  for (let i = 0; i < ${depth}; i++) inner = inner.appendChild(document.createElement('div'));
  inner.textContent = 'The bottom';</script>`;

test('a page that is nested too deeply is refused by a stated limit', async ({ serve, trial }) => {
  const site = await serve({ '/': nested(590), '/deep': nested(1000) });
  const spec = (url) => ({ task: { goal: 'Look.', url }, expect: { status: 'success' } });
  const { planner, turns } = plannerOf(() => (turns.length === 1 ? { action: 'navigate', url: '/deep' } : FINISH));
  await trial(spec(site.url), { settings: { planner } });
  expect(turns[0].observation.text).toContain('The bottom');
  expect(turns[1].observation.notices.join()).toContain('nested more than the limit of 600 deep');

  const { events } = await trial(spec(`${site.url}/deep`), {
    settings: { agent: async () => ({ status: 'success' }) },
  });
  expect(JSON.stringify(events)).toContain('nested more than the limit of 600 deep');
});
