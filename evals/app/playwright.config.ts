// Runs the Gitea audit. `npm run test:app` starts Gitea and sets GITEA_URL.
import { defineConfig } from '@playwright/test';

export default defineConfig({
  fullyParallel: true,
  workers: 2,
  outputDir: '../../test-results/app',
  reporter: '../../dist/harness/playwright/reporter.js',
  build: { external: ['**/dist/**'] },
  projects: [{ name: 'app', use: { baseURL: process.env.GITEA_URL } }],
});
