// Runs the example eval with the agent that PROOFRUN_AGENT names. Build first, with `npm run build`.
import { defineConfig } from '@playwright/test';

export default defineConfig({
  outputDir: '../../test-results/conditions',
  reporter: '../../dist/harness/playwright/reporter.js',
  build: { external: ['**/dist/**'] },
});
