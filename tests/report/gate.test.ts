// What turns a run red and what may lift it, under the real Playwright CLI with a stand-in for the model.
import { expect, test } from '@playwright/test';
import { playwright, proofrun, writeFiles, writeProject } from '../support/cli.ts';
import { startServer } from '../support/serve.ts';
import { COLLECT, config, lastLine, readSummary, shopEval, shopPage } from './project.ts';

let site, cwd, env, first, evals;
const conversations = { wavering: 0, outage: 0 };

function model(_request, response, body) {
  const [, id] = /List the prices for (\w+)/.exec(body);
  const opening = !JSON.parse(body).messages.some(({ role }) => role === 'tool');
  if (opening) conversations[id]++;
  response.setHeader('content-type', 'application/json');
  if (id === 'outage' && conversations[id] > 2)
    return void response.writeHead(401).end('{"error":{"message":"Bad key"}}');
  const short = id === 'wavering' && conversations[id] % 2 === 0;
  const [name, input] = opening
    ? ['collect', { ...COLLECT, ...(short && { limit: 1 }) }]
    : ['finish', { status: 'success', summary: 'Done.' }];
  const call = {
    id: 'call_1',
    type: 'function',
    function: { name, arguments: JSON.stringify({ why: 'To answer.', ...input }) },
  };
  const choices = [{ finish_reason: 'tool_calls', message: { role: 'assistant', content: null, tool_calls: [call] } }];
  return JSON.stringify({ choices, usage: { prompt_tokens: 10, completion_tokens: 5 } });
}

test.describe.configure({ mode: 'default', timeout: 600_000 });

test.beforeAll(async () => {
  test.setTimeout(600_000);
  site = await startServer({ '/v1/chat/completions': model, '*': shopPage('green', '$12.50') });
  env = {
    PROOFRUN_MODEL: 'openai-chat:stand-in',
    OPENAI_BASE_URL: `${site.url}/v1`,
    OPENAI_API_KEY: 'k',
    PROOFRUN_RUN: 'one',
  };
  cwd = writeProject(test.info().outputPath('project'), {
    'playwright.config.ts': config(),
    // Each failed test would cost a new worker and browser. So no test fails, and the gate alone must turn the run red.
    'evals/evals.spec.ts': `import { test, loadEvals } from 'proofrun';
for (const { title, details, run } of loadEvals('evals'))
  test(title, details, ({ _proofrunTrial }, info) => run({ _proofrunTrial }, info).catch(() => {}));`,
    ...shopEval('wavering', site.url, { trials: 5 }),
    ...shopEval('outage', site.url, { trials: 10, gate: { minPassRate: 0.1 } }),
  });
  first = await playwright(['test'], { cwd, env });
  evals = Object.fromEntries(readSummary(cwd, 'reports').evals.map((each) => [each.id, each]));
});
test.afterAll(() => site.close());

test('a model that answers A, B, A, B, A has five conversations and scores 3/5', () => {
  expect(conversations.wavering).toBe(5);
  expect(evals.wavering).toMatchObject({ source: 'live', trials: 5, passed: 3, falseSuccesses: 2, agreement: 0.4 });
});

test('2 passes and 8 provider errors are never 100%', async () => {
  expect(evals.outage).toMatchObject({ passed: 2, errors: 8, passRate: 0.2, verdict: 'inconclusive' });
  expect([first.code, lastLine(first.stdout)]).toEqual([
    1,
    expect.stringMatching(/stand-in at http:.*8 harness errors/),
  ]);
  expect((await proofrun(['stats', 'one', '--report-only'], { cwd })).code).toBe(2);
});

test('report-only mode exits 0 on misses, a filter is not missing trials, and another reporter shows progress', async () => {
  writeFiles(cwd, { 'only.config.ts': config({ reporter: [['dot'], ['proofrun/reporter', { reportOnly: true }]] }) });
  const { code, stdout } = await playwright(['test', '-c', 'only.config.ts', '-g', 'wavering › trial 2'], { cwd, env });
  expect([code, lastLine(stdout)]).toEqual([
    0,
    expect.stringMatching(/^FAIL \(report only\): 0\/1 live trials passed \([^;]*$/),
  ]);
  expect(stdout).not.toContain('✗');
  expect(stdout).toMatch(/1 result of .* did not run again[^]*leaves out 14 earlier trials/);
});
