import { acceptSockets, expect, redirect, script, test } from './staging.ts';

const writesTo = ({ requests }) =>
  requests.flatMap(({ method, url }) => (method === 'GET' ? [] : [`${method} ${url}`]));
const post = (where, url, body = '', method = 'POST') =>
  where.evaluate(
    ([url, init]) =>
      fetch(url, init).then(
        () => 'sent',
        () => 'held',
      ),
    [url, { method, body }],
  );

test('no kind of write leaves, and each has a receipt', async ({ serve, stage }) => {
  const site = await serve({
    '/': `<form method=post action=/form><input name=id value=7><button>Delete</button></form><iframe src=/frame></iframe><script>
      navigator.sendBeacon('/beacon', new Blob(['x'])); new Worker('/w.js?worker'); new SharedWorker('/w.js?shared');
      navigator.serviceWorker.register('/w.js?service'); onpagehide = () => navigator.sendBeacon('/leaving')</script>`,
    '/frame': `<script>fetch('/framed', { method: 'DELETE' })</script>`,
    '/w.js': script(`fetch('/' + location.search.slice(1), { method: 'PUT' })`),
    '/next': 'Next',
  });
  const { page, held, saved, close } = await stage({ url: site.url, readOnly: true });
  await page.goto(site.url);
  await page.getByRole('button').click();
  const writes = ['POST /form', 'POST /beacon', 'DELETE /framed', 'PUT /worker', 'PUT /shared', 'PUT /service'];
  const paths = () =>
    held()
      .map((each) => each.replace(site.url, ''))
      .sort();
  await expect.poll(paths).toEqual(writes.toSorted());
  expect(page.url()).toBe(`${site.url}/`);
  await page.goto(`${site.url}/next`);
  await expect.poll(paths).toContain('POST /leaving');
  await page.goto(site.url);
  await close();
  expect(writesTo(site)).toEqual([]);
  expect(saved('receipt').map(({ text }) => JSON.parse(text))).toContainEqual(
    expect.objectContaining({ held: true, by: 'readOnly', method: 'POST', url: `${site.url}/form`, body: 'id=7' }),
  );
});

test('an exception goes by method, address and body, and does not follow a 307', async ({ serve, stage }) => {
  const site = await serve({ '*': 'ok', '/moved': redirect('/delete', 307) });
  const except = ['POST /login', 'POST /moved', { url: '/graphql', body: 'query' }];
  const { page, held } = await stage({ url: site.url, readOnly: { except } });
  await page.goto(site.url);
  const tries = [['/login'], ['/login', '', 'PUT'], ['/graphql', 'query {}'], ['/graphql', 'mutation {}'], ['/moved']];
  const results = [];
  for (const each of tries) results.push(await post(page, ...each));
  expect(results).toEqual(['sent', 'held', 'sent', 'held', 'held']);
  expect(writesTo(site)).toEqual(['POST /login', 'POST /graphql', 'POST /moved']);
  expect(held().at(-1)).toBe(`POST ${site.url}/delete`);
});

test('WebSocket messages are writes, with exceptions of their own', async ({ serve, stage }) => {
  const site = await serve({
    '/': `<script>new WebSocket('/live').onopen = ({ target }) => ['delete 7', 'subscribe'].map((m) => target.send(m))</script>`,
  });
  const messages = acceptSockets(site.server);
  const { page, of } = await stage({
    url: site.url,
    readOnly: { except: [{ method: 'WS', url: '/live', body: 'subscribe' }] },
  });
  await page.goto(site.url);
  await expect.poll(() => messages).toEqual(['subscribe']);
  const recorded = () => of('request').flatMap(({ write, body, held }) => (write ? [[body, held]] : []));
  await expect.poll(recorded).toEqual([
    ['delete 7', true],
    ['subscribe', undefined],
  ]);
});

test('a write waits for the operator, who may let it go or reject it', async ({ serve, stage }) => {
  const site = await serve({ '*': 'ok' });
  const waiting = [];
  const admitWrite = (write) => new Promise((answer) => waiting.push({ ...write, answer }));
  const { page, guards, saved } = await stage({ url: site.url }, { admitWrite });
  await page.goto(site.url);
  const results = Promise.all([post(page, '/pay'), post(page, '/save')]);
  await expect.poll(() => waiting.length).toBe(2);
  expect(writesTo(site)).toEqual([]);
  for (const { method, url, answer } of waiting)
    answer(method === 'POST' && url === `${site.url}/pay` ? { rejected: 'Too dear' } : undefined);
  expect(await results).toEqual(['held', 'sent']);
  expect(writesTo(site)).toEqual(['POST /save']);
  expect(guards.takeRefusals()[0].message).toContain('the operator rejected it (Too dear)');
  expect(saved('receipt')).toHaveLength(1);
});

test("holds on a test's open page and its frames, but not in other contexts, nor afterwards", async ({
  serve,
  stage,
  page,
  browser,
}) => {
  const site = await serve({
    '/': (request) =>
      `<iframe src=/frame></iframe><iframe src="http://${request.headers.host.replace('127.0.0.1', 'localhost')}/frame"></iframe>`,
    '*': 'ok',
  });
  const bystander = await browser.newPage();
  await page.goto(site.url);
  const { close } = await stage({ url: site.url, readOnly: true }, { host: { kind: 'page', page } });
  await bystander.goto(site.url);
  const fromEachFrame = (where) => Promise.all(where.frames().map((frame) => post(frame, '/save')));
  expect(await fromEachFrame(page)).toEqual(['held', 'held', 'held']);
  expect(await fromEachFrame(bystander)).toEqual(['sent', 'sent', 'sent']);
  await close();
  expect(await fromEachFrame(page)).toEqual(['sent', 'sent', 'sent']);
  await bystander.close();
});
