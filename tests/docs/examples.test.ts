// The manual's examples, taken from its pages and run.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'yaml';
import { loadSpec } from '#harness/spec/load';
import { loadPlaybook } from '#harness/spec/playbook';
import { playwright, proofrun, root, writeFiles, writeProject } from '../support/cli.ts';
import { expect, FINISH, playbookText, test } from '../support/trial.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(root, page), 'utf8');

function blocksOf(page, language) {
  const blocks = [...read(page).matchAll(/^```(\w+)(?: title="(.*)")?\n([^]*?)^```/gm)];
  return blocks.filter((block) => !language || block[1] === language).map(([, , title, text]) => ({ title, text }));
}

test('every link and picture in the manual leads somewhere', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, text]) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
      page,
      anchor,
      target: path ? join(dirname(page), path) : page,
    })),
  );
  expect(links.length).toBeGreaterThan(30);
  expect(
    links.filter(
      ({ target, anchor }) => !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
});

test('every YAML example is a valid spec or playbook, or a valid part of one', () => {
  const load = (name, text, loader) => loader(join(writeFiles(test.info().outputPath(), { [name]: text }), name));
  const examples = PAGES.flatMap((page) => blocksOf(page, 'yaml')).flatMap(({ text }) =>
    text.startsWith('target:') ? text.trim().split('\n') : [text],
  );
  for (const { title, text } of PAGES.flatMap((page) => blocksOf(page, 'yaml')))
    if (title?.endsWith('.steps.yaml')) writeFiles(test.info().outputPath(), { [title]: text });
  const values = examples.map((text) => parse(text)).filter(Boolean);
  expect(values.length).toBeGreaterThan(12);
  for (const value of values) {
    const steps = value.target ? [{ action: 'click', ...value }] : value;
    if (Array.isArray(steps)) load('a.playbook.yaml', playbookText([...steps, FINISH]), loadPlaybook);
    else if (value.steps) load('a.playbook.yaml', stringify(value), loadPlaybook);
    else {
      const names = [
        ...Object.keys(value.expect?.rows?.headers ?? value.expect?.rows?.[0] ?? { any: 0 }),
        ...(value.expect?.key ?? []),
        ...(value.expect?.rows?.ignore ?? []),
      ];
      const task = { goal: 'Anything.', columns: Object.fromEntries(names.map((name) => [name, 'prose'])) };
      load('a.eval.yaml', stringify({ task, expect: { status: 'success' }, ...value }), loadSpec);
    }
  }
});

const orders = (row, next = '') =>
  `<h1>Orders</h1><table><tr><th>Order no.</th><th>Date</th><th>Total</th></tr><tr><td>${row.join('</td><td>')}</td></tr></table>${next}`;

test('the examples of a first eval, a planner, an agent and a matrix run as written @slow', async ({ serve }) => {
  const app = await serve({
    '/login': (request, response, body) =>
      new URLSearchParams(body).get('password') === 'correct horse 9'
        ? orders(['A-1001', 'Mar 4, 2026', '$1,250.00'], '<a href="/orders">Next</a>')
        : '<form method="post"><label>Email <input></label><label>Password <input type="password" name="password"></label><button>Sign in</button></form>',
    '/orders': orders(['A-1002', 'Mar 9, 2026', '$18.50']),
    '/invoices':
      '<table><thead><tr><th>Invoice no.</th><th>Total</th></tr></thead><tr><td>INV-7</td><td>$5</td></tr></table>',
  });
  const titled = blocksOf('docs/first-eval.md').filter(({ title }) => title);
  const agents = blocksOf('docs/agents.md', 'ts').map(({ text }, index) => [
    `evals/agent-${index}.spec.ts`,
    `${text}\ntest('agent ${index}', async ({ agent }) => {
      const { status, rows } = await agent.run({ goal: 'List.', url: '/invoices', columns: { invoice: 'text' } });
      test.expect({ status, rows }).toEqual({ status: 'success', rows: [{ invoice: 'INV-7' }] });
    });`,
  ]);
  const cwd = writeProject(test.info().outputPath(), {
    ...Object.fromEntries([...titled.map(({ title, text }) => [title, text]), ...agents]),
    'playwright.config.ts': `export default { workers: 1, reporter: 'line', build: { external: ['**/dist/**'] }, use: { baseURL: '${app.url}' },
      projects: [{ name: 'chromium' }, { name: 'firefox', use: { browserName: 'firefox' }, testMatch: 'evals.spec.ts' }] };`,
    'package.json': '{}',
    'matrix.config.ts': blocksOf('docs/commands.md', 'ts')[0].text.replace(
      'projects:',
      "build: { external: ['**/dist/**'] }, $&",
    ),
  });
  const env = { APP_PASSWORD: 'correct horse 9' };
  const [run, check, matrix] = await Promise.all([
    playwright(['test'], { cwd, env }),
    proofrun(['check', 'evals/orders.eval.yaml'], { cwd, env }),
    playwright(['test', '-c', 'matrix.config.ts', '--list'], { cwd }),
  ]);
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/1 skipped\s+4 passed/) });
  expect(check).toMatchObject({ code: 0 });
  expect(matrix.stdout).toMatch(/\[sonnet\].*orders[^]*\[haiku\].*orders/);
});
