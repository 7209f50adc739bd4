// Lets a test that imports Playwright's own `test`, such as a sign-in, use the browser that the evals use.
import { existsSync } from 'node:fs';
import { chromium } from 'playwright';

const PRELOAD = `--import=${new URL('./lend-browser-preload.js', import.meta.url).href}`;

/** Call this in the process that starts the workers. Node gives each of them this process's `execArgv`. */
export function lendBrowserToWorkers(): void {
  if (!existsSync(chromium.executablePath()) && !process.execArgv.includes(PRELOAD)) process.execArgv.push(PRELOAD);
}
