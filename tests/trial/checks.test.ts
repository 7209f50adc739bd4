// Checks for actions, modules, the judge and grading again, in trials with a real browser.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { grade } from 'proofrun';
import { proofrun, writeFiles } from '../support/cli.ts';
import { expect, test } from '../support/model-test.ts';
import { COLLECT, COLUMNS, FINISH } from '../support/trial.ts';

const click = (name) => ({ action: 'click', target: { role: 'button', name } });
const specFile = () => test.info().outputPath('a.eval.yaml');
const says = (summary) => async () => ({ status: 'success', summary });
const judges = (...verdicts) => ({ calls: [{ name: 'judge', input: { verdicts } }] });
const met = (point, quotation) => ({ point, met: true, reason: 'It says so.', quotation });

for (const [traffic, guards] of Object.entries({ watched: {}, intercepted: { allow: [] } }))
  test(`${traffic} requests keep their fields, headers and status, but no credentials`, async ({ serve, trial }) => {
    const site = await serve({
      '/': `<button onclick="send()">Check</button>
        <form method="post" action="/orders" enctype="multipart/form-data"><input name="qty" value="2"><button>Order</button></form>
        <script>const send = () => fetch('/stock', { method: 'POST', body: '{"item":{"sku":"A-1"}}',
          headers: { 'x-kind': 'rush', authorization: 'Bearer ' + 6 * 7e5 } })</script>`,
      '/stock': (request, response) => void response.writeHead(500).end(),
      '/orders': (request, response) => void response.writeHead(302, { location: '/o/12' }).end(),
      '/o/12': 'Thank you',
    });
    const behaviour = [
      { requested: { method: 'POST', url: '/orders', status: 302, fields: { qty: 2 } } },
      { requested: { url: '/stock', status: '5xx', fields: { 'item.sku': 'A-1' }, headers: { 'x-kind': 'rush' } } },
      { requested: { method: 'GET', url: '/o/*', status: 200 } },
      { endsAt: { matches: String.raw`/o/\d+$` } },
      { requested: { url: '/stock', status: '2xx' } },
    ];
    const spec = { task: { goal: 'Order.', url: site.url, ...guards }, expect: { behaviour } };
    const result = await trial(spec, { steps: [click('Check'), click('Order'), FINISH] });
    expect(result.checks.map(({ outcome }) => outcome)).toEqual(['pass', 'pass', 'pass', 'pass', 'pass', 'fail']);
    expect(result).toMatchObject({ score: 0.8, cause: 'action not done', falseSuccess: true });
    expect(JSON.stringify(result.events)).not.toContain('Bearer 4200000');
  });

test('expect.within waits for a save that comes after the agent has ended', async ({ serve, trial }) => {
  const site = await serve({ '*': 'An editor' });
  // The first call of check() sets the save off, so it is late however slow the machine is.
  const module = `let calls = 0;
    export async function check({ page, requests }) {
      if (calls++ === 0) await page.evaluate(() => void fetch('/save', { method: 'POST' }));
      return calls > 1 && requests.some(({ url, status }) => url.endsWith('/save') && status === 200);
    }`;
  const expected = { within: 60, behaviour: [{ requested: 'POST /save' }] };
  const spec = { module: 'late.mjs', task: { goal: 'Save.', url: site.url }, expect: expected };
  expect(await trial(spec, { steps: [FINISH], files: { 'late.mjs': module } })).toMatchObject({ outcome: 'pass' });
  const never = { task: spec.task, expect: { ...expected, within: 0.3 } };
  expect(await trial(never, { steps: [FINISH] })).toMatchObject({ outcome: 'fail', falseSuccess: true });
});

