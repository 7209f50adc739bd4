// Takes a tab away from the browser's own pages, which load with no request that could be held.
import type { BrowserContext, Frame, Page } from 'playwright';
import type { Ledger } from './ledger.ts';
import { WRONG_SCHEME } from './policy.ts';

const HARMLESS = /^(https?:|about:(blank|srcdoc)|blob:|data:|chrome-error:|chrome:\/\/new-?tab|$)/;

/** Returns the function that ends it. */
export async function guardSchemes(context: BrowserContext, ledger: Ledger): Promise<() => void> {
  const undo: (() => unknown)[] = [];

  async function watch(page: Page): Promise<void> {
    let refused = '';
    const check = (url: string): void => {
      if (HARMLESS.test(url)) return;
      if (url !== refused) ledger.held({ method: 'GET', url, navigation: true }, WRONG_SCHEME);
      refused = url;
      page.goto('about:blank').catch(() => undefined);
    };
    const onFrame = (frame: Frame): void => {
      if (frame === page.mainFrame()) check(frame.url());
    };
    page.on('framenavigated', onFrame);
    undo.push(() => page.off('framenavigated', onFrame));
    check(page.url());

    // Only this event shows the `view-source:` prefix, and it comes before anything has loaded.
    const session = await context.newCDPSession(page);
    undo.push(() => session.detach().catch(() => undefined));
    session.on('Page.frameStartedNavigating', ({ url }) => {
      if (/^(view-source|chrome|devtools):/.test(url)) check(url);
    });
    await session.send('Page.enable');
  }

  const onPage = (page: Page): Promise<void> => watch(page).catch(() => undefined);
  context.on('page', onPage);
  await Promise.all(context.pages().map(onPage));
  return () => {
    context.off('page', onPage);
    for (const each of undo) each();
  };
}
