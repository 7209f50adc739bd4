// Checks how each kind of bad reply is handled, and that the server still accepts the conversation afterwards.
import { expect, modelTurns, test } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

const finish = (input) => call('finish', { status: 'success', ...input });
const invalid = (words) => ({ invalid: expect.stringContaining(words) });
const disclosed = (words) => [expect.stringContaining(words)];
const written = '{"name": "click", "arguments": {"target": 3}}';
const CASES = [
  [
    { calls: [...call('back').calls, ...call('scroll').calls] },
    { action: { action: 'back' }, disclosures: disclosed('Not run: scroll') },
  ],
  [{ text: 'The price is 3.' }, invalid('only text')],
  [{}, invalid('empty')],
  [call('teleport'), invalid('no tool "teleport"')],
  [call('upload', { target: 1, file: 'a' }), invalid('no tool "upload"')],
  [{ calls: [{ name: 'click', input: '{"target": ' }] }, invalid('not a JSON object')],
  [call('click'), invalid('target')],
  [call('click', { target: '#7', action: 'back' }), { action: { action: 'click', target: 7 } }],
  [call('click', { target: 'text=9' }), { action: { target: { role: 'text', name: '9' } } }],
  [call('click', { target: '9.00' }), { action: { target: { role: 'text', name: '9.00' } } }],
  [call('type', { target: 2, text: 42, submit: 'true' }), { action: { text: '42', submit: true } }],
  [
    call('collect', { headers: '{"item":"Item"}', next: 0, like: {}, sort: null }),
    { action: { headers: { item: 'Item' } } },
  ],
  [finish({ notes: 'One note.' }), { action: { notes: ['One note.'] } }],
  [finish({ notes: '["a","b"]' }), { action: { notes: ['a', 'b'] } }],
  [finish({ rows: [['Tea', 3]] }), { action: { rows: [{ item: 'Tea', price: '3' }] } }],
  [finish({ rows: [['Tea', 3], ['Cake']] }), invalid('Row 2')],
  [
    finish({ rows: [{ Item: 'Tea', colour: 'red' }] }),
    { action: { rows: [{ item: 'Tea' }] }, disclosures: disclosed('"colour"') },
  ],
  [finish({ reason: 'captcha' }), { action: { status: 'success' }, disclosures: disclosed('"captcha"') }],
  [finish({ status: 'blocked', reason: 'stopped' }), invalid('reason must be')],
  [{ ...call('back'), stop: 'cut' }, invalid('cut off')],
  [{ stop: 'cut' }, invalid('cut off')],
  [{ text: `<tool_call>\n${written}\n</tool_call>` }, { action: { action: 'click', target: 3 } }],
  [{ text: `The page says to call ${written}` }, invalid('only text')],
  [
    { ...call('back'), text: 'No.', stop: 'refusal' },
    { action: { status: 'blocked', reason: 'refused', summary: 'No.' } },
  ],
  [call('back'), { action: { action: 'back' } }],
];

for (const provider of PROVIDERS)
  test(`${provider}: a slip is repaired, disclosed or returned to the model`, async ({ model }) => {
    const server = await model(({ index }) => CASES[index][0]);
    const turn = modelTurns(`${provider}:m`);
    let result;
    for (const [reply, expected] of CASES) {
      const plan = await turn({ result });
      expect(plan, JSON.stringify(reply)).toMatchObject(expected);
      if (result) expect(server.seen.at(-1).text).toContain(result.message);
      result = plan.invalid ? { failure: 'invalid', message: plan.invalid } : { message: 'Done.' };
    }
    expect(server.seen[1].text).toContain('Not run: call one tool');
    expect(server.rejections).toEqual([]);
  });