test('prepare gives the goal and leaves its page to the agent, and its requests are not counted', async ({
  serve,
  trial,
}) => {
  const site = await serve({ '*': '<button onclick="reward = 0.5">Red</button><script>let reward = 0</script>' });
  const module = `export async function prepare({ page }) {
      await page.evaluate(() => fetch('/start', { method: 'POST' }));
      return { colour: await page.textContent('button') };
    }
    export const check = async ({ page, requests, visits }) => [
      { name: 'reward', score: await page.evaluate('reward') },
      { name: 'traffic', passed: visits.length === 1 && requests.every(({ method }) => method === 'GET') },
    ];`;
  const spec = { module: 'game.mjs', task: { goal: 'Click {{colour}}.', url: site.url }, expect: {} };
  const agent = async ({ page, task }) => {
    await page.getByText(/Click (\w+)/.exec(task.goal)[1]).click();
    return { status: 'success' };
  };
  for (const actor of [{ steps: [click('{{colour}}'), FINISH] }, { settings: { agent } }]) {
    const result = await trial(spec, { ...actor, files: { 'game.mjs': module } });
    expect(result).toMatchObject({ task: { goal: 'Click Red.' }, outcome: 'fail', score: 0.75 });
  }
  expect(site.requests.filter(({ url }) => url === '/')).toHaveLength(2);

  writeFiles(test.info().outputPath(), { 'game.mjs': 'export const check = () => true;' });
  expect(await grade(specFile(), test.info().outputPath('run'))).toMatchObject({
    passed: false,
    warnings: expect.arrayContaining([expect.stringContaining('"reward" is from the earlier module')]),
  });
});

test('a playbook that collects an empty table passes rows: [], and a run with trials missing is red', async ({
  serve,
  trial,
}) => {
  const site = await serve({
    '/': '<table><thead><tr><th>Item</th><th>Price</th></tr></thead><tbody></tbody></table>',
  });
  const spec = { task: { goal: 'List.', url: site.url, columns: COLUMNS }, expect: { rows: [] } };
  const result = await trial(spec, { steps: [COLLECT, FINISH], planned: 3 });
  expect(result).toMatchObject({ outcome: 'pass', status: 'success' });
  expect(await grade(specFile(), result.dir)).toMatchObject({ passed: true, score: 1 });
  expect(await proofrun(['grade', specFile(), join(result.dir, '..')])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('FAIL: 1/1 trials pass, and 2 planned trials missing'),
  });
  const file = test.info().outputPath('answer.csv');
  writeFileSync(file, 'item,price\nTea,3\n');
  expect(await grade(specFile(), file)).toMatchObject({ passed: false, extra: [{ item: 'Tea' }] });
});

test('a rubric is skipped with no judge, judged on grading, and then never asked about again', async ({
  model,
  serve,
  trial,
}) => {
  const server = await model(() => judges(met(1, 'are free'), { ...met(2, ''), met: false }));
  const spec = {
    task: { goal: 'Ask.', url: (await serve({ '/': 'Returns' })).url },
    expect: { rubric: ['Says free', 'Gives the limit'] },
  };
  const { dir, ...first } = await trial(spec, { settings: { agent: says('Returns are free.') } });
  expect(first).toMatchObject({ outcome: 'skipped', error: expect.stringContaining('PROOFRUN_JUDGE') });
  for (const judge of ['anthropic:judge', 'anthropic:judge', undefined])
    expect(await grade(specFile(), dir, { judge })).toMatchObject({ passed: false, score: 0.5 });
  expect(server.seen).toHaveLength(1);
  expect(JSON.parse(readFileSync(join(dir, 'record.json'), 'utf8')).checks[1]).toMatchObject({
    judge: expect.stringContaining('judge'),
    actual: expect.stringMatching(/^Judged by the model .* "are free"$/),
  });
});

test('a judge cannot overrule code, and one that fails is a harness error', async ({ model, serve, trial }) => {
  const spec = {
    task: { goal: 'Ask.', url: (await serve({ '/': 'Returns' })).url },
    expect: { answer: { contains: '30 days' }, rubric: ['Says free'] },
  };
  const run = (summary) => trial(spec, { settings: { agent: says(summary), judge: 'anthropic:judge' } });
  await model(() => judges(met(1, 'free')));
  expect(await run('It is free.')).toMatchObject({ outcome: 'fail', score: 0.5 });
  await model(() => ({ status: 401 }));
  expect(await run('Free for 30 days.')).toMatchObject({
    outcome: 'error',
    cause: 'harness',
    error: expect.stringContaining('The judge failed'),
  });
});
