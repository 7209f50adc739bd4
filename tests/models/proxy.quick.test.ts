// Checks that the model clients honour the proxy variables. The proxy forwards only to the test's own model server.
import { once } from 'node:events';
import { connect } from 'node:net';
import { modelPlanner } from '#agent/planners/index';
import { expect, modelTurns, TASK, test, turnsOf } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

/** Tunnels every CONNECT to `target`, whichever host it asks for, or refuses it if there is no target. */
async function startProxy(serve, target) {
  const { url, server } = await serve({});
  const tunnels = [];
  server.on('connect', async (request, client) => {
    tunnels.push({ host: request.url, authorization: request.headers['proxy-authorization'] });
    client.on('error', () => undefined);
    if (!target) return void client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const upstream = connect(new URL(target.url).port, '127.0.0.1').on('error', () => client.destroy());
    await once(upstream, 'connect');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(upstream).pipe(client);
  });
  return { url, tunnels };
}

for (const provider of PROVIDERS)
  test(`${provider}: a request goes through the proxy, unless NO_PROXY lists its host`, async ({ model, serve }) => {
    const server = await model(() => call('back'));
    const proxy = await startProxy(serve, server);
    process.env.HTTP_PROXY = proxy.url.replace('//', '//me:pass@');
    // Only the first of these lists leaves the model's host to the proxy.
    for (const noProxy of ['other.test', 'other.test, 127.0.0.1', '*']) {
      process.env.NO_PROXY = noProxy;
      expect(await modelTurns(`${provider}:m`)()).toHaveProperty('action');
      expect(proxy.tunnels).toHaveLength(1);
    }
    expect(proxy.tunnels[0]).toEqual({ host: new URL(server.url).host, authorization: `Basic ${btoa('me:pass')}` });
  });

test('a model on this machine is reached directly when NO_PROXY is not set', async ({ model, serve }) => {
  await model(() => call('back'));
  const proxy = await startProxy(serve);
  process.env.HTTP_PROXY = proxy.url;
  expect(await modelTurns('openai-chat:m')()).toHaveProperty('action');
  expect(proxy.tunnels).toEqual([]);
});

test("an https server is reached through HTTPS_PROXY, and the proxy's refusal is named", async ({ model, serve }) => {
  const server = await model(() => call('back'));
  const proxy = await startProxy(serve);
  const { host } = new URL(server.url);
  Object.assign(process.env, {
    OPENAI_BASE_URL: `https://${host}/v1`,
    https_proxy: new URL(proxy.url).host,
    NO_PROXY: '',
  });
  const turn = turnsOf(modelPlanner({ model: 'openai:m' }, TASK, undefined, { sleep: async () => undefined }));
  await expect(turn()).rejects.toThrow(/403.*HTTPS_PROXY/);
  expect(proxy.tunnels[0].host).toBe(host);
  process.env.https_proxy = 'ftp://me:secret@127.0.0.1';
  expect(() => modelTurns('openai:m')).toThrow(/^HTTPS_PROXY is not an http(?!.*secret)/);
});
