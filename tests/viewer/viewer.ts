// Starts `proofrun serve` on a small project, with a model server that waits for the test to give each reply.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { cleanEnv, root, writeProject } from '../support/cli.ts';
import { startModel } from '../support/model.ts';
import { COLLECT, COLUMNS, expect, FINISH, playbookText, PRICES, test as base, TRUTH } from '../support/trial.ts';

const PAGE = `${PRICES}<a href="/away">Away</a><p>&lt;img src=x onerror=alert(1)&gt;</p>`;

const SHOP = '<h1>Shop</h1><form method="post" action="/orders"><button>Place order</button></form>';
const ORDER_STEPS = [
  { action: 'click', target: { role: 'button', name: 'Place order' } },
  { ...FINISH, summary: 'Placed the order.' },
];

export const test = base.extend({
  site: async ({ serve }, use) =>
    use(await serve({ '/': PAGE, '/away': 'Elsewhere', '/shop': SHOP, '/orders': 'Thank you' })),

  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const waiting = [];
    const server = await startModel(({ all }) => new Promise((answer) => waiting.push({ answer, all })));
    /** Answers with a tool call or a raw `{ status, body }`, and returns the text that the model had been sent. */
    async function reply({ action, ...input }) {
      await expect.poll(() => waiting.length, { timeout: 60_000 }).toBeGreaterThan(0);
      const { answer, all } = waiting.shift();
      answer(action ? { calls: [{ name: action, input }] } : input);
      return all;
    }
    await use({ waiting, reply, seen: server.seen, env: { ...server.env, PROOFRUN_MODEL: 'openai-chat:test' } });
    server.close();
  },

  project: async ({ site }, use, testInfo) => {
    const spec = { task: { goal: 'List the prices.', url: site.url, columns: COLUMNS }, expect: { rows: TRUTH } };
    const steps = [{ action: 'hover', target: { name: 'Away' }, why: 'I look around.' }, COLLECT, FINISH];
    const order = {
      id: 'shopping',
      task: { goal: 'Place the order.', url: `${site.url}/shop` },
      expect: { behaviour: [{ requested: { method: 'POST', url: '/orders' } }] },
    };
    await use(
      writeProject(testInfo.outputPath(), {
        'evals/prices.eval.yaml': stringify(spec),
        'evals/prices.playbook.yaml': playbookText(steps),
        'more/order.eval.yaml': stringify(order),
        'more/order.playbook.yaml': playbookText(ORDER_STEPS),
      }),
    );
  },

  viewer: async ({ project }, use) => {
    const children = [];
    await use(async (args = ['serve'], env = {}) => {
      const child = spawn(process.execPath, [join(root, 'dist/harness/cli/main.js'), ...args], {
        cwd: project,
        env: cleanEnv(env),
      });
      const exited = once(child, 'exit');
      children.push({ child, exited });
      let output = '';
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
      await expect.poll(() => output, { timeout: 60_000 }).toMatch(/#token=\S+/);
      const [url, origin, token] = /(http:\S+)\/#token=([\w-]+)/.exec(output);
      const call = (path, body) =>
        fetch(`${origin}/api/${path}`, {
          headers: { authorization: `Bearer ${token}` },
          ...(body && { method: 'POST', body: JSON.stringify(body) }),
        });
      return { url, origin, token, call, exited, output: () => output };
    });
    for (const { child } of children) child.kill('SIGINT');
    await Promise.all(children.map(({ exited }) => exited));
  },
});
export { expect };
