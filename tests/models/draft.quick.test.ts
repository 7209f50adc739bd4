// A model's draft decides what a goal requires. Code finds only the start address.
import { draftTask, taskFromGoal } from '#agent/planners/index';
import { expect, test } from '../support/model-test.ts';
import { PROVIDERS } from '../support/model.ts';

const ADDRESSES = {
  'Get the top 5 stories from news.example.com with their title and URL, as a CSV.': 'https://news.example.com',
  'List the last ten pull requests at https://code.test/a/b. Columns: number, author.': 'https://code.test/a/b',
  'Download the CSV (see https://site.test/screenshot).': 'https://site.test/screenshot',
  'Sign in as a@example.com and take a screenshot.': undefined,
};

test('without a model, a goal gives its start address and no requirements', () => {
  for (const [goal, url] of Object.entries(ADDRESSES)) expect.soft(taskFromGoal(goal)).toEqual({ goal, url });
});

const goal = 'Find 3 bedroom flats in Leeds with price and address, like the one in my screenshot.';
const { signal } = new AbortController();

for (const provider of PROVIDERS)
  test(`${provider}: the draft alone decides, and the goal is not reworded`, async ({ model }) => {
    const columns = [{ name: 'price', type: 'money' }];
    const server = await model(() => ({ calls: [{ name: 'draft', input: { columns, evidence: ['csv'] } }] }));
    const { task, usage } = await draftTask({ model: `${provider}:m` }, goal, signal);
    expect(task).toEqual({ goal, columns: { price: 'money' }, evidence: ['csv'] });
    expect([usage.outputTokens, server.seen[0].text]).toEqual([50, goal]);
  });

test('a model that gives no draft is asked twice, and then the task has no requirements', async ({ model }) => {
  const server = await model(() => ({ text: 'Here are five stories.' }));
  expect((await draftTask({ model: 'openai-chat:m' }, goal, signal)).task).toEqual({ goal });
  expect(server.seen).toHaveLength(2);
});
