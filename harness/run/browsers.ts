// One browser shared by many trials, each in a context of its own, and started again if it dies.
import { chromium, type Browser, type BrowserContextOptions, type LaunchOptions } from 'playwright';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import type { Actor } from './actor.ts';
import { launchOptions } from './chromium.ts';
import type { BrowserChoice } from './guards/own-browser.ts';
import type { Host } from './stage.ts';

export interface Browsers {
  get(): Promise<Browser>;
  /** Closes what `get` started. */
  close(): Promise<void>;
  proxy?: BrowserContextOptions['proxy'];
  remote?: boolean;
  choice?: BrowserChoice;
}

async function launch(options: LaunchOptions): Promise<Browser> {
  const full = launchOptions(options);
  return chromium.launch(full).catch((error: unknown) => {
    throw new HarnessError(`The browser did not start. Set PROOFRUN_BROWSER to one that does. ${messageOf(error)}`);
  });
}

/** `start` replaces the usual launch. `first` is a browser that someone else started and will close. */
export function sharedBrowser(
  start: () => Promise<Browser> = () => launch({ handleSIGINT: false, handleSIGTERM: false }),
  first?: Browser,
): Browsers {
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

export function hostFor(actor: Actor, browsers: Browsers): Host {
  const { proxy, remote, choice } = browsers;
  if ('run' in actor && actor.isCommand) return { kind: 'own', proxy, choice };
  return { kind: 'context', browser: () => browsers.get(), proxy, remote };
}
