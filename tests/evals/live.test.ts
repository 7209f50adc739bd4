// The live eval, with the sandbox standing in for the site and a local server for its API.
import { mergeTests } from '@playwright/test';
import { test as serving } from '../support/serve.ts';
import { expect, liveSpec, test as running } from './support.ts';

const test = mergeTests(running, serving);

const story = (id, title, url, score, more) => ({ id, type: 'story', title, url, score, ...more });
const ITEMS = [
  story(1, 'A field guide to clock drift in small clusters', 'https://tinkerlog.example/posts/clock-drift', 415),
  story(2, 'A story that was flagged', 'https://flagged.example/', 50, { dead: true }),
  story(3, 'Show HN: Pebblefs, a filesystem in 900 lines', 'https://forge.example/mossbank/pebblefs?tab=readme', 87),
  story(9100455, 'Ask HN: What’s the oldest code you still run?', undefined, 1024),
  story(5, 'Fernhill Robotics is hiring firmware engineers', 'https://fernhill.example/jobs/firmware', 1, {
    type: 'job',
  }),
  story(6, 'Why <table> layouts outlived their critics (2019)', 'https://markup.example/2019/tables&rows', 1),
  story(7, 'The economics of lighthouse keeping', 'https://longreads.example/lighthouses', 233),
];

function api(items) {
  const routes = Object.fromEntries(items.map((item) => [`/v0/item/${item.id}.json`, JSON.stringify(item)]));
  // The API answers null for an id that it does not know yet.
  return {
    ...routes,
    '/v0/item/99.json': 'null',
    '/v0/topstories.json': JSON.stringify([99, ...items.map(({ id }) => id)]),
  };
}

function runAgainst(run, server) {
  process.env.HN_API = server.url;
  const spec = liveSpec();
  return run({ ...spec, task: { ...spec.task, url: '/hn/news' } });
}

test('the API gives the truth: past dead items, with a job, a text post and a few new votes', async ({
  run,
  serve,
}) => {
  const trial = await runAgainst(run, await serve(api(ITEMS)));
  expect(trial).toMatchObject({ outcome: 'pass', table: { cells: { total: 15, matched: 15 } } });
});

test('points far from the API’s fail', async ({ run, serve }) => {
  const trial = await runAgainst(run, await serve(api(ITEMS.with(0, { ...ITEMS[0], score: 900 }))));
  expect(trial).toMatchObject({ outcome: 'fail', table: { cells: { matched: 14 } } });
});

test('an API that is down is an error, not the agent’s failure', async ({ run, serve }) => {
  const trial = await runAgainst(run, await serve({ '*': (_, response) => void response.writeHead(503).end() }));
  expect(trial).toMatchObject({ outcome: 'error', error: expect.stringContaining('topstories.json answered 503') });
});
