import { writeFileSync } from 'node:fs';
import { expect, PASSWORD, redirect, secret, test } from './staging.ts';

test('visits are the documents that were shown: after redirects, in popups and frames, and within a page', async ({
  serve,
  stage,
}) => {
  const site = await serve({
    '/old': redirect('/home'),
    '/home': '<iframe src=/frame></iframe>',
    '/frame': 'Frame',
    '/popup': (_, response) => ((response.statusCode = 403), 'No'),
  });
  const { page, of } = await stage({ url: site.url });
  await page.goto(`${site.url}/old`);
  await page.evaluate(() => (history.pushState(0, '', '/home?page=2'), void open('/popup')));
  await expect
    .poll(() => of('visit').map(({ url, httpStatus, frame }) => [url.replace(site.url, ''), httpStatus, frame]))
    .toEqual([
      ['/home', 200, undefined],
      ['/frame', 200, true],
      ['/home?page=2', 200, undefined],
      ['/popup', 403, undefined],
    ]);
  expect(of('request')[0]).toMatchObject({ method: 'GET', url: `${site.url}/old`, write: false });
});

test('a polling page leaves a bounded journal that still has every other request', async ({ serve, stage }) => {
  const site = await serve({ '*': 'ok' });
  const { page, of, flush } = await stage({ url: site.url, secrets: secret() });
  await page.goto(site.url);
  await page.evaluate(
    async (body) => {
      await Promise.all(Array.from({ length: 130 }, (_, at) => fetch(`/poll?t=${Date.now() + at}`)));
      await fetch('/poll?stolen=1');
      await fetch('/save', { method: 'POST', body });
    },
    `${'x'.repeat(262_138)}${PASSWORD}${'y'.repeat(50_000)}`,
  );
  await flush();
  await page.evaluate(() => fetch('/late').then(String));
  expect(of('request').filter(({ url }) => url.includes('/poll?t='))).toHaveLength(100);
  expect(of('problem')).toHaveLength(1);
  expect(of('request').slice(-2)).toMatchObject([
    { url: `${site.url}/poll?stolen=1` },
    { write: true, body: `${'x'.repeat(262_138)}{{pass…` },
  ]);
});

test('starts with storageState and userAgent, and reopens with its guards', async ({ serve, stage }, info) => {
  const site = await serve({ '*': 'ok' });
  const storageState = info.outputPath('state.json');
  writeFileSync(storageState, JSON.stringify({ cookies: [{ name: 'session', value: 'abc', url: site.url }] }));
  const { page, reopen, held } = await stage({ url: site.url, storageState, userAgent: 'Auditor/1', readOnly: true });
  await page.goto(site.url);
  expect(site.requests[0].headers).toMatchObject({ cookie: 'session=abc', 'user-agent': 'Auditor/1' });

  const again = await reopen(await page.context().storageState());
  await again.goto(site.url);
  expect(await again.evaluate(() => fetch('/save', { method: 'POST' }).catch(() => document.cookie))).toBe(
    'session=abc',
  );
  expect(held()).toEqual([`POST ${site.url}/save`]);

  writeFileSync(storageState, 'session=abc');
  await expect(stage({ storageState })).rejects.toThrow(
    `task.storageState: cannot start from ${storageState}. It is not JSON.`,
  );
});
