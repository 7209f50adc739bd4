// Playwright's settings, as the site sees them, for each kind of agent and from each host.
import { playwright, proofrun, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';
import { config } from '../report/project.ts';

const PAGE = `<button data-qa="go">Go</button><script>
const get = (url) => { const request = new XMLHttpRequest(); request.open('GET', url, false); request.send(); return request.responseText; };
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
get('/seen?' + new URLSearchParams({ locale: navigator.language, zone, width: innerWidth, api: get('/api'), flag: String(window.flag) }));
</script>`;
const SEEN = { locale: 'de-DE', zone: 'Asia/Tokyo', width: '700', team: 'qa', cookie: 'user=qa' };
const COMMAND = 'node agent.mjs';

async function openProject(serve, files = {}) {
  const site = await serve({
    '/api': 'real',
    '/seen': '',
    '/': ({ headers }, response) =>
      headers.authorization ? PAGE : void response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  });
  const use = {
    baseURL: site.url,
    locale: 'de-DE',
    timezoneId: 'Asia/Tokyo',
    extraHTTPHeaders: { 'x-team': 'qa' },
    httpCredentials: { username: 'a', password: 'b' },
    testIdAttribute: 'data-qa',
  };
  const projects = [
    { name: 'setup', testMatch: '*.setup.ts' },
    {
      name: 'main',
      dependencies: ['setup'],
      use: { storageState: 'user.json', viewport: { width: 700, height: 500 } },
    },
  ];
  const steps = [
    { action: 'click', target: { testId: 'go' } },
    { action: 'finish', status: 'success' },
  ];
  const cwd = writeProject(test.info().outputPath(), {
    'playwright.config.ts': config({ use, projects, reporter: 'line' }),
    'sign-in.setup.ts': `import { writeFileSync } from 'node:fs';
import { test } from '@playwright/test';
test('sign in', () => writeFileSync('user.json', JSON.stringify({ cookies: [{ name: 'user', value: 'qa', domain: '127.0.0.1', path: '/' }] })));`,
    'agent.mjs': `import { json } from 'node:stream/consumers';
import { chromium } from '@playwright/test';
const browser = await chromium.connectOverCDP((await json(process.stdin)).cdpUrl);
await (await browser.contexts()[0].newPage()).goto('${site.url}');
console.log('{"type":"finish","status":"success"}');
await browser.close();`,
    'evals/a.eval.yaml': JSON.stringify({
      task: { goal: 'Go.', url: site.url },
      expect: { behaviour: [{ pageShows: 'Go' }] },
    }),
    'evals/a.playbook.yaml': JSON.stringify({ version: 2, source: 'scripted', steps }),
    ...files,
  });
  const seen = () =>
    site.requests
      .filter(({ url }) => url.startsWith('/seen'))
      .map(({ url, headers }) => ({
        ...Object.fromEntries(new URL(url, site.url).searchParams),
        team: headers['x-team'],
        cookie: headers.cookie,
      }));
  return { cwd, seen, url: site.url };
}

test('options, a saved sign-in and hooks hold for a playbook, a function and a command', async ({ serve }) => {
  const { cwd, seen } = await openProject(serve, {
    'evals/evals.spec.ts': `import { test, loadEvals } from 'proofrun';
test.beforeEach(async ({ context, page }) => {
  await context.route('**/api', (route) => route.fulfill({ body: 'mocked' }));
  await page.addInitScript('window.flag = 1');
});
for (const agent of [undefined, async () => ({ status: 'success' }), '${COMMAND}'])
  test.describe(typeof agent, () => {
    test.use({ proofrun: { agent } });
    for (const trial of loadEvals('evals')) test(trial.title, trial.details, trial.run);
  });`,
  });
  expect(await playwright(['test'], { cwd })).toMatchObject({ code: 0 });
  const firstTab = { ...SEEN, api: 'mocked', flag: '1' };
  expect(seen()).toEqual([firstTab, firstTab, firstTab, { ...firstTab, flag: 'undefined' }]);
});

test('proofrun run signs in and takes the options, with an absolute address and with --url @slow', async ({
  serve,
}) => {
  const { cwd, seen, url } = await openProject(serve);
  const run = await proofrun(['run', 'evals/a.eval.yaml'], { cwd });
  expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('playwright.config.ts, project main') });
  const command = await proofrun(['run', 'evals/a.eval.yaml', '--url', url, '--agent', COMMAND], { cwd });
  expect(command).toMatchObject({ code: 0 });
  expect(seen()).toEqual(Array(3).fill({ ...SEEN, api: 'real', flag: 'undefined' }));
});
