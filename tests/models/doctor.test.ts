// Runs `proofrun doctor` on a sound project and on broken ones.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { proofrun, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/model-test.ts';
import { call, inTurn } from '../support/model.ts';
import { FINISH, playbookText } from '../support/trial.ts';

const spec = (more = '') =>
  `task:\n  goal: List them.\n  url: /\n  columns: { item: text }\n${more}expect:\n  rows: a.csv\n`;
const SOUND = {
  'evals/a.eval.yaml': spec(),
  'evals/a.csv': 'item\nTea\n',
  'evals/a.playbook.yaml': playbookText([FINISH]),
};
/** A browser that is not there costs no launch, which keeps the tests of other checks quick. */
const NO_BROWSER = { PROOFRUN_BROWSER: '/no/such/browser' };

async function doctor(cwd, args, env) {
  const { code, stdout } = await proofrun(['doctor', '--json', ...args], { cwd, env });
  const checks = JSON.parse(stdout).checks.map(({ name, outcome, message }) => [name, `${outcome}: ${message}`]);
  return { code, ...Object.fromEntries(checks) };
}

function nameColour({ pictures: [{ bytes }] }) {
  const [red, green, blue] = PNG.sync.read(bytes).data;
  const colour = { '255,0,0': 'red', '0,160,0': 'green', '0,0,255': 'blue', '255,255,0': 'yellow' }[
    [red, green, blue].join()
  ];
  return call('finish', { status: 'success', summary: `It is ${colour}.` });
}

test("a sound project passes, and its config's model gets one call and one picture", async ({ model }, testInfo) => {
  const server = await model(inTurn(call('scroll'), nameColour));
  const cwd = writeProject(testInfo.outputPath(), {
    ...SOUND,
    'evals/a.eval.yaml': spec('  secrets: { pin: { env: SHOP_PIN } }\n'),
    'playwright.config.ts': `process.env.SHOP_PIN = 'a long passphrase 7'; console.log('Loaded');
export default { use: { proofrun: { model: 'anthropic' } }, build: { external: ['**/dist/**'] } };`,
  });
  expect(await doctor(cwd, ['--model'], server.env)).toMatchObject({
    code: 0,
    browser: expect.stringMatching(/^pass: Chromium \d/),
    config: 'pass: playwright.config.ts finds 1 test',
    specs: 'pass: 1 spec loaded',
    model: expect.stringMatching(/^pass: .*called scroll.*\$0\.0009/),
    picture: expect.stringMatching(/^pass: It saw/),
  });
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual([0, 1]);
});

test('every fault is reported at once, and no model is asked without --model', async ({ model }, testInfo) => {
  const server = await model(() => call('scroll'));
  const cwd = writeProject(testInfo.outputPath(), {
    ...SOUND,
    'playwright.config.ts': `throw new Error('No such fixture');`,
    'evals/b.eval.yaml': spec().replace('a.csv', 'missing.csv'),
    'evals/c.eval.yaml': spec('  secrets: { pin: { env: SHOP_PIN } }\n'),
  });
  const env = { ...server.env, ...NO_BROWSER, PROOFRUN_MODEL: 'openai:m', PROOFRUN_BUDGET: '1' };
  expect(await doctor(cwd, [], env)).toMatchObject({
    code: 1,
    browser: expect.stringMatching(/^fail: PROOFRUN_BROWSER/),
    config: expect.stringMatching(/^fail: .*No such fixture/),
    settings: expect.stringMatching(/^fail: .*PROOFRUN_PRICES/),
    specs: expect.stringMatching(/^fail: .*b\.eval\.yaml.*missing\.csv[^]*c\.eval\.yaml.*SHOP_PIN is not set/),
  });
  expect(server.requests).toEqual([]);
});

test('a model that calls no tool fails, and one that cannot see fails only if it must see @slow', async ({ model }) => {
  // This folder has no Playwright config above it.
  const cwd = mkdtempSync(join(tmpdir(), 'proofrun-doctor-'));
  const blind = inTurn(call('scroll'), { status: 400, body: { error: { message: 'No images' } } });
  for (const [name, script, expected] of [
    ['openai:m', () => ({ text: 'Hello' }), { model: expect.stringMatching(/^fail: .*no usable tool call/) }],
    ['openai:m', blind, { picture: expect.stringMatching(/^fail: .*No images.*PROOFRUN_VISION/) }],
    ['openai-chat:m', blind, { picture: expect.stringMatching(/^warn: .*No images/) }],
  ]) {
    const server = await model(script);
    expect(await doctor(cwd, ['--model', name], { ...server.env, ...NO_BROWSER })).toMatchObject(expected);
  }
  rmSync(cwd, { recursive: true });
});

test('a config that turns vision off has its model tried with no picture @slow', async ({ model }, testInfo) => {
  const server = await model(() => call('scroll'));
  const config = `export default { use: { proofrun: { model: 'anthropic', vision: 'off' } }, build: { external: ['**/dist/**'] } };`;
  const cwd = writeProject(testInfo.outputPath(), { ...SOUND, 'playwright.config.ts': config });
  const { picture } = await doctor(cwd, ['--model'], { ...server.env, ...NO_BROWSER });
  expect(picture).toMatch(/^pass: None was sent/);
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual([0, 0]);
});
