// One tab: what it is loading, what it last loaded, and whether it is still alive.
import type { CDPSession, Dialog, Download, Frame, Page, Request, Response } from 'playwright';
import { frameSessions } from './bridge.ts';
import { RequestTracker, type TrackedRequest } from './requests.ts';
import { watchSheets } from './sight/sheets.ts';

interface TabEvents {
  /** Called after every event, so that whoever is waiting can test its condition again. */
  changed: () => void;
  dialog: (dialog: Dialog) => void;
  download: (download: Download) => void;
  popup: (page: Page) => void;
  /** The tab crashed or was closed. */
  lost: (tab: Tab) => void;
}

export class Tab {
  readonly page: Page;
  /** This is opened at once, because a page that is stuck in a script accepts no new session. */
  readonly cdp: Promise<CDPSession | undefined>;
  readonly requests: RequestTracker;
  /** The page has asked to navigate, and Playwright has not reported the request yet. */
  expectsNavigation = false;
  /** The page has asked for a new tab, which has not appeared yet. */
  expectsPopup = false;
  /** The page load that is under way. */
  navigation?: Request;
  /** The response to the last page load. */
  response?: Response;
  /** Why the last page load failed. */
  failure?: { url: string; reason: string };
  /** A guard answered the last page load, so its status did not come from the site. */
  refused = false;
  crashed = false;
  /** The last address that the tab showed, not counting the browser's own error page. */
  url: string;
  /** The last page load turned into a download, and Playwright has reported it. */
  private hasDownloaded = false;
  private isReleased = false;
  private readonly listenerRemovers: (() => void)[] = [];

  constructor(page: Page, events: TabEvents) {
    this.page = page;
    this.url = page.url();
    this.requests = new RequestTracker(page);
    this.requests.on('start', (tracked) => this.onRequestStart(tracked)).on('start', events.changed);
    this.listenerRemovers.push(watchSheets(page));
    this.requests.on('update', (tracked) => this.onRequestUpdate(tracked)).on('update', events.changed);
    const on = <T>(event: string, handle: (value: T) => void): void => {
      const listener = (value: T): void => {
        handle(value);
        events.changed();
      };
      page.on(event as 'close', listener as () => void);
      this.listenerRemovers.push(() => page.off(event as 'close', listener as () => void));
    };
    on('framenavigated', (frame: Frame) => this.onNavigated(frame));
    on('dialog', events.dialog);
    on('download', (download: Download) => {
      this.expectsPopup = this.expectsNavigation = false;
      this.hasDownloaded = true;
      events.download(download);
    });
    on('popup', (popup: Page) => {
      this.expectsPopup = false;
      events.popup(popup);
    });
    on('crash', () => {
      this.crashed = true;
      // A crashed page never answers over the protocol, whereas Playwright's call fails at once.
      frameSessions.delete(page.mainFrame());
      events.lost(this);
    });
    on('close', () => events.lost(this));
    this.cdp = this.connect(events.changed).catch(() => undefined);
  }

  get dead(): boolean {
    return this.crashed || this.page.isClosed();
  }

  private async connect(changed: () => void): Promise<CDPSession> {
    const cdp = await this.page.context().newCDPSession(this.page);
    // The renderer sends these two events well before Playwright reports the popup or the request.
    cdp.on('Page.windowOpen', () => (this.expectsPopup = true));
    cdp.on('Page.frameRequestedNavigation', ({ url, disposition }) => {
      if (disposition === 'currentTab' && url.startsWith('http') && !this.navigation) this.expectsNavigation = true;
    });
    cdp.on('Target.targetCreated', ({ targetInfo }) => {
      this.requests.ignoreWorkerScript(targetInfo.url);
      changed();
    });
    await Promise.all([
      cdp.send('Page.enable'),
      cdp.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'shared_worker' }] }),
    ]);
    if (!this.isReleased) frameSessions.set(this.page.mainFrame(), cdp);
    return cdp;
  }

  private onRequestStart({ request, kind }: TrackedRequest): void {
    if (request.isNavigationRequest()) this.expectsNavigation = false;
    if (kind !== 'page') return;
    this.navigation = request;
    this.failure = undefined;
    this.refused = this.hasDownloaded = false;
  }

  private onRequestUpdate({ request, response, state }: TrackedRequest): void {
    if (request !== this.navigation) return;
    if (response) this.response = response;
    if (state !== 'failed') return;
    this.navigation = undefined;
    const reason = request.failure()?.errorText ?? 'no answer';
    // ERR_ABORTED is no failure: a download, a 204 and a load that a newer one replaced all end with it.
    if (reason !== 'net::ERR_ABORTED') this.failure = { url: request.url(), reason };
    // A download may be reported only after its load has ended, so settling waits for it.
    else if (!this.hasDownloaded && response?.status() !== 204) this.expectsNavigation = true;
  }

  private onNavigated(frame: Frame): void {
    this.expectsNavigation = false;
    if (frame !== this.page.mainFrame() || frame.url().startsWith('chrome')) return;
    this.url = frame.url();
    if (!this.navigation) return;
    // The old document can change its own address, as with pushState, while the load is still unanswered.
    if (this.response?.request() !== this.navigation && this.url.startsWith('http')) return;
    this.requests.forgetParts();
    this.navigation = undefined;
  }

  release(): void {
    this.isReleased = true;
    frameSessions.delete(this.page.mainFrame());
    this.requests.close();
    for (const remove of this.listenerRemovers.splice(0)) remove();
    this.cdp.then((cdp) => cdp?.detach()).catch(() => {});
  }
}
