// Checks that a provider's transient failures are retried, and that any failure ends as a harness error with a remedy.
import { modelPlanner } from '#agent/planners/index';
import { expect, TASK, test, turnsOf } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

const refusal = (status, message, headers) => ({ status, headers, body: { error: { message } } });
const harnessError = (words) => ({ name: 'HarnessError', message: expect.stringMatching(words) });
const ask = (provider, { limits, signal, onRetry, timing } = {}) =>
  turnsOf(modelPlanner({ model: `${provider}:m` }, { ...TASK, limits }, onRetry, timing))({ signal });

function instantTiming() {
  const waits = [];
  return { waits, sleep: async (ms) => waits.push(ms) };
}

for (const provider of PROVIDERS) {
  test(`${provider}: 429 and 5xx wait as long as they are asked to`, async ({ model }) => {
    const replies = [
      refusal(429, 'Slow down', { 'retry-after': '0.2' }),
      refusal(529, 'Busy', { 'retry-after-ms': '1' }),
      call('back'),
    ];
    await model(({ index }) => replies[index]);
    const retries = [];
    const timing = instantTiming();
    expect(await ask(provider, { timing, onRetry: (text) => retries.push(text) })).toHaveProperty('action');
    expect(timing.waits).toEqual([200, 1]);
    expect(retries).toEqual([expect.stringMatching(/429.*again in 0\.2 s/), expect.stringContaining('529')]);
  });

  test(`${provider}: a request is tried five times at most`, async ({ model }) => {
    const down = await model(() => refusal(503, 'Down', { 'retry-after': '0' }));
    await expect(ask(provider)).rejects.toMatchObject(harnessError(/failed 5 times: HTTP 503.*try again later/));
    expect(down.requests).toHaveLength(5);
  });

  test(`${provider}: what will not pass is not retried`, async ({ model }) => {
    for (const [reply, remedy] of [
      [refusal(400, 'Bad effort'), /Bad effort.*Check the model's name/],
      [refusal(401, `Wrong key test-key-${provider.split('-')[0]}`), /Wrong key \[key\].*_API_KEY/],
      [refusal(404, 'No such model'), /_BASE_URL/],
      [refusal(400, 'Your credit balance is too low'), /billing/],
      [refusal(429, 'Later', { 'retry-after': '3600' }), /wait of 3600 s/],
      [{ status: 200, body: '<html>', headers: { 'content-type': 'text/html' } }, /not in this provider's format/],
    ]) {
      const server = await model(() => reply);
      await expect(ask(provider)).rejects.toMatchObject(harnessError(remedy));
      expect(server.requests).toHaveLength(1);
    }
  });

  test(`${provider}: a stalled body is cut before the trial's time runs out`, async ({ model }) => {
    await model((_, response) => void response.writeHead(200, { 'content-type': 'application/json' }).write('{"id":'));
    for (const options of [{ limits: { seconds: 0.08 } }, { timing: { ...instantTiming(), stallSeconds: 0.01 } }])
      await expect(ask(provider, options)).rejects.toMatchObject(harnessError(/stalled for 0\.01 s/));
  });

  test(`${provider}: the signal ends a request and a wait`, async ({ model }) => {
    const [asking, waiting] = [new AbortController(), new AbortController()];
    await model(() => asking.abort(new Error('Stopped')));
    await expect(ask(provider, { signal: asking.signal })).rejects.toThrow(/^Stopped$/);
    await model(() => refusal(429, 'Later', { 'retry-after': '100' }));
    const onRetry = () => setImmediate(() => waiting.abort(new Error('Stopped')));
    await expect(ask(provider, { signal: waiting.signal, onRetry })).rejects.toThrow(/^Stopped$/);
  });
}

test('a server that drops the connection is named', async ({ model }) => {
  const server = await model((_, response) => void response.destroy());
  await expect(ask('openai-chat', { timing: instantTiming() })).rejects.toThrow(
    new RegExp(`${server.url}/v1 failed.*server is running`),
  );
});
