// The vision option in whole trials: what a model is offered and shown, and what becomes of values that it saw.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveSettings } from '#harness/actors/settings';
import { expect, test } from '../support/model-test.ts';
import { call, inTurn } from '../support/model.ts';

const CANVAS = `<h1>Code</h1><canvas></canvas><button onclick="pen.fillRect(x += 9, 50, 5, 5)">Draw</button>
<button>Idle</button><script>x = 0; pen = document.querySelector('canvas').getContext('2d'); pen.fillText('K-417', 9, 20)</script>`;
const finish = (rows) => call('finish', { status: 'success', summary: 'Done.', rows });

async function run({ serve, trial }, settings, columns) {
  const { url } = await serve({ '/': CANVAS });
  return trial({ task: { goal: 'Read the code.', url, columns }, expect: { status: 'success' } }, { settings });
}

test('a value is unverified if the model looked, and invented if it did not', async ({ model, serve, trial }) => {
  const rows = [{ title: 'Code', code: 'K-417' }];
  const columns = { title: 'text', code: 'text' };
  const server = await model(inTurn(call('look'), finish(rows)));
  const record = await run({ serve, trial }, { model: 'anthropic:m' }, columns);
  const { events, dir } = record;
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual([0, 1]);
  const { picture } = events.findLast(({ type }) => type === 'observe');
  expect(readFileSync(join(dir, picture)).equals(server.seen[1].pictures[0].bytes)).toBe(true);
  expect(record).toMatchObject({ status: 'success', rows: [{ title: { how: 'stated' }, code: { how: 'seen' } }] });
  expect(record.findings).toEqual([expect.stringContaining('unverified')]);

  const blind = await model(inTurn(finish(rows)));
  expect((await run({ serve, trial }, { model: 'openai-chat:m' }, columns)).falseSuccess).toBe(true);
  expect(JSON.stringify(blind.seen[0].body)).not.toMatch(/\blook\b/);
});

test('an unknown vision is refused', () => {
  expect(() => resolveSettings({ vision: 'on' })).toThrow(/PROOFRUN_VISION.*ask, always or off/);
});

test('always shows each turn, and the prompt names only the tools on offer', async ({ model, serve, trial }) => {
  const server = await model(inTurn(call('hover', { target: 'Code' }), finish()));
  await run({ serve, trial }, { model: 'openai:m', vision: 'always' });
  expect(server.seen.map(({ pictures }) => pictures.length)).toEqual([1, 1]);
  expect(server.seen[0].text).toMatch(/Steps: at most \d+/);
  expect(server.seen[1].text).toContain('The mouse is over heading "Code"');
  expect(JSON.stringify(server.seen[0].body)).not.toMatch(/\bcollect\b/);
});

test('a repeated click is a loop only if the pixels stay the same too', async ({ model, serve, trial }) => {
  for (const [name, reason] of [
    ['Draw', null],
    ['Idle', 'loop'],
  ]) {
    await model((seen) => (seen.turn < 5 ? call('click', { target: seen.control(name) }) : finish()));
    expect((await run({ serve, trial }, { model: 'anthropic:m' })).reason).toBe(reason);
  }
});
