// Runs first in each worker. A launch that fails for lack of Playwright's own build is tried with the system's browser.
import { isMainThread } from 'node:worker_threads';
import { errorMessage } from '../../../agent/contract/errors.ts';

// A worker's threads run this file too, and they have no use for Playwright.
if (isMainThread) {
  const { chromium } = await import('playwright');
  const { findBrowser } = await import('./chromium.ts');
  const launch = chromium.launch.bind(chromium);
  chromium.launch = (options) =>
    launch(options).catch((error: unknown) => {
      const [missing] = /Executable doesn't exist at .*/.exec(errorMessage(error)) ?? [];
      const executablePath = missing && findBrowser(missing.includes('headless'));
      if (!executablePath) throw error;
      return launch({ ...options, executablePath });
    });
}
