import { setTimeout as delay } from 'node:timers/promises';
import { launchOptions } from '#harness/stage/process/chromium';
import { startServer } from '../support/serve.ts';
import { expect, test } from './open.ts';

const brief = { task: { limits: { actionSeconds: 2 } } };
const signsIn = (request, response) => {
  response.setHeader('set-cookie', 'session=1; HttpOnly');
  return `<p>${request.headers.cookie ? 'Signed in' : 'Guest'}</p><script>document.write(localStorage.token ?? ''); localStorage.token = 'Token'</script>`;
};

test('content that comes 800 ms after a click, by a response or a timer, is in the next observation', async ({
  open,
}) => {
  const { click, text } = await open({
    '/': `<button onclick="fetch('/slow').then((r) => r.text()).then((t) => this.after(t))">Fetch</button>
      <button onclick="setTimeout(() => fetch('/fast').then((r) => r.text()).then((t) => this.after(t)), 800)">Timer</button>
      <button onclick="setTimeout(() => location = '/fast', 100)">Leave</button>`,
    '/slow': () => delay(800, 'Slowly'),
    '/fast': 'Timely',
  });
  await click('Fetch');
  expect(await text()).toContain('Slowly');
  await click('Timer');
  expect(await text()).toContain('Timely');
  await click('Leave');
  expect(await text()).toMatch(/URL: .*\/fast/);
});

test('a page that polls and animates for ever does not hold the run', async ({ open }) => {
  const { act, artifacts, click, text } = await open({
    '/': `<style>@keyframes spin { to { rotate: 1turn } } i { display: inline-block; animation: spin 1s infinite }</style>
      <button onclick="this.after('Clicked')">Go</button><p id=clock></p>${'<i>*</i>'.repeat(600)}
      <script>(async () => { for (;;) { await fetch('/poll?' + Date.now()); await new Promise((r) => setTimeout(r, 100)) } })();
      (function frame() { clock.textContent = performance.now(); requestAnimationFrame(frame) })()</script>`,
    '/poll': 'ok',
  });
  expect((await click('Go')).failure).toBeUndefined();
  expect(await text()).toContain('Clicked');
  await act('screenshot');
  expect(artifacts('screenshot')).toHaveLength(1);
});

test('wait ends when its text shows, and fails when it does not', async ({ open }) => {
  const { act } = await open(`<script>setInterval(() => document.body.append('Ready'), 300)</script><body>`);
  expect((await act('wait', { text: 'ready' })).failure).toBeUndefined();
  expect(await act('wait', { text: 'Never', seconds: 0.1 })).toMatchObject({ failure: 'timeout' });
  expect((await act('wait', { seconds: 0.01 })).message).toBe('Waited 0.01 s.');
});

test('a script that never ends is a timeout, after which the page can be read', async ({ open }) => {
  const { act, events, text } = await open('<p>Before</p><script>while (true) {}</script>', { ...brief, start: false });
  expect(await act('navigate', { url: '/' })).toMatchObject({
    failure: 'timeout',
    message: expect.stringMatching(/stuck in a script|stopped responding/),
  });
  expect(events('problem')[0]).toMatchObject({ severity: 'recovering' });
  expect(await text()).toContain('Before');
});

test('readSeconds and screenshotSeconds bound a page that starts to spin by itself', async ({ open, page }) => {
  const { act, browser, events } = await open('Calm', { task: { limits: { readSeconds: 2, screenshotSeconds: 0.5 } } });
  page.evaluate('while (true) {}').catch(() => {});
  expect((await act('screenshot')).message).toMatch(/was missed.*0\.5 s/);
  expect(events('note')).toMatchObject([{ by: 'code' }]);
  const { text, notices } = await browser.observe();
  expect(notices.join()).toContain('Reading the page did not finish within 2 s');
  expect(text).toContain('Calm');
});

test('a body that never ends is read as far as it came, and a server that never answers is a timeout', async ({
  open,
}) => {
  const { act, text } = await open(
    { '/': (_, response) => void response.write(`<p>So far</p>${' '.repeat(2000)}`), '/never': () => undefined },
    { task: { limits: { actionSeconds: 2 } }, timings: { settleMs: 300 } },
  );
  expect(await text()).toMatch(/has not finished loading[^]*So far/);
  expect(await act('navigate', { url: '/never' })).toMatchObject({
    failure: 'timeout',
    message: expect.stringContaining('did not answer'),
  });
  expect(await text()).toContain('So far');
});

