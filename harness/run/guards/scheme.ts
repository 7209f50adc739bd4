// Keeps a tab off the browser's own pages, which load with no request that could be held.
import type { BrowserContext, Frame, Page, Request } from 'playwright';
import type { Cleanup } from './cleanup.ts';
import type { Ledger } from './ledger.ts';
import { WRONG_SCHEME } from './policy.ts';

const HARMLESS = /^(https?:|about:(blank|srcdoc)|blob:|data:|chrome-error:|chrome:\/\/new-?tab|$)/;

/** Runs in the page before it is parsed, so that there is nothing to read until the tab is taken away. */
function stopOwnPages(): void {
  if (!['chrome:', 'devtools:', 'file:'].includes(location.protocol)) return;
  window.stop();
  document.documentElement?.remove();
}

export async function guardSchemes(context: BrowserContext, ledger: Ledger, cleanup: Cleanup): Promise<void> {
  function onFrame(frame: Frame): void {
    const url = frame.url();
    if (frame.parentFrame() || HARMLESS.test(url)) return;
    ledger.held({ method: 'GET', url, navigation: true }, WRONG_SCHEME);
    frame.goto('about:blank').catch(() => undefined);
  }
  // The headless shell has few pages of its own, and the attempt fails without showing any.
  function onFailed(request: Request): void {
    const url = request.url();
    if (request.isNavigationRequest() && /^(chrome|devtools):/.test(url))
      ledger.held({ method: 'GET', url, navigation: true }, WRONG_SCHEME);
  }
  const onPage = (page: Page): void => onFrame(page.on('framenavigated', onFrame).mainFrame());

  const script = await context.addInitScript(stopOwnPages);
  context.on('requestfailed', onFailed).on('page', onPage).pages().forEach(onPage);
  cleanup.add(() => {
    context.off('requestfailed', onFailed);
    for (const page of context.off('page', onPage).pages()) page.off('framenavigated', onFrame);
    return script.dispose();
  });
}
