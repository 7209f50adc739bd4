// The product's own tests. They run the compiled code in dist/, and stay out of the evals' report.
import { defineConfig } from '@playwright/test';
import { launchOptions } from '#harness/stage/process/chromium';

const QUICK = '**/*.quick.test.ts';
const SLOW = /@slow/;
const use = { launchOptions: launchOptions() };

export default defineConfig({
  outputDir: process.env.TEST_OUTPUT ?? '../test-results/tests',
  build: { external: ['**/dist/**'] },
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // Browser tests often wait for another process, so two cores keep three workers busy.
  workers: 3,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'dot',
  projects: [
    // A quick test that asks for a browser fails, so the tier stays quick.
    {
      name: 'quick',
      workers: 2,
      testMatch: QUICK,
      use: { launchOptions: { executablePath: 'quick tests may not use a browser' } },
    },
    { name: 'browser', testMatch: '**/*.test.ts', testIgnore: QUICK, grepInvert: SLOW, use },
    { name: 'slow', testMatch: '**/*.test.ts', grep: SLOW, use },
  ],
});
