// Adds the fixture `model(script)`, which starts a strict model server and points the SDKs at it for one test.
import { modelPlanner } from '#agent/planners/index';
import { startModel } from './model.ts';
import { test as base } from './trial.ts';

const isModelVariable = (name) =>
  /^(ANTHROPIC_|OPENAI_|PROOFRUN_(PRICES|MAX_OUTPUT_TOKENS)|(HTTPS?|NO)_PROXY)/i.test(name);

export const test = base.extend({
  model: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const before = { ...process.env };
      const clear = () => {
        for (const name of Object.keys(process.env).filter(isModelVariable)) delete process.env[name];
      };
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
    // The fixture always runs, so that no test can reach a real provider with a developer's key.
    { auto: true },
  ],
});
export { expect } from '@playwright/test';

export const TASK = { goal: 'List the prices.', columns: { item: 'text', price: 'money' } };

/** Returns a function that gives the planner one turn, as the loop would. `page` is the observation's text. */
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

export const modelTurns = (model, task = TASK) => turnsOf(modelPlanner({ model }, task));