test('a refused connection is unreachable, and the next address still opens', async ({ open }) => {
  const { act, click, text } = await open({ '/': () => `<a href="${dead.url}">Dead</a>` }, { start: false });
  const dead = await startServer({});
  dead.close();
  expect(await act('navigate', { url: dead.url })).toMatchObject({
    failure: 'unreachable',
    message: expect.stringContaining('REFUSED'),
  });
  expect(await text()).toContain('could not be loaded');
  await act('navigate', { url: '/' });
  expect(await click('Dead')).toMatchObject({ failure: 'unreachable' });
});

test('a 503 is tried once more, and Retry-After is honoured unless it is too long', async ({ open }) => {
  const times = {};
  const failing = (code, count, headers) => (request, response) => {
    if ((times[request.url] ??= []).push(performance.now()) > count) return 'Served';
    response.writeHead(code, headers).end('Busy');
  };
  const { act, browser, click, text } = await open({
    '/': '<a href=/once>Once</a>',
    '/once': failing(503, 1),
    '/always': failing(503, 9),
    '/limited': failing(429, 1, { 'retry-after': '1' }),
    '/tomorrow': failing(429, 1, { 'retry-after': '86400' }),
  });
  await click('Once');
  expect(await text()).toContain('Served');
  expect((await act('navigate', { url: '/always' })).message).toContain('HTTP 503');
  await act('navigate', { url: '/limited' });
  expect(times['/limited'][1] - times['/limited'][0]).toBeGreaterThan(990);
  await act('navigate', { url: '/tomorrow' });
  expect((await browser.observe()).wall.reason).toBe('rate-limited');
  expect(Object.values(times).map(({ length }) => length)).toEqual([2, 2, 2, 1]);
});

test('a crashed renderer is replaced, keeping the sign-in', async ({ open, page }) => {
  const { browser, events } = await open({ '/': signsIn });
  await Promise.all([page.waitForEvent('crash'), page.goto('chrome://crash').catch(() => {})]);
  const { text, notices } = await browser.observe();
  expect(notices.join()).toContain('The page crashed and was replaced');
  expect(text).toContain('Signed in');
  expect(events('problem')).toMatchObject([{ severity: 'recovering' }]);
});

test('a browser killed in mid-action is started again, keeping the sign-in', async ({ open, playwright, context }) => {
  const doomed = await playwright.chromium.launch(launchOptions());
  const { processInfo } = await (await doomed.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const kill = () => void process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  const reopen = async (state) => (await context.setStorageState(state), context.newPage());
  const { act, text } = await open({ '/': signsIn, '/kill': kill }, { page: await doomed.newPage(), reopen });
  expect(await text()).toContain('Guest');
  expect(await act('navigate', { url: '/kill' })).toMatchObject({
    failure: 'crashed',
    message: expect.stringContaining('started again'),
  });
  expect(await text()).toContain('Signed in\nToken');
});

test("the trial's signal ends an action at once, and close leaves the caller's page as it was", async ({
  open,
  page,
}) => {
  const listeners = () => ['dialog', 'download', 'popup', 'request', 'crash'].map((name) => page.listenerCount(name));
  const before = listeners();
  const stopped = new Error('Stopped');
  const { act, browser, trial } = await open({ '/': 'Home', '/never': () => void trial.abort(stopped) });
  await expect(act('navigate', { url: '/never' })).rejects.toBe(stopped);
  await expect(browser.observe()).rejects.toBe(stopped);
  await browser.close();
  expect(listeners()).toEqual(before);
  expect(await page.evaluate(() => [document.body.textContent, confirm('Still usable?')])).toEqual(['Home', false]);
});

test('no deadline passes while a request waits for the operator', async ({ open }) => {
  let asked = 0;
  let resolve;
  const promise = new Promise((done) => (resolve = done));
  const held = () => (++asked === 2 && resolve('Approved'), true);
  const { act } = await open({ '/': () => promise }, { task: { limits: { actionSeconds: 0.2 } }, held, start: false });
  expect((await act('navigate', { url: '/' })).failure).toBeUndefined();
});
