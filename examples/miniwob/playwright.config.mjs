import { createRequire } from 'node:module';
import { defineConfig } from '@playwright/test';

const { resolve } = createRequire(import.meta.url);

export default defineConfig({
  fullyParallel: true,
  reporter: resolve('proofrun/reporter'),
  build: { external: ['**/dist/**'] },
  use: { baseURL: process.env.MINIWOB_URL },
  webServer: {
    command: `node "${resolve('./serve.mjs')}"`,
    cwd: process.cwd(),
    timeout: 300_000,
    // The server picks a free port. Playwright puts the named group into the environment as MINIWOB_URL.
    wait: { stdout: /MiniWoB\+\+ at (?<miniwob_url>http:\S+)/ },
  },
});
