// Checks the viewer's limits and access rules over HTTP.
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from './viewer.ts';

async function getStatus(url, headers) {
  const [response] = await once(get(url, { headers }), 'response');
  return response.resume().statusCode;
}

test('of four runs started at once, two run and two are refused; and only health needs no token', async ({
  viewer,
}) => {
  const { origin, token, call } = await viewer(['serve'], { ANTHROPIC_API_KEY: 'unused' });
  const health = async () => (await fetch(`${origin}/api/health`)).json();
  const responses = await Promise.all([1, 2, 3, 4].map(() => call('trials', { preset: 'prices', approve: true })));
  expect(responses.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([201, 201, 429, 429]);
  expect(await responses.find(({ ok }) => !ok).json()).toEqual({ error: expect.stringContaining('try again') });
  expect(await health()).toEqual({ activeRuns: 2, maxConcurrent: 2, hasKey: true });

  const { key } = await responses.find(({ ok }) => ok).json();
  const trials = `${origin}/api/trials`;
  expect(await getStatus(trials)).toBe(401);
  expect(await getStatus(`${trials}/${key}/events?token=wrong`)).toBe(401);
  expect(await getStatus(`${trials}?token=${token}`, { host: 'rebound.test' })).toBe(403);
  expect(await getStatus(`${trials}?token=${token}`, { origin: 'http://other.test' })).toBe(403);
  expect(await getStatus(`${trials}/${key}/artifacts/..%2Frecord.json?token=${token}`)).toBe(404);
  expect((await call('trials', { goal: 'a'.repeat(70_000) })).status).toBe(413);
  expect((await call(`trials/${key}/commands`, { command: 'explode' })).status).toBe(400);

  await call(`trials/${key}/commands`, { command: 'stop' });
  await expect.poll(health).toMatchObject({ activeRuns: 1 });
});

test('--max-runs sets the limit, and a goal with nobody to act says what to set', async ({ viewer }) => {
  const { call } = await viewer(['serve', '--max-runs', '1']);
  expect(await (await call('trials', { goal: 'Look.' })).json()).toEqual({
    error: expect.stringContaining('PROOFRUN_MODEL'),
  });
  expect(await (await call('health')).json()).toEqual({ activeRuns: 0, maxConcurrent: 1, hasKey: false });
});
