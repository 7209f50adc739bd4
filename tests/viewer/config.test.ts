// What the viewer and the commands take from the Playwright config.
import { join } from 'node:path';
import { connect } from '../mcp/client.ts';
import { config } from '../report/project.ts';
import { proofrun, writeFiles } from '../support/cli.ts';
import { FINISH } from '../support/trial.ts';
import { expect, test } from './viewer.ts';

const offersLook = ({ seen }) => /\blook\b/.test(JSON.stringify(seen[0].body));

test.beforeEach(({ project, site }) => {
  const use = { baseURL: site.url, extraHTTPHeaders: { 'x-team': 'qa' }, proofrun: { vision: 'off', agent: 'false' } };
  writeFiles(project, {
    'playwright.config.ts': config({ use }),
    'evals/home.eval.yaml': 'task: { goal: Read it., url: / }\nexpect: { status: success }',
  });
});

test("a trial that the viewer starts gets the config's browser settings and vision @slow", async ({
  viewer,
  model,
  site,
}) => {
  const { call } = await viewer(['serve'], { ...model.env, PROOFRUN_VISION: 'ask' });
  await call('trials', { preset: 'home' });
  await model.reply(FINISH);

  expect([site.requests[0].headers['x-team'], offersLook(model)]).toEqual(['qa', false]);
});

test("run takes the config's vision, and not its agent @slow", async ({ project, model }) => {
  const run = proofrun(['run', 'evals/home.eval.yaml'], {
    cwd: project,
    env: { ...model.env, PROOFRUN_VISION: 'ask' },
  });
  await model.reply(FINISH);
  await run;

  expect(offersLook(model)).toBe(false);
});

test('mcp refuses to show pictures that the config forbids', async ({ project, site }) => {
  const mcp = await connect([join(project, 'evals/home.eval.yaml'), '--out', join(project, 'run')]);
  await mcp.call('look');
  await mcp.client.close();
  await mcp.exited;

  expect([mcp.stderr, site.requests]).toEqual([expect.stringContaining('Set PROOFRUN_VISION=off'), []]);
});
