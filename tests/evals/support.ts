// Runs bundled evals in this process, on a sandbox and a browser that the worker's tests share.
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { sharedBrowser } from '#harness/stage/process/browsers';
import { caseForTrial, casesOf } from '#harness/cases/case';
import { runTrial } from '#harness/trial/run';
import { loadSpec } from '#harness/spec/load';
import { demoPassword } from '#sandbox/password';
import { startSandbox } from '#sandbox/server';
import { root } from '../support/cli.ts';

export const bundled = (name) => loadSpec(join(root, 'evals', `${name}.eval.yaml`));
export const liveSpec = () => loadSpec(join(root, 'evals/live/hn-live.yaml'));
export const unmet = ({ checks }) => checks.filter(({ outcome }) => outcome !== 'pass');

export const test = base.extend({
  sandbox: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const sandbox = await startSandbox();
      await use(sandbox);
      await sandbox.close();
    },
    { scope: 'worker' },
  ],
  run: async ({ browser, sandbox }, use, testInfo) => {
    const before = { ...process.env };
    process.env.PORTAL_PASSWORD = demoPassword();
    const browsers = sharedBrowser(undefined, browser);
    const common = { runDir: testInfo.outputPath('run'), baseURL: sandbox.url, browsers };
    await use((spec, { settings, ...rest } = {}) =>
      runTrial(caseForTrial(casesOf(spec), rest.trial ?? 1), {
        ...common,
        settings: { screenshots: false, ...settings },
        ...rest,
      }),
    );
    await browsers.close();
    for (const name of Object.keys(process.env)) if (!(name in before)) delete process.env[name];
  },
});
export { expect } from '@playwright/test';
