// Shares one browser among many trials, and starts it again if it dies. Each trial gets a context of its own.
import { isDeepStrictEqual } from 'node:util';
import { chromium, type Browser, type BrowserContextOptions, type LaunchOptions, type Page } from 'playwright';
import { HarnessError, errorMessage } from '../../../agent/contract/errors.ts';
import { launchOptions } from './chromium.ts';
import type { BrowserSource } from '../stage.ts';

const DEFAULT_VIEWPORT = { width: 1280, height: 720 };

/** What a trial inherits from the user's Playwright project. */
export interface Inherited {
  use?: BrowserContextOptions;
  /** How a command agent's own browser is started. */
  choice?: LaunchOptions;
  /** Called with the first page of each new context, before the guards go on. */
  prepare?: (page: Page) => Promise<void>;
}

export interface Browsers extends Inherited {
  get(): Promise<Browser>;
  /** Closes the browser if `get` started it. */
  close(): Promise<void>;
  proxy?: BrowserContextOptions['proxy'];
  remote?: boolean;
}

/** Leaves out a viewport that is only Playwright's default, so that a command agent may still resize its window. */
export function chosenOptions(resolved: BrowserContextOptions, written: { viewport?: unknown }): BrowserContextOptions {
  const { viewport, ...others } = resolved;
  const needsViewport = Boolean(written.viewport ?? resolved.deviceScaleFactor ?? resolved.isMobile);
  return needsViewport || !isDeepStrictEqual(viewport, DEFAULT_VIEWPORT) ? { ...resolved } : others;
}

export async function launchBrowser(given?: LaunchOptions): Promise<Browser> {
  const options = launchOptions({ ...given, handleSIGINT: false, handleSIGTERM: false });
  return chromium.launch(options).catch((error: unknown) => {
    throw new HarnessError(`The browser did not start. Set PROOFRUN_BROWSER to one that does. ${errorMessage(error)}`);
  });
}

/** `first` is a running browser to use until it dies. The caller that started it also closes it. */
export function sharedBrowser(start: () => Promise<Browser> = launchBrowser, first?: Browser): Browsers {
  let current: Promise<Browser | undefined> = Promise.resolve(first);
  return {
    get() {
      const next = current.then((browser) => (browser?.isConnected() ? browser : start()));
      current = next.catch(() => undefined);
      return next;
    },
    async close() {
      const browser = await current;
      if (browser !== first) await browser?.close();
    },
  };
}

export function browserSourceFor(needsOwnBrowser: boolean, browsers: Browsers): BrowserSource {
  const { proxy, remote, choice, use, prepare } = browsers;
  if (needsOwnBrowser) return { kind: 'own', proxy, choice, use, prepare };
  return { kind: 'context', browser: () => browsers.get(), proxy, remote, use, prepare };
}
