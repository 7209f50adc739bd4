import { COLLECT, COLUMNS, expect, FINISH, plannerOf, PRICES, test, TRUTH } from '../support/trial.ts';

const click = (name) => ({ action: 'click', target: { name } });
const specOf = (url, task = {}) => ({
  task: { goal: 'List the prices.', url, ...task },
  expect: { status: 'success' },
});

test('the same action on an unchanged page is called out the third time, and ends the trial the fourth', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': '<button>Nothing</button>' });
  const { planner, turns } = plannerOf(() => click('Nothing'));
  const result = await trial(specOf(url), { settings: { planner } });
  expect(result).toMatchObject({ status: 'failed', reason: 'loop', source: 'external' });
  expect(turns.at(-1).messages).toEqual([expect.stringContaining('going in circles')]);
  expect(turns.slice(0, -1).flatMap((turn) => turn.messages)).toEqual([]);
});

test('a cycle of pages is a loop, even when each page shows a clock', async ({ serve, trial }) => {
  let tick = 0;
  const { url } = await serve({
    '/': () => `${tick++} <a href="/b">On</a>`,
    '/b': () => `${tick++} <a href="/">On</a>`,
  });
  const { planner } = plannerOf(() => click('On'));
  expect(await trial(specOf(url), { settings: { planner } })).toMatchObject({ status: 'failed', reason: 'loop' });
});

test('paging with Next is no loop, and running out of steps keeps the rows', async ({ serve, trial }) => {
  const { url } = await serve({ '/': `${PRICES}<p id="n">1</p><button onclick="n.textContent++">Next</button>` });
  const { planner, turns } = plannerOf(({ step }) => (step === 1 ? COLLECT : click('Next')));
  const result = await trial(specOf(url, { columns: COLUMNS, limits: { steps: 7 } }), { settings: { planner } });
  expect(result).toMatchObject({ status: 'timeout', reason: 'steps', rows: [{}, {}] });
  expect(turns.flatMap((turn) => turn.messages)).toEqual([]);
});

test('six failures in a row end the trial with a report of them', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PRICES });
  const { planner, turns } = plannerOf(({ step }) => (step % 2 ? click(`Missing ${step}`) : { action: 'fly' }));
  const result = await trial(specOf(url), { settings: { planner } });
  expect(result).toMatchObject({ status: 'failed', reason: 'errors', summary: expect.stringContaining('Missing 5') });
  expect(turns).toHaveLength(6);
});

test('a planner that never answers runs out of time', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PRICES });
  const { planner } = plannerOf(() => new Promise(() => {}));
  const result = await trial(specOf(url, { limits: { seconds: 1 } }), { settings: { planner } });
  expect(result).toMatchObject({ outcome: 'fail', status: 'timeout', reason: 'seconds' });
});

test('a planner that throws has crashed, which is its failure and no harness error', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PRICES });
  const { planner } = plannerOf(() => Promise.reject(new Error('out of ideas')));
  const result = await trial(specOf(url), { settings: { planner } });
  expect(result).toMatchObject({
    outcome: 'fail',
    reason: 'crashed',
    summary: expect.stringContaining('out of ideas'),
  });
});

test('each step is a read or a write by what it sent, and the final screenshot is supplied', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': '<form method="post" action="/p"><button>Go</button></form>', '/p': PRICES });
  const spec = { task: { goal: 'List.', url, columns: COLUMNS, evidence: ['screenshot'] }, expect: { rows: TRUTH } };
  const result = await trial(spec, { steps: [click('Go'), COLLECT, FINISH] });
  expect(result.outcome).toBe('pass');
  expect(result.steps.map(({ effect }) => effect)).toEqual(['write', 'read', 'read']);
  expect(result.artifacts.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['screenshot', 'csv']));
  expect(result.artifacts.map(({ kind }) => kind)).not.toContain('step');
});

test('where the start address redirects is a trusted source, and where the agent goes by itself is not', async ({
  serve,
  trial,
}) => {
  const moved = await serve({ '/': PRICES });
  const site = await serve({
    '/': 'Home',
    '/old': (request, response) => void response.writeHead(302, { location: moved.url }).end(),
  });
  const redirected = await trial(specOf(`${site.url}/old`, { columns: COLUMNS }), { steps: [COLLECT, FINISH] });
  expect(redirected.status).toBe('success');
  const strayed = await trial(specOf(site.url, { columns: COLUMNS }), {
    steps: [{ action: 'navigate', url: '/old' }, COLLECT, FINISH],
  });
  expect(strayed).toMatchObject({ status: 'failed', findings: [expect.stringContaining('another origin')] });
});

test('going round the same form to add another record each time is no loop', async ({ serve, trial }) => {
  const { url } = await serve({
    '/': '<a href="/new">New</a>',
    '/new': '<form method="post" action="/"><input aria-label="Name"></form>',
  });
  const add = (text) => [click('New'), { action: 'type', target: { name: 'Name' }, text, submit: true }];
  const spec = { ...specOf(url), expect: { behaviour: [{ requested: { method: 'POST', url: '/', count: 4 } }] } };
  expect(await trial(spec, { steps: [...['a', 'b', 'c', 'd'].flatMap(add), FINISH] })).toMatchObject({
    outcome: 'pass',
  });
});
