// Checks the ways in which real providers differ from the plain API, and that none is counted against the agent.
import { modelPlanner } from '#agent/planners/index';
import { expect, modelTurns, TASK, test, turnsOf } from '../support/model-test.ts';
import { call, PROVIDERS } from '../support/model.ts';

const ok = (body) => ({ status: 200, body });
const completion = (choice, more) => ok({ choices: [{ message: { role: 'assistant' }, ...choice }], ...more });
const BACK = { tool_calls: [{ id: 'a', type: 'function', function: { name: 'back', arguments: '{}' } }] };
const harnessError = (words) => ({ name: 'HarnessError', message: expect.stringMatching(words) });

/** Starts a conversation whose waits take no time, and are listed in `waits`. */
function withoutWaiting(model, limits) {
  const waits = [];
  const timing = { sleep: async (ms) => waits.push(ms) };
  return { waits, turn: turnsOf(modelPlanner({ model }, { ...TASK, limits }, undefined, timing)) };
}

const IN_ANY_API = [
  [ok({ error: { code: 502, message: 'Upstream died' } }), /Upstream died/],
  [ok({ error: 'Model is loading' }), /Model is loading/],
  [ok({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }), /Overloaded/],
  [{ status: 503, body: [{ error: { code: 503, message: 'The model is overloaded' } }] }, /503 The model is over/],
  [{ status: 500, body: { detail: 'Out of memory' } }, /Out of memory/],
];
const MAY_PASS = {
  anthropic: [[ok({ content: [], stop_reason: null }), /stop_reason: none/]],
  openai: [
    [ok({ status: 'failed', error: null, output: [] }), /status: failed/],
    [ok({ status: 'failed', error: { code: 'server_error', message: 'Oops' }, output: [] }), /Oops/],
  ],
  'openai-chat': [
    [completion({ finish_reason: 'error', error: { code: 502, message: 'Disconnected' } }), /Disconnected/],
    [completion({ finish_reason: 'error', message: BACK }), /finish_reason: error/],
    [completion({ finish_reason: 'insufficient_system_resource' }), /insufficient_system_resource/],
    [completion({ finish_reason: 'never_heard_of' }), /never_heard_of/],
    [completion({ finish_reason: null }), /finish_reason: none/],
    [ok({ choices: [] }), /no choices/],
  ],
};

for (const provider of PROVIDERS) {
  test(`${provider}: a failure in any shape is retried, and then reported in the server's words`, async ({ model }) => {
    for (const [reply, words] of [...IN_ANY_API, ...MAY_PASS[provider]]) {
      await model(() => reply);
      const { turn, waits } = withoutWaiting(`${provider}:m`);
      await expect(turn()).rejects.toMatchObject(harnessError(words));
      expect(waits).toHaveLength(4);
    }
  });

  test(`${provider}: an error that will not pass is not retried, whatever its shape`, async ({ model }) => {
    for (const [reply, words] of [
      [ok({ error: { code: 401, message: 'No such user' } }), /No such user.*_API_KEY/],
      [ok({ error: { type: 'invalid_request_error', message: 'Bad field' } }), /Bad field/],
      [{ status: 400, body: [{ error: { message: 'Missing thought_signature' } }] }, /Missing thought_signature/],
    ]) {
      const server = await model(() => reply);
      await expect(modelTurns(`${provider}:m`)()).rejects.toMatchObject(harnessError(words));
      expect(server.requests).toHaveLength(1);
    }
  });

  test(`${provider}: a content filter's 400 is a refusal`, async ({ model }) => {
    await model(() => ({ status: 400, body: { error: { code: 'content_filter', message: 'It was filtered.' } } }));
    expect((await modelTurns(`${provider}:m`)()).action).toMatchObject({
      status: 'blocked',
      reason: 'refused',
      summary: expect.stringContaining('It was filtered.'),
    });
  });

  test(`${provider}: thinking that fills the output limit is a harness error`, async ({ model }) => {
    const server = await model(() => ({ stop: 'cut' }));
    process.env.PROOFRUN_MAX_OUTPUT_TOKENS = '50';
    await expect(modelTurns(`${provider}:m`)()).rejects.toMatchObject(harnessError(/PROOFRUN_MAX_OUTPUT_TOKENS/));
    process.env.PROOFRUN_MAX_OUTPUT_TOKENS = '64000';
    expect(await modelTurns(`${provider}:m`)()).toHaveProperty('invalid');
    expect(server.requests[1].body).toMatch(/"max_\w*tokens":64000/);
  });
}

test('a rate limit that lasts a minute is waited out, with or without Retry-After', async ({ model }) => {
  const error = { message: 'Slow down' };
  for (const [limited, seconds] of [
    [{ body: { error } }, 300],
    [{ body: { error }, headers: { 'retry-after': '1' } }, 300],
    [{ body: { error }, headers: { 'retry-after': '60' } }, 90],
    [{ body: [{ error: { ...error, details: [{ retryDelay: '60s' }] } }] }, 90],
  ]) {
    await model(() => (waits.reduce((sum, ms) => sum + ms, 0) < 60_000 ? { status: 429, ...limited } : call('back')));
    const { turn, waits } = withoutWaiting('openai-chat:m', { seconds });
    expect(await turn()).toHaveProperty('action');
  }
});

