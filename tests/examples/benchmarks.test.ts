// The benchmarks' modules in a real browser, on pages written here in the benchmarks' manner.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { root } from '../support/cli.ts';
import { expect, FINISH, plannerOf, test } from '../support/trial.ts';
import { convert, event, response, task } from './webarena.ts';

const click = (name) => ({ action: 'click', target: { role: 'button', name } });
const readSpec = (file) => parse(readFileSync(file, 'utf8'));

const EPISODE = `<button onclick="end(1)">Right</button><button onclick="end(0.5)">Half</button>
  <button onclick="end(-1)">Wrong</button><button onclick="core.startEpisodeReal()">Start</button>
  <script>
    var WOB_DONE_GLOBAL = false, WOB_RAW_REWARD_GLOBAL = 0, seed;
    Math.seedrandom = (given) => (seed = given);
    var core = { clearTimer() {}, startEpisodeReal: () => (WOB_DONE_GLOBAL = false), getUtterance: () => ({ utterance: 'Goal ' + (seed + 1) }) };
    const end = (reward) => WOB_DONE_GLOBAL || ((WOB_DONE_GLOBAL = true), (WOB_RAW_REWARD_GLOBAL = reward));
  </script>`;

test('a MiniWoB++ trial takes its goal from the page, and only its first episode counts', async ({ serve, trial }) => {
  const site = await serve({ '*': EPISODE });
  const folder = join(root, 'examples/miniwob');
  const spec = readSpec(join(folder, 'miniwob.eval.yaml'));
  const paths = { cases: join(folder, spec.cases), module: join(folder, spec.module) };
  const run = (...steps) => trial({ ...spec, ...paths }, { steps: [...steps, FINISH], baseURL: site.url });
  expect(await run(click('Right'))).toMatchObject({ outcome: 'pass', task: { goal: 'Goal 2' } });
  expect(await run(click('Half'))).toMatchObject({ outcome: 'fail', score: 0.5 });
  expect(await run(click('Wrong'), click('Start'), click('Right'))).toMatchObject({ outcome: 'fail', score: 0 });
  expect(await run({ action: 'navigate', url: site.url }, click('Right'))).toMatchObject({ outcome: 'fail', score: 0 });
});

test("a converted task's module opens its tabs, and checks what a spec cannot see", async ({ serve, trial }) => {
  const site = await serve({
    '/': `<button onclick="send()">Send</button><script>
      document.cookie = 'mode=car';
      async function send() {
        await fetch('/star', { method: 'POST', body: new URLSearchParams({ text: '* a\\r\\n* b', file_name: 'A' }) });
        await fetch('/report/' + btoa('from=1/5/23'));
        await fetch('/bin', { method: 'POST' }).catch(() => {});
      }</script>`,
    '/star': (request, reply) => void reply.setHeader('set-cookie', 'said=Tea%20added').end('{"stars":[{"count":5}]}'),
    '/bin': (request) => void request.socket.destroy(),
    '*': 'Another page',
  });
  const dates = { properties: { from: { type: 'array', items: { format: 'date' } } } };
  const events = (count, word, day) => [
    event(
      {
        url: '__SHOP__/star',
        http_method: 'POST',
        headers: { Cookie: `^.*mode=${word}.*$`, referer: `__SHOP__/?by=${word}` },
        post_data: {
          text: word === 'car' ? '- a\n- b' : '- a - b',
          '$.^file_path|file_name$': count === 5 ? 'a' : 'b',
        },
        response_content: { '$.stars[0].count': count },
        response_cookies: { said: word === 'car' ? 'tea added' : 'cake added' },
      },
      { post_data_schema: { properties: { text: { format: 'markdown' } } } },
    ),
    event(
      { url: '__SHOP__/report', query_params: { from: [`01/${day}/2023`] } },
      { decode_base64_query: true, query_params_schema: dates },
    ),
    event({ url: count === 5 ? '__SHOP__/bin' : '^__SHOP__/sta.$', http_method: 'POST', response_status: -1 }),
  ];
  const start = { start_urls: ['__SHOP__/?by=car', '__SHOP__/other'] };
  const tasks = [events(5, 'car', '05'), events(6, 'foot', '15')].map((each, id) =>
    task(id, [response('mutate'), ...each], start),
  );
  const { folder, specOf } = convert(tasks, { shop: site.url });
  async function run(id, within) {
    const spec = readSpec(specOf(id));
    const actions = [click('Send'), { ...FINISH, summary: 'MUTATE SUCCESS' }];
    const { planner, turns } = plannerOf(() => actions.shift());
    const changed = { module: join(folder, spec.module), expect: { ...spec.expect, within } };
    return { ...(await trial({ ...spec, ...changed }, { settings: { planner } })), turns };
  }

  const right = await run(0, 60);
  expect(right.checks.filter(({ outcome }) => outcome !== 'pass')).toEqual([]);
  expect(right.outcome).toBe('pass');
  expect(right.turns[0].observation.text).toMatch(/Tabs: .*other/);
  const wrong = await run(1, 0.1);
  expect(wrong.module.checks.map(({ actual }) => actual)).toEqual([
    expect.stringMatching(/referer.*headers cookie; content stars.0.count; cookies said; markdown text; anyField/),
    expect.stringContaining('the query in'),
    expect.stringContaining('no answer'),
  ]);
});
