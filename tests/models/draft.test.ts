// A task from a bare goal: what code reads, and what it adds to a model's draft.
import { draftTask, taskFromGoal } from '#agent/planners/index';
import { expect, test } from '../support/model-test.ts';
import { PROVIDERS } from '../support/model.ts';

const GOALS = {
  'Get the top 5 stories from news.example.com with their title, URL and points, as a CSV.': [
    'title url points',
    5,
    'csv',
    'https://news.example.com',
  ],
  'List the last ten merged pull requests at https://code.test/a/b. Columns: number, author, merged by. Take a screenshot of each.':
    ['number author merged_by', 10, 'screenshot-per-row', 'https://code.test/a/b'],
  'Find the 3 cheapest stays (name, price, rating) and take a screenshot': ['name price rating', 3, 'screenshot'],
  'Extract the name, founder and year of each company.': ['name founder year'],
  'List every product with name, price and stock': ['name price stock'],
  'List the invoices with the columns invoice, vendor and amount': ['invoice vendor amount'],
  'Make a table with item, price and origin columns. No screenshots.': ['item price origin'],
  'Get the revenue and net income for the last 3 years': ['revenue net_income'],
  'List the top 3 hotels for each city, with name and price': ['name price'],
  'Sign in as a@example.com with {{password}} and list every invoice.': [],
  'Log in with email and password, then tell me my balance': [],
  'Compare these companies: Apple, Microsoft and Nvidia': [],
  'Fill in the fields name and email': [],
  'Download the CSV (see https://site.test/screenshot).': [
    undefined,
    undefined,
    'download',
    'https://site.test/screenshot',
  ],
};

test('code reads columns, counts, evidence and addresses, and leaves out what is doubtful', () => {
  for (const [goal, [columns, rowCount, evidence, url]] of Object.entries(GOALS)) {
    const task = taskFromGoal(goal);
    const found = {
      ...task,
      columns: task.columns && Object.keys(task.columns).join(' '),
      evidence: task.evidence?.join(),
    };
    expect.soft(found).toEqual({ goal, columns, rowCount, evidence, url });
  }
});

const goal = 'Get the top 5 stories with their title, link and points, and a screenshot.';
const { signal } = new AbortController();

for (const provider of PROVIDERS)
  test(`${provider}: what a draft drops is put back, and the goal is not reworded`, async ({ model }) => {
    const columns = [
      { name: 'story_title', type: 'text' },
      { name: 'url', type: 'url' },
    ];
    const server = await model(() => ({ calls: [{ name: 'draft', input: { columns } }] }));
    const { task, usage } = await draftTask({ model: `${provider}:m` }, goal, signal);
    expect(task).toEqual({
      goal,
      columns: { story_title: 'text', url: 'url', points: 'text' },
      rowCount: 5,
      evidence: ['screenshot'],
    });
    expect([usage.outputTokens, server.seen[0].text]).toEqual([50, goal]);
  });

test('a model that gives no draft is asked twice, and then code drafts alone', async ({ model }) => {
  const server = await model(() => ({ text: 'Here are five stories.' }));
  expect((await draftTask({ model: 'openai-chat:m' }, goal, signal)).task).toEqual(taskFromGoal(goal));
  expect(server.seen).toHaveLength(2);
});
