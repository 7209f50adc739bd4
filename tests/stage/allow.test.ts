import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { Server as ProxyServer } from 'proxy-chain';
import { startFilter } from '#harness/stage/guards/filter';
import { acceptSockets, countConnections, expect, listening, redirect, script, test } from './staging.ts';

test('nothing reaches an origin outside allow, and every attempt is recorded', async ({ serve, stage }) => {
  const other = await serve({ '*': 'leaked' });
  const connections = countConnections(other.server);
  const to = other.url;
  const ws = to.replace('http', 'ws');
  const site = await serve({
    '/': `<h1>Home</h1><a href="${to}/link">link</a><form method=post action="${to}/form"><button>Send</button></form>
      <img src="${to}/image"><img src="/bounce-image"><iframe src="${to}/frame"></iframe><script>
      fetch('${to}/fetch').catch(String); navigator.sendBeacon('${to}/beacon', 'x'); new EventSource('${to}/events');
      new WebSocket('${ws}/socket'); new Worker('/worker.js'); new SharedWorker('/shared.js');
      navigator.serviceWorker.register('/service.js'); open('${to}/popup');</script>`,
    '/worker.js': script(`fetch('${to}/worker'); new WebSocket('${ws}/worker-socket')`),
    '/shared.js': script(`fetch('${to}/shared')`),
    '/service.js': script(`fetch('${to}/service')`),
    '/bounce': redirect(`${to}/redirect`),
    '/bounce-image': redirect(`${to}/redirected-image`),
    '/meta': `<meta http-equiv=refresh content="0;url=${to}/refresh">`,
  });
  const { page, held, of, guards } = await stage({ url: site.url, allow: [] });
  await page.goto(site.url);
  const gets = ['image', 'redirected-image', 'frame', 'fetch', 'events', 'worker', 'shared', 'service', 'popup'];
  const expected = [
    ...gets.map((path) => `GET ${to}/${path}`),
    `POST ${to}/beacon`,
    `GET ${ws}/socket`,
    `GET ${ws}/worker-socket`,
  ];
  await expect.poll(held).toEqual(expect.arrayContaining(expected));
  guards.takeRefusals();

  await page.getByRole('link').click();
  await page.getByRole('button').click();
  await expect(page.goto(`${site.url}/bounce`)).rejects.toThrow('ERR_ABORTED');
  await expect(page.getByRole('heading')).toHaveText('Home');
  expect(
    guards
      .takeRefusals()
      .filter(({ navigation }) => navigation)
      .map(({ message }) => message),
  ).toEqual(
    [`GET ${to}/link`, `POST ${to}/form`, `GET ${to}/redirect`].map(
      (what) => `Proofrun held back ${what}: the task allows only ${site.url}.`,
    ),
  );
  await page.goto(`${site.url}/meta`);
  await expect.poll(held).toContain(`GET ${to}/refresh`);

  expect(connections.count).toBe(0);
  expect(of('guard').map(({ guard }) => guard)).toEqual(held().map(() => 'allow'));
  expect(of('visit').filter(({ url }) => url.startsWith(to))).toEqual([]);
  expect(of('request').filter((each) => each.url.includes(to.slice(4)) && !each.held)).toEqual([]);
});

test("WebRTC and a shared worker's socket are stopped and recorded", async ({ serve, stage }) => {
  const other = await serve({});
  const connections = countConnections(other.server);
  const udp = createSocket('udp4').unref();
  const packets = [];
  await once(udp.on('message', (packet) => packets.push(packet)).bind(0, '127.0.0.1'), 'listening');
  const stun = `stun:127.0.0.1:${udp.address().port}`;
  const site = await serve({
    '/': `<script>new SharedWorker('/shared.js')</script>`,
    '/shared.js': script(`new WebSocket('${other.url.replace('http', 'ws')}')`),
  });
  const { page, held } = await stage({ url: site.url, allow: [] });
  await page.goto(site.url);
  await page.evaluate(async (urls) => {
    const peer = new RTCPeerConnection({ iceServers: [{ urls }] });
    peer.createDataChannel('leak');
    await peer.setLocalDescription();
  }, stun);
  await expect.poll(held).toEqual([`CONNECT ${stun}`, `CONNECT ${other.url.replace('http', 'https')}/`]);
  expect([packets.length, connections.count]).toEqual([0, 0]);
  udp.close();
});

