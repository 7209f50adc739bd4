import { gzipSync } from 'node:zlib';
import { interceptRequests } from '#harness/stage/intercept';
import { compose } from '#harness/stage/middleware';
import { expect, redirect, test as base } from './staging.ts';

const test = base.extend({
  intercept: async ({ page, browser }, use) => {
    let stop;
    await use(async (...chain) => {
      stop = await interceptRequests(page.context(), browser, {
        traffic: new Set(['requests']),
        middleware: compose(chain),
      });
    });
    await stop();
  },
});

test('a middleware can answer a request, which then reaches no server', async ({ serve, page, intercept }) => {
  const site = await serve({});
  await intercept(async () => ({ kind: 'respond', status: 503, headers: {}, body: async () => 'Try later' }));
  const response = await page.goto(site.url);
  expect([response.status(), await response.text()]).toEqual([503, 'Try later']);
  expect(site.requests).toEqual([]);
});

test('a response passes through the chain only if a middleware asks for it', async ({ serve, page, intercept }) => {
  const site = await serve({ '/old': redirect('/new'), '/new': 'New' });
  const seen = {};
  await intercept(
    async ({ url }, next) => {
      const outcome = await next();
      seen[new URL(url).pathname] = outcome.status ?? outcome.kind;
      return outcome;
    },
    ({ url }, next) => next({ withResponse: url.endsWith('/old') }),
  );
  await page.goto(`${site.url}/old`);
  expect(seen).toMatchObject({ '/old': 302, '/new': 'send' });
});

test('a middleware can rewrite a compressed body and keep the cookies', async ({ serve, page, intercept }) => {
  const headers = { 'content-encoding': 'gzip', 'set-cookie': ['a=1', 'b=2'] };
  const site = await serve({ '/': (_, response) => void response.writeHead(200, headers).end(gzipSync('Hello')) });
  await intercept(async (_, next) => {
    const response = await next({ withResponse: true });
    return { ...response, body: async () => `${await response.body()} again` };
  });
  await page.goto(site.url);
  await expect(page.locator('body')).toHaveText('Hello again');
  expect(await page.evaluate(() => document.cookie)).toBe('a=1; b=2');
});

test('a middleware can reset a connection', async ({ serve, page, intercept }) => {
  const site = await serve({ '/': 'Home' });
  await intercept(async () => ({ kind: 'fail' }));
  await expect(page.goto(site.url)).rejects.toThrow('ERR_CONNECTION_RESET');
});

test('a middleware that throws blocks the request', async ({ serve, page, intercept }) => {
  const site = await serve({ '/': 'Home' });
  await intercept(() => Promise.reject(new Error('Broken')));
  await expect(page.goto(site.url)).rejects.toThrow('ERR_ABORTED');
  expect(site.requests).toEqual([]);
});

test.describe('a middleware that only looks at responses', () => {
  test.use({ httpCredentials: { username: 'me', password: 'pass' } });
  test.beforeEach(({ intercept }) => intercept((_, next) => next({ withResponse: true })));

  test('leaves a network error as it was', async ({ serve, page }) => {
    const dead = await serve({});
    dead.close();
    await expect(page.goto(dead.url)).rejects.toThrow('ERR_CONNECTION_REFUSED');
  });

  test('lets a download through', async ({ serve, page }) => {
    const site = await serve({
      '/': '<a href=/file>File</a>',
      '/file': (_, response) => (response.setHeader('content-disposition', 'attachment'), 'Contents'),
    });
    await page.goto(site.url);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
    expect(await download.failure()).toBeNull();
  });

  test('lets HTTP authentication finish', async ({ serve, page }) => {
    const challenge = (response) => void response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    const site = await serve({ '/': ({ headers }, response) => (headers.authorization ? 'In' : challenge(response)) });
    expect((await page.goto(site.url)).status()).toBe(200);
  });
});

test('a task with no guard has none of its traffic intercepted', async ({ serve, stage, browser }) => {
  const site = await serve({ '/': 'Home' });
  await stage({ url: site.url });
  // Interception needs a session with the browser. The first stage has already used one to learn the browser's name.
  const newSession = browser.newBrowserCDPSession.bind(browser);
  browser.newBrowserCDPSession = () => Promise.reject(new Error('Intercepted'));
  try {
    await stage({ url: site.url });
    await expect(stage({ url: site.url, readOnly: true })).rejects.toThrow('Intercepted');
  } finally {
    browser.newBrowserCDPSession = newSession;
  }
});
