import { mkdirSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { runExternalAgent } from '#harness/actors/external';
import { ownPlanner } from '#harness/actors/own-planner';
import { readUsage } from '#harness/actors/usage';
import { loadSecrets } from '#harness/stage/secrets';
import { summariseEvents } from '#harness/trial/store/summarise-events';
import { memoryJournal } from '../support/journal.ts';
import { commandOf, lingeringChild } from './commands.ts';

const { signal } = new AbortController();

/** Runs an agent on a task with no start address, which needs no browser. */
async function run(agent, { usd, budget } = {}) {
  const [task, journal, runDir] = [{ goal: 'Test', limits: { usd } }, memoryJournal(), test.info().outputPath()];
  mkdirSync(runDir, { recursive: true });
  const trial = { trialId: 'a-1', case: 'c', seed: '7' };
  const input = { task, trial, journal, signal, runDir, secrets: loadSecrets(task), stage: {} };
  const claim = await runExternalAgent(agent, input, { budget }).catch(
    (error) => error.claim ?? { error: error.message },
  );
  return { claim, ...summariseEvents(journal.events) };
}

const reporting =
  (...lines) =>
  async ({ report }) => {
    for (const line of lines) report({ type: 'usage', ...line });
    return { status: 'success' };
  };

test('a command that reports usage past limits.usd is ended as timeout (budget)', async () => {
  const child = await lingeringChild();
  const agent = commandOf(`${child.source} say({ type: 'usage', usd: 0.06 }); say({ type: 'usage', usd: 0.06 });`);

  expect(await run(agent, { usd: 0.1 })).toMatchObject({
    claim: { status: 'timeout', reason: 'budget' },
    usage: { usd: 0.12 },
  });
  await child.ended;
});

test('usage that follows the answer counts against the limit too', async () => {
  const agent = commandOf(`say({ type: 'finish', status: 'success' }); say({ type: 'usage', usd: 2 });`);

  expect((await run(agent, { usd: 1 })).claim.reason).toBe('budget');
});

test('usage adds up, is marked as self-reported, and may reach the limit exactly', async () => {
  const agent = reporting({ inputTokens: 5, usd: 0.1 }, { inputTokens: 7, outputTokens: 1, model: null, usd: 0.2 });

  const { claim, usage } = await run(agent, { usd: 0.3 });

  expect(claim.status).toBe('success');
  expect(usage).toMatchObject({ inputTokens: 12, outputTokens: 1, usd: expect.closeTo(0.3), selfReported: true });
});

test("tokens with no cost are priced by the model's name", () => {
  process.env.PROOFRUN_PRICES = '{ "mine": { "input": 2, "output": 10 } }';
  const costs = ['mine', 'openai:mine', 'other'].map(
    (model) => readUsage({ model, inputTokens: 1e6, outputTokens: 1e5 }).usage.usd,
  );
  delete process.env.PROOFRUN_PRICES;

  expect(costs).toEqual([3, 3, null]);
});

for (const line of [{ usd: -1 }, { usd: '0.5' }, { input_tokens: 5 }])
  test(`the usage ${JSON.stringify(line)} makes the cost unknown, with a warning`, async () => {
    const { claim, usage, notes } = await run(reporting({ usd: 1 }, line));

    expect([claim.status, usage.usd]).toEqual(['success', null]);
    expect(notes).toMatchObject([{ text: expect.stringContaining('could not be read') }]);
  });

test('a limit is never passed over in silence', async () => {
  const unpriced = await run(reporting({ inputTokens: 5 }), { usd: 1 });
  const silent = await run(reporting(), { usd: 1 });

  expect(unpriced.claim.error).toContain('limits.usd cannot be held');
  expect(silent.notes).toMatchObject([{ text: 'The agent reported no usage, so limits.usd could not be held.' }]);
});

test("the run's budget ends the trial that passes it, and starts no other", async () => {
  const trials = [];
  for (let count = 0; count < 3; count++) trials.push(await run(reporting({ usd: 0.6 }), { budget: 1 }));

  expect(trials.map(({ claim }) => claim.status ?? claim.error)).toEqual([
    'success',
    ...Array(2).fill(expect.stringContaining('$1.2000 of its budget of $1')),
  ]);
  expect(trials[2].usage).toBeUndefined();
});

test("a planner's usage is marked as self-reported", async () => {
  const planner = ownPlanner(() => ({ next: async () => ({ action: { action: 'back' }, usage: { usd: 1 } }) }));

  expect((await planner.next({}, signal)).usage).toMatchObject({ usd: 1, inputTokens: 0, selfReported: true });
});

test('a confidence from 0 to 1 is kept, and any other is left out with a note', async () => {
  const answer = (confidence) => run(async () => ({ status: 'success', confidence }));

  expect((await answer(0)).claim.confidence).toBe(0);
  expect(await answer(85)).toMatchObject({
    claim: expect.not.objectContaining({ confidence: 85 }),
    notes: [{ text: expect.stringContaining('confidence') }],
  });
});

test('a command is told its trial, its goal and the address of the tools', async () => {
  const agent = commandOf(`const input = await (await import('node:stream/consumers')).json(process.stdin);
    const { PROOFRUN_GOAL, PROOFRUN_MCP_URL } = process.env;
    say({ type: 'finish', status: 'success', summary: [input.trialId, input.case, input.seed, PROOFRUN_GOAL, new URL(input.mcpUrl).href === PROOFRUN_MCP_URL].join() });`);

  expect((await run(agent)).claim.summary).toBe('a-1,c,7,Test,true');
});
