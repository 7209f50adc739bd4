// The suite against Django's admin. `npm run test:django` starts the shop and sets SHOP_URL.
import { defineConfig } from '@playwright/test';

export default defineConfig({
  fullyParallel: true,
  workers: 2,
  outputDir: process.env.TEST_OUTPUT ?? '../../test-results/django',
  reporter: '../../dist/harness/playwright/reporter.js',
  build: { external: ['**/dist/**'] },
  projects: [
    { name: 'evals', testMatch: 'evals.spec.ts', use: { baseURL: process.env.SHOP_URL } },
    { name: 'repair', testMatch: 'repair.spec.ts', timeout: 900_000 },
  ],
});
