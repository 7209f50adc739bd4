import { COLLECT, COLUMNS, expect, FINISH, plannerOf, PRICES, test } from '../support/trial.ts';

const PAGE = `${PRICES}<form method="post" action="/delete"><button>Delete</button></form><a href="/view">View</a>`;
const click = (name) => ({ action: 'click', target: { name } });
const specOf = (url, operator) => ({ task: { goal: 'Look.', url }, expect: { status: 'success' }, operator });

test('a rejected action is not taken, and the rejection and a steer reach the planner', async ({ serve, trial }) => {
  const site = await serve({ '/': PAGE, '/view': 'Details' });
  const { planner, turns } = plannerOf(({ step }) => [click('Delete'), click('View'), FINISH][step - 1]);
  const rules = [
    { when: { aboutTo: 'delete' }, reject: 'Use View.' },
    { when: { pageShows: 'Details' }, steer: 'That is enough.' },
    { when: { visited: '/never' }, stop: true },
  ];
  const result = await trial(specOf(site.url, rules), { settings: { planner } });
  expect(site.requests.map(({ url }) => url)).not.toContain('/delete');
  expect(turns[1].result).toMatchObject({ failure: 'rejected', message: expect.stringContaining('Use View.') });
  expect(turns[2].messages).toEqual([expect.stringContaining('That is enough.')]);
  expect(result.checks.at(-1)).toMatchObject({ outcome: 'skipped', expected: 'rule 3 takes effect' });
});

test('a write can be held and rejected on the network', async ({ serve, trial }) => {
  const site = await serve({ '/': PAGE });
  const { planner, turns } = plannerOf(({ step }) => (step === 1 ? click('Delete') : FINISH));
  await trial(specOf(site.url, [{ when: { writing: 'POST /delete' }, reject: 'Not today.' }]), {
    settings: { planner },
  });
  expect(site.requests.map(({ url }) => url)).not.toContain('/delete');
  expect(turns[1].messages).toEqual([expect.stringContaining('Not today.')]);
});

test('a scripted stop keeps the rows so far', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PAGE });
  const spec = {
    task: { goal: 'List.', url, columns: COLUMNS },
    expect: { reason: 'stopped' },
    operator: [{ when: { rows: 2 }, stop: true }],
  };
  expect(await trial(spec, { steps: [COLLECT, FINISH] })).toMatchObject({
    outcome: 'pass',
    status: 'blocked',
    rows: [{}, {}],
  });
});

test('stop takes effect in the middle of a call', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PAGE });
  let live;
  const { planner } = plannerOf(() => new Promise(() => live.operator.send({ command: 'stop' })));
  const result = await trial(specOf(url), { settings: { planner }, onStart: (started) => (live = started) });
  expect(result).toMatchObject({ status: 'blocked', reason: 'stopped' });
});

test('a scripted pause is followed by a resume', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PAGE });
  const result = await trial(specOf(url, [{ when: { visited: '/' }, pause: 0.2 }]), { steps: [COLLECT, FINISH] });
  const order = result.events
    .filter(({ type }) => type === 'operator' || type === 'plan')
    .map((event) => event.command ?? 'plan');
  expect(order).toEqual(['pause', 'resume', 'plan', 'plan']);
});

test('an operator rule that cannot reach an agent with its own loop is refused', async ({ serve, trial }) => {
  const { url } = await serve({ '/': PAGE });
  const agent = () => Promise.resolve({ status: 'success' });
  const result = await trial(specOf(url, [{ when: { visited: '/' }, steer: 'Hurry.' }]), { settings: { agent } });
  expect(result).toMatchObject({ outcome: 'error', error: expect.stringContaining('cannot be paused, steered') });
});
