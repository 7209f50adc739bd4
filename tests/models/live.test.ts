// Runs whole trials through each vendor's SDK against the test server, and replays a recording of one.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { demoPassword } from '#sandbox/password';
import { startSandbox } from '#sandbox/server';
import { proofrun, root, writeFiles } from '../support/cli.ts';
import { expect, test } from '../support/model-test.ts';
import { call, inTurn, PROVIDERS } from '../support/model.ts';
import { COLUMNS, PRICES, TRUTH } from '../support/trial.ts';

const MARKER = 'only-in-expect';
const headers = {
  invoice: 'Invoice no.',
  vendor: 'Vendor',
  issued: 'Issued',
  due: 'Due',
  amount: 'Total',
  status: 'Status',
};
const invoices = inTurn(
  (seen) => call('type', { target: seen.control('Email'), text: 'finance@example.test' }),
  (seen) => call('type', { target: seen.control('Password'), text: '{{password}}' }),
  (seen) => call('click', { target: seen.control('Sign in') }),
  (seen) => call('collect', { headers, next: seen.control('Next') }),
  call('finish', {
    status: 'success',
    summary: 'Listed.',
    notes: ['One number is a duplicate.', 'One is a credit note.'],
  }),
);

let sandbox;
test.beforeAll(async () => (sandbox = await startSandbox()));
test.afterAll(() => sandbox.close());

/** Runs a copy of one of our evals, so that --record does not overwrite our playbook. */
async function run(source, args, env, change) {
  const spec = parse(readFileSync(join(root, `evals/${source}.eval.yaml`), 'utf8').replaceAll('../../', root));
  spec.expect.behaviour = [...(spec.expect.behaviour ?? []), { neverRequested: `/${MARKER}` }];
  if (spec.module) spec.module = join(root, 'evals', source, '..', spec.module);
  const cwd = writeFiles(test.info().outputPath(), { 'a.eval.yaml': stringify({ ...spec, ...change }) });
  const { stdout, stderr, code } = await proofrun(['run', 'a.eval.yaml', '--url', sandbox.url, '--json', ...args], {
    cwd,
    env: { PORTAL_PASSWORD: demoPassword(), ...env },
  });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

for (const provider of PROVIDERS)
  test(`${provider}: invoices passes, and neither expect nor the secret reaches the model`, async ({ model }) => {
    const server = await model(invoices);
    const result = await run('correctness/invoices', ['--model', `${provider}:m`, '--record'], server.env);
    expect(result).toMatchObject({ outcome: 'pass', source: 'live' });
    expect(server.seen).toHaveLength(5);
    const playbook = readFileSync(test.info().outputPath('a.playbook.yaml'), 'utf8');
    const sent = server.requests.map(({ body }) => body).join();
    for (const hidden of [MARKER, demoPassword(), 'PORTAL_PASSWORD']) expect(sent + playbook).not.toContain(hidden);
    expect(playbook).not.toContain(result.rows[0].invoice);
    if (provider !== 'anthropic') return;

    const replay = await run('variance/invoices-seeded', [], {}, { seeds: [4] });
    expect(replay).toMatchObject({ outcome: 'pass', source: 'replay' });
    expect(replay.rows).not.toEqual(result.rows);
    expect(server.seen).toHaveLength(5);
  });

test('limits.usd and the budget stop spending, and are refused when the price is unknown', async ({
  model,
  serve,
  trial,
}) => {
  const { url } = await serve({ '*': PRICES });
  const server = await model(({ index }) => call('navigate', { url: `/${index}` }));
  const spec = (limits) => ({
    task: { goal: 'List the prices.', url, columns: COLUMNS, limits },
    expect: { rows: TRUTH },
  });
  const settings = { model: 'openai:m' };
  expect((await trial(spec({ usd: 0.08 }), { settings })).error).toContain('PROOFRUN_PRICES');
  expect(server.seen).toHaveLength(0);

  // At this price, each turn costs five cents.
  process.env.PROOFRUN_PRICES = '{"m": {"input": 0, "output": 1000}}';
  expect(await trial(spec({ usd: 0.08 }), { settings })).toMatchObject({
    status: 'timeout',
    reason: 'budget',
    usage: { usd: 0.1 },
  });
  expect((await trial(spec(), { settings: { ...settings, budget: 0.04 } })).error).toContain('budget');
  expect(server.seen).toHaveLength(3);
});

test('a goal drafted with three columns is no success with two', async ({ model, serve }) => {
  const { url } = await serve({ '/': PRICES });
  const draft = {
    calls: [
      {
        name: 'draft',
        input: { columns: Object.entries({ ...COLUMNS, origin: 'text' }).map(([name, type]) => ({ name, type })) },
      },
    ],
  };
  const acts = inTurn(
    call('collect', { headers: { item: 'Item', price: 'Price' } }),
    call('finish', { status: 'success' }),
  );
  const { env } = await model((seen) => (seen.index === 0 ? draft : acts(seen)));
  const goal = `List everything at ${url} with its item, price and origin.`;
  const cwd = writeFiles(test.info().outputPath(), { '.env': `OPENAI_BASE_URL=${env.OPENAI_BASE_URL}` });
  const { stdout, code } = await proofrun(['run', goal, '--model', 'openai-chat:m', '--json'], { cwd });
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { claimed: 'success', status: 'partial' }]);
});

// This script repeats what SmolLM2-360M did in `npm run test:model`.
test('a model that guesses numbers, then repeats a click and never finishes, ends in a valid record', async ({
  model,
  serve,
  trial,
}) => {
  const { url } = await serve({ '/': readFileSync(join(root, 'tests/models/local/library.html'), 'utf8') });
  const server = await model(inTurn(...[2, 2, 1, 1].map((target) => call('click', { target }))));
  const spec = {
    task: { goal: 'When does it close?', url, limits: { steps: 4 } },
    expect: { answer: { contains: '16:30' } },
  };
  const record = await trial(spec, { settings: { model: 'openai-chat:m' } });
  expect(record).toMatchObject({ outcome: 'fail', status: 'timeout', reason: 'steps', falseSuccess: false });
  expect(server.seen[1].text).toContain('no control #2');
  expect(server.seen[3].text).toContain('last step');
});
