import { join } from 'node:path';
import { stringify } from 'yaml';
import { readRun } from '#harness/trial/store/runs';
import { demoPassword } from '#sandbox/password';
import { expect, test } from '../evals/support.ts';
import { root, writeFiles } from '../support/cli.ts';
import { connect, numberOf } from './client.ts';

const HEADERS = {
  invoice: 'Invoice no.',
  vendor: 'Vendor',
  issued: 'Issued',
  due: 'Due',
  amount: 'Total',
  status: 'Status',
};
const out = () => test.info().outputPath('run');

function open(sandbox, { limits, files, flags = [], ...spec } = {}) {
  const task = { goal: 'Read the front page.', url: '/hn/news', limits };
  const text = stringify({ task, expect: { answer: { contains: 'a-hidden-answer' } }, ...spec });
  const dir = writeFiles(test.info().outputPath(), { 'a.eval.yaml': text, ...files });
  return connect([join(dir, 'a.eval.yaml'), '--url', sandbox.url, '--out', out(), ...flags]);
}

test('the official client completes the invoices eval, and learns no secret and no verdict', async ({ sandbox }) => {
  const args = [join(root, 'evals/correctness/invoices.eval.yaml'), '--url', sandbox.url, '--out', out()];
  const mcp = await connect(args, { PORTAL_PASSWORD: demoPassword() });
  const tools = JSON.stringify(await mcp.client.listTools());
  const start = await mcp.call('task');
  await mcp.call('type', { target: numberOf('textbox "Email', start), text: 'finance@example.test' });
  await mcp.call('type', { target: numberOf('\\w+ "Password', start), text: '{{password}}' });
  const list = await mcp.call('click', { target: numberOf('button "Sign in', start) });
  await mcp.call('collect', { headers: HEADERS, next: numberOf('link "Next', list) });
  const notes = ['Two vendors use the same invoice number.', 'One invoice is a credit note.'];
  const spent = { 'proofrun/usage': { usd: 0.25 } };
  const finish = await mcp.call('finish', { status: 'success', summary: 'Listed.', notes, confidence: 0.9 }, spent);
  const [trial] = readRun(out());
  const late = await mcp.call('navigate', { url: '/hn/news' });
  await mcp.client.close();

  expect(trial).toMatchObject({ outcome: 'pass', source: 'external', agent: 'mcp', confidence: 0.9 });
  expect(trial.usage).toMatchObject({ usd: 0.25, selfReported: true });
  expect(finish).toEqual({ text: 'Finished. The trial has ended.', isError: false });
  expect(late).toEqual({ text: 'Not run: the trial ended with finish.', isError: true });
  expect(readRun(out())).toEqual([trial]);
  for (const hidden of [demoPassword(), 'PORTAL_PASSWORD', 'invoices.csv', 'notesMention', 'PASS:'])
    expect(tools + mcp.heard + mcp.stderr).not.toContain(hidden);
});

test("a client that disconnects has crashed, and a module's output stays off stdout @slow", async ({ sandbox }) => {
  const files = { 'a.mjs': `export function setup() { process.stdout.write('{"half":'); console.log('Set up.'); }` };
  const mcp = await open(sandbox, { module: 'a.mjs', files });
  await mcp.call('task');
  await mcp.client.close();
  await mcp.exited;

  expect(readRun(out())).toMatchObject([{ outcome: 'fail', status: 'failed', reason: 'crashed' }]);
  expect(mcp.faults).toEqual([]);
  expect(mcp.stderr).toContain('{"half":Set up.');
});

test('a client that idles past the limit has timed out, and the server exits by itself @slow', async ({ sandbox }) => {
  const mcp = await open(sandbox, { limits: { seconds: 1 } });
  await mcp.call('task');
  await mcp.exited;

  expect(readRun(out())).toMatchObject([{ outcome: 'fail', status: 'timeout', reason: 'seconds' }]);
});

test('--condition puts the trial under that condition @slow', async ({ sandbox }) => {
  const conditions = [{ name: 'down', requests: 'GET /hn/news', status: 503 }];
  const mcp = await open(sandbox, { conditions, flags: ['--condition', 'down'] });
  await mcp.call('finish', { status: 'failed', summary: 'The site is down.' });
  await mcp.client.close();

  expect(readRun(out())).toMatchObject([{ condition: 'down', exposed: true }]);
});

test("the harness's error is not told to the client, because it may quote what is expected", async ({ sandbox }) => {
  const files = { 'a.mjs': `export function setup() { throw new Error('The answer is 42.'); }` };
  const mcp = await open(sandbox, { module: 'a.mjs', files });
  const reply = await mcp.call('task');
  await mcp.client.close();

  expect(reply).toEqual({ text: expect.stringContaining('Proofrun could not run it'), isError: true });
  expect(mcp.heard).not.toContain('42');
  expect(readRun(out())).toMatchObject([{ outcome: 'error', error: expect.stringContaining('42') }]);
});