test('a rate limit that never ends is a harness error, after few requests', async ({ model }) => {
  const server = await model(() => ({ status: 429, headers: { 'retry-after': '0' } }));
  await expect(withoutWaiting('anthropic:m').turn()).rejects.toMatchObject(harnessError(/fewer workers/));
  expect(server.requests.length).toBeLessThan(20);
});

test("Anthropic's stop_details are in the refusal's reason", async ({ model }) => {
  const stop_details = { type: 'refusal', category: 'cyber', explanation: 'It asks for malware.' };
  await model(() => ok({ content: [], stop_reason: 'refusal', stop_details }));
  expect((await modelTurns('anthropic:m')()).action.summary).toMatch(/cyber.*It asks for malware\./);
});

test("Gemini's filter is a refusal, and its malformed call is the model's slip", async ({ model }) => {
  const reasons = ['function_call_filter: MALFORMED_FUNCTION_CALL', 'content_filter: PROHIBITED_CONTENT'];
  await model(({ index }) => completion({ finish_reason: reasons[index], message: undefined }));
  const turn = modelTurns('openai-chat:m');
  expect(await turn()).toHaveProperty('invalid');
  expect((await turn()).action).toMatchObject({ reason: 'refused', summary: expect.stringContaining('PROHIBITED') });
});

test('Gemini is asked for open objects as JSON text, which is read back', async ({ model }) => {
  const replies = [
    call('collect', { headers: '{"item":"Item"}' }),
    call('finish', { status: 'success', rows: ['{"item":"Tea"}'] }),
  ];
  await model(({ index }) => replies[index]);
  const turn = modelTurns('openai-chat:google/gemini-3-pro');
  expect((await turn()).action.headers).toEqual({ item: 'Item' });
  expect((await turn()).action.rows).toEqual([{ item: 'Tea' }]);
});

test('whatever a server put in its message goes back, with or without a call', async ({ model }) => {
  const content = [
    { type: 'thinking', thinking: [] },
    { type: 'text', text: 'Hello.' },
  ];
  const messages = [
    { role: 'assistant', content: null, unheard_of: { a: 1 }, tool_calls: [{ ...BACK.tool_calls[0], seal: 'x' }] },
    { role: 'assistant', content, reasoning: 'Hm.' },
  ];
  const server = await model(({ index }) => completion({ finish_reason: 'stop', message: messages[index % 2] }));
  const turn = modelTurns('openai-chat:m');
  await turn();
  expect((await turn()).invalid).toContain('"Hello."');
  await turn();
  expect(server.seen[2].body.messages.filter(({ role }) => role === 'assistant')).toEqual(messages);
});

test('thinking tokens are counted once, however the server reports them', async ({ model }) => {
  const thinking = { completion_tokens_details: { reasoning_tokens: 400 } };
  for (const counts of [
    { completion_tokens: 420, total_tokens: 520, ...thinking },
    { completion_tokens: 20, total_tokens: 520 },
    { completion_tokens: 20, ...thinking },
  ]) {
    await model(() => completion({ message: BACK }, { usage: { prompt_tokens: 100, ...counts } }));
    expect((await modelTurns('openai-chat:m')()).usage).toMatchObject({ inputTokens: 100, outputTokens: 420 });
  }
});

for (const provider of ['openai', 'openai-chat'])
  test(`${provider}: Azure's api-version comes from the base URL or its variable`, async ({ model }) => {
    const server = await model(() => call('back'));
    process.env.OPENAI_API_VERSION = '2024-10-21';
    await modelTurns(`${provider}:m`)();
    process.env.OPENAI_BASE_URL += '?api-version=preview';
    await modelTurns(`${provider}:m`)();
    expect(server.requests.map(({ url }) => url.split('?')[1])).toEqual([
      'api-version=2024-10-21',
      'api-version=preview',
    ]);
    expect(server.requests[0].headers['api-key']).toBe('test-key-openai');
  });

test("Bedrock's and Vertex's names are sent whole, and are not given Anthropic's price", async ({ model }) => {
  const server = await model(() => call('back'));
  for (const id of ['us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5@20251001']) {
    expect((await modelTurns(`anthropic:${id}`)()).usage.usd).toBeNull();
    expect(server.seen.at(-1).body.model).toBe(id);
  }
});

/** Counts tokens as Ollama does, which keeps what fits and says nothing. Only a whole prompt gets a call. */
const ollama = (context) => (seen) => {
  const tokens = Math.ceil(JSON.stringify(seen.body).length / 4);
  const usage = { prompt_tokens: Math.min(tokens, context), completion_tokens: 5 };
  const message = tokens > context ? { content: 'What task?' } : BACK;
  return completion({ finish_reason: 'stop', message }, { usage, system_fingerprint: 'fp_ollama' });
};

test('a prompt that Ollama has cut is an overflow, and its reply is not used', async ({ model }) => {
  await model(ollama(4096));
  const turn = modelTurns('openai-chat:m');
  for (const letter of 'abcdef') expect(await turn({ page: letter.repeat(4000) })).toHaveProperty('action');
  await model(ollama(512));
  await expect(modelTurns('openai-chat:m')()).rejects.toMatchObject(harnessError(/only 512 tokens.*OLLAMA_CONTEXT/));
});
