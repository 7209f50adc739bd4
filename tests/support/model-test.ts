// A test with `model(script)`: a strict model server that this process's SDKs point at until the test ends.
import { startModel } from './model.ts';
import { test as base } from './trial.ts';

const isOurs = (name) => /^(ANTHROPIC_|OPENAI_|PROOFRUN_PRICES)/.test(name);

export const test = base.extend({
  model: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const before = { ...process.env };
      const clear = () =>
        Object.keys(process.env)
          .filter(isOurs)
          .forEach((name) => delete process.env[name]);
      const servers = [];
      clear();
      await use(async (script) => {
        const server = await startModel(script);
        servers.push(server);
        Object.assign(process.env, server.env);
        return server;
      });
      for (const server of servers) server.close();
      clear();
      Object.assign(process.env, before);
    },
    // Always, so that no test can reach a real provider with a developer's key.
    { auto: true },
  ],
});
export { expect } from '@playwright/test';

export const TASK = { goal: 'List the prices.', columns: { item: 'text', price: 'money' } };

/** Gives a planner its turns as the loop would. `page` is the observation's text. */
export function turnsOf(planner) {
  let step = 0;
  return ({ page = 'A page', signal = new AbortController().signal, wall, notices = [], ...turn } = {}) => {
    const observation = { url: 'http://site.test/', title: 'Site', text: page, fingerprint: page, notices, wall };
    return planner.next(
      { step: ++step, stepsLeft: 300, observation, result: { message: 'Done.' }, messages: [], rowCount: 0, ...turn },
      signal,
    );
  };
}
