// One tab: what it is loading, what it last loaded, and whether it is still alive.
import type { CDPSession, Dialog, Download, Frame, Page, Request, Response } from 'playwright';

interface TabEvents {
  /** Anything that a wait may depend on. */
  changed: () => void;
  dialog: (dialog: Dialog) => void;
  download: (download: Download) => void;
  popup: (page: Page) => void;
  lost: (tab: Tab) => void;
}

export class Tab {
  readonly page: Page;
  /** Opened early, because a page that spins accepts no new session. */
  readonly cdp: Promise<CDPSession | undefined>;
  /** The page has asked to go elsewhere, and the request has not been seen yet. */
  leaving = false;
  /** It has asked for a new tab, which has not appeared yet. */
  opening = false;
  navigation?: Request;
  /** Scripts and frames that are on their way. */
  readonly parts = new Set<Request>();
  /** A shared worker's script starts as the page's request and ends as the worker's, so its end is never heard here. */
  private readonly workerScripts = new Set<string>();
  response?: Response;
  /** Why the last page load failed. */
  failure?: { url: string; reason: string };
  /** A guard answered in the site's place, so the status is not the site's. */
  refused = false;
  crashed = false;
  /** The last address that it showed. */
  url: string;
  private readonly undo: (() => void)[] = [];

  constructor(page: Page, events: TabEvents) {
    this.page = page;
    this.url = page.url();
    const on = <T>(event: string, listener: (value: T) => void): void => {
      const heard = (value: T): void => {
        listener(value);
        events.changed();
      };
      page.on(event as 'close', heard as () => void);
      this.undo.push(() => page.off(event as 'close', heard as () => void));
    };
    on('request', (request: Request) => this.requested(request));
    on('response', (response: Response) => {
      if (response.request() === this.navigation) this.response = response;
    });
    on('requestfinished', (request: Request) => this.parts.delete(request));
    on('requestfailed', (request: Request) => this.failed(request));
    on('framenavigated', (frame: Frame) => this.arrived(frame));
    on('dialog', events.dialog);
    on('download', (download: Download) => {
      this.opening = this.leaving = false;
      events.download(download);
    });
    on('popup', (popup: Page) => {
      this.opening = false;
      events.popup(popup);
    });
    on('crash', () => {
      this.crashed = true;
      events.lost(this);
    });
    on('close', () => events.lost(this));
    this.cdp = this.connect(() => events.changed()).catch(() => undefined);
  }

  get dead(): boolean {
    return this.crashed || this.page.isClosed();
  }

  private async connect(changed: () => void): Promise<CDPSession> {
    const cdp = await this.page.context().newCDPSession(this.page);
    // These come from the renderer as it happens, well before Playwright hears of a request or a popup.
    cdp.on('Page.windowOpen', () => (this.opening = true));
    cdp.on('Page.frameRequestedNavigation', ({ url, disposition }) => {
      if (disposition === 'currentTab' && url.startsWith('http') && !this.navigation) this.leaving = true;
    });
    cdp.on('Target.targetCreated', ({ targetInfo: { url } }) => {
      this.workerScripts.add(url);
      for (const part of this.parts) if (part.url() === url) this.parts.delete(part);
      changed();
    });
    await cdp.send('Page.enable');
    await cdp.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'shared_worker' }] });
    return cdp;
  }

  private requested(request: Request): void {
    const navigates = request.isNavigationRequest();
    if (!navigates && this.workerScripts.has(request.url())) return;
    if (navigates) this.leaving = false;
    if (navigates && request.frame() === this.page.mainFrame()) {
      this.navigation = request;
      this.failure = undefined;
      this.refused = false;
    } else if (navigates || request.resourceType() === 'script') this.parts.add(request);
  }

  private failed(request: Request): void {
    this.parts.delete(request);
    if (request !== this.navigation) return;
    this.navigation = undefined;
    const reason = request.failure()?.errorText ?? 'no answer';
    // A download, a 204 and a load that another one overtook all end this way.
    if (reason !== 'net::ERR_ABORTED') this.failure = { url: request.url(), reason };
  }

  private arrived(frame: Frame): void {
    this.leaving = false;
    if (frame !== this.page.mainFrame() || frame.url().startsWith('chrome')) return;
    this.url = frame.url();
    // A change of address within the old document says nothing about a load that is still unanswered.
    if (this.navigation && this.response?.request() !== this.navigation && this.url.startsWith('http')) return;
    if (this.navigation) this.parts.clear();
    this.navigation = undefined;
  }

  release(): void {
    for (const undo of this.undo.splice(0)) undo();
    this.cdp.then((cdp) => cdp?.detach()).catch(() => {});
  }
}
