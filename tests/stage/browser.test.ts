import { chromium } from '@playwright/test';
import { describeBrowser } from '#harness/stage/process/chromium';
import { expect, test } from './staging.ts';

test('a stage names the browser that runs', async ({ stage, browser, launchOptions }) => {
  const { browserName } = await stage({});
  const [, version, program] = /^Chromium ([\d.]+)(?: \(([^/\\]+)\))?$/.exec(browserName);
  expect(version).toBe(browser.version());
  expect(program !== undefined).toBe(launchOptions.executablePath !== undefined);
});

for (const [path, name] of [
  ['/home/me/.cache/ms-playwright/chromium_headless_shell-1260/linux/chrome-headless-shell', 'Chromium 1.2'],
  ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome', 'Chromium 1.2 (Google Chrome)'],
  ['"C:\\Program Files\\Edge\\msedge.exe"', 'Chromium 1.2 (msedge.exe)'],
])
  test(`a browser at ${path} is named ${name}`, async () => {
    const session = { send: async () => ({ commandLine: `${path} --user-data-dir=/a/b` }), detach: async () => {} };
    expect(await describeBrowser({ version: () => '1.2', newBrowserCDPSession: async () => session })).toBe(name);
  });

// This fails if Playwright changes the private object that `shareBindings` patches.
test("a function that the agent's own Playwright exposes gets its answer", async ({ serve, stage }) => {
  const site = await serve({ '/': 'Home' });
  const { cdpUrl } = await stage({}, { host: { kind: 'own' }, capabilities: { ownLoop: true } });
  const agentBrowser = await chromium.connectOverCDP(cdpUrl);
  const [page] = agentBrowser.contexts()[0].pages();
  await page.goto(site.url);
  // The answer takes a round trip, so the harness's connection has sent its error by then.
  await page.exposeFunction('ask', () => page.evaluate(() => fetch('/').then((response) => response.text())));
  expect(await page.evaluate('ask()')).toBe('Home');
  await agentBrowser.close();
});
