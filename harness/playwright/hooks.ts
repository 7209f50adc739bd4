// Carries what a test's hooks did to its `context` and `page` over to a trial, which acts in a context of its own.
import type { BrowserContext, Page } from '@playwright/test';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Browsers } from '../stage/process/browsers.ts';

/** The methods that change how later pages behave. Some others, such as `routeFromHAR` and `once`, call these. */
const SETTERS = `route unroute unrouteAll routeWebSocket addInitScript exposeBinding exposeFunction
  setExtraHTTPHeaders setGeolocation setOffline grantPermissions clearPermissions setViewportSize emulateMedia
  on addListener removeListener removeAllListeners addLocatorHandler`.split(/\s+/);
const CLOCK_SETTERS = ['install', 'setFixedTime', 'setSystemTime', 'pauseAt', 'resume', 'fastForward', 'runFor'];

type Method = (...args: unknown[]) => unknown;

export class HookCalls {
  private readonly calls: ((page: Page) => unknown)[] = [];
  private context?: BrowserContext;

  watchContext(context: BrowserContext): BrowserContext {
    this.context = context;
    this.watch(context, SETTERS, (page) => page.context());
    this.watch(context.clock, CLOCK_SETTERS, (page) => page.clock);
    return context;
  }

  watchPage(own: Page): Page {
    this.watch(own, SETTERS, (page) => page);
    return own;
  }

  /** Returns browsers whose contexts start with the test's sign-in, and repeat the calls that were made so far. */
  async carryInto(browsers: Browsers): Promise<Browsers> {
    if (!this.context) return browsers;
    const calls = [...this.calls];
    const storageState = await this.context.storageState({ indexedDB: true });
    async function prepare(page: Page): Promise<void> {
      for (const call of calls) await call(page);
    }
    return { ...browsers, use: { ...browsers.use, storageState }, prepare };
  }

  private watch(owner: object, names: string[], counterpart: (page: Page) => object): void {
    for (const name of names.filter((each) => each in owner)) {
      const method = Reflect.get(owner, name) as Method;
      Reflect.set(owner, name, (...args: unknown[]) => {
        this.calls.push((page) => repeat(counterpart(page), name, args));
        return method.apply(owner, args);
      });
    }
  }
}

function repeat(owner: object, name: string, args: unknown[]): unknown {
  if (name === 'addLocatorHandler')
    throw new HarnessError(
      "page.addLocatorHandler cannot hold in a trial, because its locator belongs to the test's page. Use `dismiss` in the playbook.",
    );
  return (Reflect.get(owner, name) as Method).apply(owner, args);
}
