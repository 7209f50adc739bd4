// Checks how a model's name, key and price are read.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describeModel } from '#agent/planners/index';
import { cleanEnv, writeFiles } from '../support/cli.ts';
import { expect, modelTurns, test } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

test('a bad name or a missing key says what to do, and a local server needs no key', () => {
  for (const model of ['gpt-5', 'openai', 'constructor:x'])
    expect(() => describeModel({ model })).toThrow(/Use anthropic:ID/);
  expect(() => describeModel({ model: 'anthropic' })).toThrow(/Set ANTHROPIC_API_KEY/);
  expect(() => describeModel({ model: 'openai-chat:x' })).toThrow(/OPENAI_API_KEY.*OPENAI_BASE_URL/);
  process.env.OPENAI_BASE_URL = 'localhost:8080';
  expect(() => describeModel({ model: 'openai-chat:x' })).toThrow(/OPENAI_BASE_URL is not an http/);
  process.env.OPENAI_BASE_URL = 'http://models.test/v1/?key=hidden';
  expect(describeModel({ model: 'openai-chat:qwen3:8b' })).toMatchObject({
    model: 'openai-chat:qwen3:8b',
    endpoint: 'http://models.test/v1',
    priced: false,
  });
});

test('the environment beats .env.local, which beats .env, and only provider variables are taken', () => {
  const cwd = writeFiles(test.info().outputPath(), {
    '.env':
      '\ufeffexport OPENAI_API_KEY = "low" # mine\r\nnot a line\r\nANTHROPIC_API_KEY=low\r\nOPENAI_ORG_ID=low\r\nAPP_MODE=live\r\n',
    '.env.local': Buffer.from('\ufeffANTHROPIC_API_KEY=local\r\n', 'utf16le'),
  });
  const code = `import { hasKey, loadEnvFiles } from '${import.meta.resolve('#agent/model/keys')}';
    const had = hasKey(); loadEnvFiles(); const e = process.env;
    console.log(String([had, e.OPENAI_API_KEY, e.ANTHROPIC_API_KEY, e.OPENAI_ORG_ID, e.APP_MODE]));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', code], {
    cwd,
    env: cleanEnv({ OPENAI_ORG_ID: 'env' }),
  });
  expect(String(output).trim()).toBe('true,low,local,env,');
});

const usageOf = async (model) => (await modelTurns(model)()).usage;

for (const provider of PROVIDERS)
  test(`${provider}: cached tokens are counted apart, and the cost is unknown until a price is given`, async ({
    model,
  }) => {
    await model(() => call('back'));
    expect(await usageOf(`${provider}:m`)).toMatchObject({
      inputTokens: 100,
      cacheReadTokens: 900,
      cacheWriteTokens: 0,
      outputTokens: 50,
      usd: null,
    });
    process.env.PROOFRUN_PRICES = '{"m": {"input": 10, "output": 100, "cacheRead": 1}}';
    expect((await usageOf(`${provider}:m`)).usd).toBeCloseTo(0.0069, 9);
  });

test('a dated id has its listed price, a file overrides it, and a bad file is named', async ({ model }) => {
  await model(() => call('back'));
  expect((await usageOf('anthropic:claude-haiku-4-5-20251001')).usd).toBeCloseTo(0.00044, 9);
  const dir = writeFiles(test.info().outputPath(), {
    'good.json': '\ufeff{"claude-haiku-4-5": {"input": 0, "output": 0}}',
    'bad.json': '{"m": {"input": 1}}',
  });
  process.env.PROOFRUN_PRICES = join(dir, 'good.json');
  expect((await usageOf('anthropic:claude-haiku-4-5-20251001')).usd).toBe(0);
  process.env.PROOFRUN_PRICES = join(dir, 'bad.json');
  expect(() => describeModel({ model: 'anthropic' })).toThrow(/bad\.json.*output/);
});
