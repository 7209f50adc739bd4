// Keeps the agent away from local files, `view-source:` and the browser's own pages, such as chrome://version.
import type { BrowserContext, Frame, Request } from 'playwright';
import { forEveryPage, type Cleanup } from '../cleanup.ts';
import type { Hold, Middleware } from '../middleware.ts';
import { asHttp, isWeb } from '../origins.ts';
import type { StageLog } from '../recorders/log.ts';

const WRONG_SCHEME: Hold = { guard: 'scheme', why: 'only http and https addresses may be opened' };
const HARMLESS = /^(https?:|about:(blank|srcdoc)|blob:|data:|chrome-error:|chrome:\/\/new-?tab|$)/;

/** Only web addresses go on down the chain. Others, such as `blob:`, reach no server and need no further guard. */
export const schemeGuard: Middleware = async ({ url }, next) => {
  if (isWeb(asHttp(url))) return next();
  return /^(file|view-source):/.test(url) ? { kind: 'hold', ...WRONG_SCHEME } : { kind: 'send' };
};

/** Runs in the page before it is parsed, so that the agent can read nothing before the tab is sent to about:blank. */
function emptyBrowserPage(): void {
  if (!['chrome:', 'devtools:', 'file:'].includes(location.protocol)) return;
  window.stop();
  document.documentElement?.remove();
}

/** The browser's own pages load without a request, so a tab that shows one is emptied and sent away. */
export async function blockBrowserPages(context: BrowserContext, log: StageLog, cleanup: Cleanup): Promise<void> {
  const record = (url: string): void => log.held({ method: 'GET', url, navigation: true }, WRONG_SCHEME);
  function onNavigated(frame: Frame): void {
    if (frame.parentFrame() || HARMLESS.test(frame.url())) return;
    record(frame.url());
    frame.goto('about:blank').catch(() => undefined);
  }
  // The headless shell lacks most of these pages, so there the attempt shows up only as a failed request.
  function onFailed(request: Request): void {
    if (request.isNavigationRequest() && /^(chrome|devtools):/.test(request.url())) record(request.url());
  }

  const script = await context.addInitScript(emptyBrowserPage);
  cleanup.add(() => script.dispose());
  context.on('requestfailed', onFailed);
  cleanup.add(() => context.off('requestfailed', onFailed));
  forEveryPage(context, cleanup, {
    add: (page) => onNavigated(page.on('framenavigated', onNavigated).mainFrame()),
    remove: (page) => page.off('framenavigated', onNavigated),
  });
}
