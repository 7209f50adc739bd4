// Starts `proofrun serve` on a small project, with a model whose every reply the test gives.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { cleanEnv, root, writeProject } from '../support/cli.ts';
import { COLLECT, COLUMNS, expect, FINISH, playbookText, PRICES, test as base, TRUTH } from '../support/trial.ts';

const PAGE = `${PRICES}<a href="/away">Away</a><p>&lt;img src=x onerror=alert(1)&gt;</p>`;

export const test = base.extend({
  site: async ({ serve }, use) => use(await serve({ '/': PAGE, '/away': 'Elsewhere' })),

  model: async ({ serve }, use) => {
    const waiting = [];
    const { url } = await serve({
      '/chat/completions': (request, response, body) => void waiting.push({ response, body }),
    });
    /** Answers the next request with a call, and returns what that request said. */
    async function reply({ action, ...input }) {
      await expect.poll(() => waiting.length).toBeGreaterThan(0);
      const { response, body } = waiting.shift();
      const call = {
        id: `call_${body.length}`,
        type: 'function',
        function: { name: action, arguments: JSON.stringify(input) },
      };
      const choice = {
        index: 0,
        finish_reason: 'tool_calls',
        message: { role: 'assistant', content: null, tool_calls: [call] },
      };
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices: [choice] }));
      return body;
    }
    await use({ waiting, reply, env: { OPENAI_BASE_URL: url, PROOFRUN_MODEL: 'openai-chat:test' } });
  },

  project: async ({ site }, use, testInfo) => {
    const spec = { task: { goal: 'List the prices.', url: site.url, columns: COLUMNS }, expect: { rows: TRUTH } };
    const steps = [{ action: 'hover', target: { name: 'Away' }, why: 'I look around.' }, COLLECT, FINISH];
    await use(
      writeProject(testInfo.outputPath(), {
        'evals/prices.eval.yaml': stringify(spec),
        'evals/prices.playbook.yaml': playbookText(steps),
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
      return { url, origin, token, call, exited };
    });
    for (const { child } of children) child.kill('SIGINT');
    await Promise.all(children.map(({ exited }) => exited));
  },
});
export { expect };