test('a listed origin works, sockets included, and a dead one looks unreachable', async ({ serve, stage }) => {
  const [site, listed, dead] = [await serve({ '/': 'Home' }), await serve({ '/': 'Listed' }), await serve({})];
  const messages = acceptSockets(listed.server);
  dead.close();
  const { page, held, guards } = await stage({ url: site.url, allow: [listed.url, dead.url] });
  await page.goto(listed.url);
  await page.evaluate(() => void (new WebSocket('/').onopen = ({ target }) => target.send('hello')));
  await expect.poll(() => messages).toEqual(['hello']);
  await expect(page.goto(dead.url)).rejects.toThrow(/net::ERR_(EMPTY_RESPONSE|CONNECTION)/);
  expect([held(), guards.takeRefusals()]).toEqual([[], []]);
});

test.describe('with HTTPS', () => {
  test.use({ ignoreHTTPSErrors: true });

  test("allow holds behind the user's own proxy, with its password and bypass list", async ({ serve, stage }) => {
    const make = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -keyout - -out -';
    const pair = execFileSync('openssl', make.split(' '), { stdio: ['ignore', 'pipe', 'ignore'] });
    const [good, bad] = [0, 1].map(() =>
      createServer({ key: pair, cert: pair }, (_, response) => response.end('Secure')),
    );
    const connections = countConnections(bad);
    const [goodPort, badPort] = [await listening(good), await listening(bad)];
    const [plain, direct] = [
      await serve({ '/': 'Plain', '/out': redirect(`https://127.0.0.1:${badPort}/x`) }),
      await serve({ '/': 'Direct' }),
    ];
    const asked = new Set();
    const upstream = new ProxyServer({
      host: '127.0.0.1',
      port: 0,
      prepareRequestFunction: ({ port, password }) => (
        asked.add(port),
        { requestAuthentication: password !== 'p@ss %41' }
      ),
    });
    await upstream.listen();
    const proxy = {
      server: `127.0.0.1:${upstream.port}`,
      username: 'me',
      password: 'p@ss %41',
      bypass: `.corp.test, ${new URL(direct.url).host}`,
    };

    const url = `https://127.0.0.1:${goodPort}/`;
    const { page, held } = await stage({ url, allow: [plain.url, direct.url] }, { host: { proxy } });
    for (const [address, text] of [
      [plain.url, 'Plain'],
      [direct.url, 'Direct'],
      [url, 'Secure'],
    ])
      expect(await (await page.goto(address)).text()).toBe(text);
    await expect(page.goto(`${plain.url}/out`)).rejects.toThrow('ERR_ABORTED');
    await page.evaluate(
      (address) => new Promise((done) => (new WebSocket(address).onclose = () => done(0))),
      `wss://127.0.0.1:${badPort}/s`,
    );

    await expect.poll(held).toEqual([`GET https://127.0.0.1:${badPort}/x`, `GET wss://127.0.0.1:${badPort}/s`]);
    expect(connections.count).toBe(0);
    expect(asked).toEqual(new Set([goodPort, Number(new URL(plain.url).port)]));
    await upstream.close(true);
  });
});

test("on a test's own page, allow needs the filter, and lets go afterwards", async ({ serve, stage, browser }) => {
  const [site, other] = [await serve({ '/': 'Home' }), await serve({ '*': 'Other' })];
  const filter = await startFilter();
  const page = await browser.newPage({ proxy: filter.proxy });
  await page.goto(site.url);
  const task = { url: site.url, allow: [] };
  await expect(stage(task, { host: { kind: 'page', page } })).rejects.toThrow('guardNetwork: true');

  const { close, held } = await stage(task, { host: { kind: 'page', page, filter } });
  const reach = (path) =>
    page.evaluate(
      (url) =>
        fetch(url, { mode: 'no-cors' }).then(
          () => true,
          () => false,
        ),
      other.url + path,
    );
  expect(await reach('/during')).toBe(false);
  expect(held()).toEqual([`GET ${other.url}/during`]);
  await close();
  expect(await reach('/after')).toBe(true);
  expect(other.requests.map(({ url }) => url)).toEqual(['/after']);
  await page.close();
  await filter.close();
});

test('a guard that cannot be enforced is refused', async ({ stage, page }) => {
  await expect(stage({ allow: [] }, { host: { remote: true } })).rejects.toThrow(
    'cannot be enforced in a remote browser',
  );
  await expect(stage({ allow: ['*'] })).rejects.toThrow('task.allow: "*" is not an origin');
  await expect(stage({ userAgent: 'x' }, { host: { kind: 'page', page } })).rejects.toThrow('test.use({ userAgent })');
});
