// The product's own tests. They run the compiled code in dist/, and stay out of the evals' report.
import { defineConfig } from '@playwright/test';
import { launchOptions } from '#harness/run/chromium';

export default defineConfig({
  testMatch: '**/*.test.ts',
  outputDir: process.env.TEST_OUTPUT ?? '../test-results/tests',
  build: { external: ['**/dist/**'] },
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'dot',
  use: { launchOptions: launchOptions() },
});
