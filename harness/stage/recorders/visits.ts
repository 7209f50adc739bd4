// Records a visit for each document that a tab or frame shows.
import type { BrowserContext, Frame, Page, Response } from 'playwright';
import { forEveryPage, type Cleanup } from '../cleanup.ts';
import { isWeb } from '../origins.ts';
import type { StageLog } from './log.ts';
import { withoutFragment } from '../../../agent/values/url.ts';

export interface Visits {
  /** Returns the HTTP status of the latest visit to this address. */
  statusOf(url: string): number | undefined;
  /** Of the tabs that are still open, the one that last went to an address. */
  latestTab(): Page | undefined;
}

export function recordVisits(context: BrowserContext, log: StageLog, cleanup: Cleanup): Visits {
  // The statuses of documents that are not shown yet. The key is the address, because a new popup has no frame yet.
  const loading = new Map<string, number>();
  const visited = new Map<string, number | undefined>();
  const shown = new WeakMap<Frame, { url: string; status?: number }>();
  let tabs: Page[] = [];

  function onResponse(response: Response): void {
    if (response.request().isNavigationRequest()) loading.set(withoutFragment(response.url()), response.status());
  }
  function onNavigated(frame: Frame): void {
    const url = frame.url();
    if (!frame.parentFrame() && url !== 'about:blank')
      tabs = [frame.page(), ...tabs.filter((tab) => tab !== frame.page())];
    if (!isWeb(url)) return void shown.delete(frame);
    const before = shown.get(frame);
    const loadedStatus = loading.get(withoutFragment(url));
    loading.delete(withoutFragment(url));
    if (loadedStatus === undefined && before?.url === url) return;
    // A navigation with no response, such as `pushState`, stays in the same document and keeps its status.
    const status = loadedStatus ?? before?.status;
    shown.set(frame, { url, status });
    visited.set(url, status);
    log.visit(url, status, frame.parentFrame() !== null);
  }

  context.on('response', onResponse);
  cleanup.add(() => context.off('response', onResponse));
  forEveryPage(context, cleanup, {
    add: (page) => page.on('framenavigated', onNavigated).frames().forEach(onNavigated),
    remove: (page) => page.off('framenavigated', onNavigated),
  });
  return { statusOf: (url) => visited.get(url), latestTab: () => tabs.find((tab) => !tab.isClosed()) };
}
