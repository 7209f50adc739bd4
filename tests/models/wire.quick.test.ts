// Replays responses captured from the real APIs. They are in the folder that OUTSIDE_DATA names.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, modelTurns, test } from '../support/model-test.ts';
import { call } from '../support/model.ts';

const folder = join(process.env.OUTSIDE_DATA ?? '', 'wire');
const invalid = (words, usage, more) => ({ invalid: expect.stringContaining(words), usage, ...more });
const dropped = (count) => ({ disclosures: [expect.stringContaining(`${count} calls`)] });
const EXPECTED = {
  'anthropic-200-max-tokens-bedrock': invalid('cut off', { inputTokens: 4, cacheWriteTokens: 18131 }),
  'anthropic-200-parallel-tool-use': invalid('retrieve_entity_info', { outputTokens: 202 }, dropped(4)),
  'anthropic-200-thinking-tool-use': invalid('get_user_country', { inputTokens: 398 }),
  'anthropic-200-tool-use': invalid('get_user_country', { inputTokens: 445 }),
  'anthropic-400-prompt-too-long': /cannot hold.*prompt is too long/,
  'openai-429-insufficient-quota': /quota or credit is spent/,
  'openai-chat-200-length': invalid('cut off', { inputTokens: 79 }),
  'openai-chat-200-parallel-tool-calls': invalid('GetWeatherArgs', { outputTokens: 60 }, dropped(2)),
  'openai-chat-200-refusal': {
    action: { status: 'blocked', reason: 'refused', summary: expect.stringContaining('sorry') },
  },
  'openai-responses-200-reasoning-function-call': invalid('update_plan', { outputTokens: 1926 }),
  'openai-responses-400': /Invalid 'temperature'/,
};

test.skip(!process.env.OUTSIDE_DATA, 'OUTSIDE_DATA is not set');

test('every real body is read rightly, and its reasoning goes back unchanged', async ({ model }) => {
  expect(readdirSync(folder).sort()).toEqual(Object.keys(EXPECTED).map((name) => `${name}.json`));
  for (const [name, expected] of Object.entries(EXPECTED)) {
    const body = readFileSync(join(folder, `${name}.json`), 'utf8');
    const server = await model(({ index }) =>
      index === 0 ? { status: Number(/\d{3}/.exec(name)), body } : call('back'),
    );
    const turn = modelTurns(`${/^(anthropic|openai-chat|openai)/.exec(name)[0]}:m`);
    if (expected instanceof RegExp) {
      await expect(turn(), name).rejects.toThrow(expected);
      expect(server.requests).toHaveLength(1);
      continue;
    }
    expect(await turn(), name).toMatchObject(expected);
    expect(await turn(), name).toMatchObject({ action: { action: 'back' } });
    for (const [, sealed] of body.matchAll(/"(?:signature|encrypted_content)": ?"([^"]+)"/g))
      expect(server.requests[1].body).toContain(sealed);
  }
});
