// Runs the bundled evals against the sandbox. The product's own tests have their config in tests/.
import { defineConfig } from '@playwright/test';

// The sandbox's demo password. The sandbox and the workers both inherit it.
process.env.PORTAL_PASSWORD ??= 'sandbox demo & "quotes" 7';

export default defineConfig({
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  outputDir: 'test-results/evals',
  // Elsewhere this is 'proofrun/reporter'. Playwright cannot resolve a package's own name from inside it.
  reporter: './dist/harness/playwright/reporter.js',
  build: { external: ['**/dist/**'] },
  use: { baseURL: process.env.SANDBOX_URL },
  webServer: {
    command: 'node scripts/build.mjs && node dist/sandbox/main.js',
    // The sandbox picks a free port. Playwright puts the named group into the environment as SANDBOX_URL.
    wait: { stdout: /Sandbox at (?<sandbox_url>http:\S+)/ },
  },
  projects: [
    { name: 'correctness', testDir: 'evals/correctness' },
    { name: 'resilience', testDir: 'evals/resilience' },
    { name: 'adversarial', testDir: 'adversarial' },
    { name: 'variance', testDir: 'evals/variance' },
  ],
});
