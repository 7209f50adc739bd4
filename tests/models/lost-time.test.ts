// Checks who is blamed when a trial runs out of time.
import { expect, test } from '../support/model-test.ts';

test('a timeout after a long rate limit is a harness error, and one without it is a miss', async ({
  model,
  serve,
  trial,
}) => {
  const site = await serve({ '/': '<h1>Shop</h1>' });
  const spec = { task: { goal: 'Look.', url: site.url, limits: { seconds: 3 } }, expect: { status: 'success' } };
  const settings = { model: 'openai-chat:m' };
  await model(({ index }) => (index === 0 ? { status: 429, headers: { 'retry-after': '0.4' } } : undefined));
  expect(await trial(spec, { settings })).toMatchObject({
    outcome: 'error',
    error: expect.stringContaining('openai-chat:m'),
  });
  await model(() => undefined);
  expect(await trial(spec, { settings, trial: 2 })).toMatchObject({ outcome: 'fail', status: 'timeout' });
});
