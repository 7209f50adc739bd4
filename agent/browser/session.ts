// The state that all actions share: the tabs, the open dialog, and notices of what the page did by itself.
import type { BrowserContextOptions, Dialog, Page, Request } from 'playwright';
import type { ActOptions, Guards } from '../contract/agent.ts';
import type { LooseMatch, ShownPicture } from '../contract/observation.ts';
import type { Journal } from '../contract/events.ts';
import { taskLimits, type Limits, type Task } from '../contract/task.ts';
import { initScript } from './bridge.ts';
import { Deadlines, ActionError } from './deadline.ts';
import { Downloads } from './downloads.ts';
import { quotePageText } from './observe.ts';
import { isSecondTry } from './recovery.ts';
import type { TrackedRequest } from './requests.ts';
import { catchUp } from './sight/catch-up.ts';
import { Tab } from './tab.ts';

type StorageState = Exclude<BrowserContextOptions['storageState'], string | undefined>;

const DEFAULT_TIMINGS = {
  /** How long settling waits for the page's timers, requests and animations. */
  settleMs: 5000,
  /** The share of an action's time limit that settling may use. Only a request that input began gets all of it. */
  settleShare: 0.5,
  /** How long a navigation that the page has announced may take to start. */
  navigationStartMs: 1000,
  /** A page that does not answer within this time is taken to be stuck. */
  probeSeconds: 1.5,
};
type Timings = typeof DEFAULT_TIMINGS;

export interface BrowserOptions {
  page: Page;
  /** Tabs that are open already, such as those that a module's `prepare` opened. */
  otherTabs?: Page[];
  task: Task;
  journal: Journal;
  guards: Guards;
  signal: AbortSignal;
  stepPictures: boolean;
  /** The matchers of a spec's checks, so that an address means the same in a `wait`. */
  patterns: {
    matchesUrl: (pattern: string, url: string, baseUrl?: string) => boolean;
    matchesRequest: (pattern: string, request: { method: string; url: string }, baseUrl?: string) => boolean;
  };
  /** Opens a page in a new context. It is called after the browser has died. */
  reopen?: (storageState: BrowserContextOptions['storageState']) => Promise<Page>;
  /** Called when another tab becomes the active one. */
  onPage?: (page: Page) => void;
  /** Returns true while a request waits for the operator's approval. Deadlines do not pass during that time. */
  held?: () => boolean;
  timings?: Partial<Timings>;
}

/** Interrupts an action that opened a dialog. The action has not failed: the page is waiting for an answer. */
export class DialogOpened extends Error {}

const MAX_NOTICES = 20;
const MAX_TABS = 20;
const MAX_RECENT_REQUESTS = 2000;
const ignore = (): void => {};

export class Session {
  readonly options: BrowserOptions;
  readonly task: Task;
  readonly journal: Journal;
  readonly guards: Guards;
  readonly limits: Limits;
  readonly timings: Timings;
  readonly deadlines: Deadlines;
  readonly downloads: Downloads;
  /** A running copy of the cookies and local storage, from which the sign-in is restored if the browser dies. */
  readonly signIn: StorageState = { cookies: [], origins: [] };
  /** The addresses at which a tab had to be replaced. Recovery reloads each of them only once. */
  readonly crashedUrls = new Set<string>();
  /** What a playbook asks of the current action. */
  actOptions: ActOptions = {};
  /** What the current action has matched only in part. */
  readonly looseMatches: LooseMatch[] = [];
  /** The requests that have started since the latest action on the page began. */
  readonly recentRequests: TrackedRequest[] = [];
  /** The page loads that have not been checked for a retry. They include a new tab's first, which the tab never sees. */
  readonly loads: Request[] = [];
  /** Closes a dialog that the playbook knows, if one is open. Returns whether it did. */
  dismiss?: (signal: AbortSignal) => Promise<boolean>;
  tabs: Tab[] = [];
  tab: Tab;
  dialog?: Dialog;
  /** The picture that `look` took, until the planner is shown it. */
  picture?: ShownPicture;
  private readonly notices: string[] = [];
  private droppedNotices = 0;
  private readonly waiters = new Set<() => void>();
  private script?: { dispose(): Promise<void> };

  constructor(options: BrowserOptions) {
    this.options = options;
    this.task = options.task;
    this.journal = options.journal;
    this.guards = options.guards;
    this.timings = { ...DEFAULT_TIMINGS, ...options.timings };
    this.limits = taskLimits(options.task);
    this.deadlines = new Deadlines(options.signal, options.held);
    this.downloads = new Downloads(options.journal, () => this.changed());
    this.tab = this.adopt(options.page);
    for (const page of options.otherTabs ?? []) this.adopt(page);
  }

  get page(): Page {
    return this.tab.page;
  }

  /** True while a version 2 playbook acts. Names, headers and rows must then match whole, and nothing is inferred. */
  get exactMatching(): boolean {
    return this.actOptions.exactMatching === true;
  }

  /** True while a version 1 playbook acts. */
  get isVersion1(): boolean {
    return this.actOptions.exactMatching === false;
  }

  /** False for a test's own context, which was in use before the trial and is again afterwards. */
  private get ownsContext(): boolean {
    return this.options.reopen !== undefined;
  }

  /** Installs the in-page script. Call it once for each browser context. */
  async prepare(): Promise<void> {
    this.page.context().on('request', this.onRequest);
    [this.script] = await Promise.all([this.page.context().addInitScript(initScript()), this.tab.cdp]);
    const isNewPage = this.ownsContext && this.page.url() === 'about:blank';
    if (!isNewPage) await catchUp(this.tab);
  }

  private readonly onRequest = (request: Request): void => {
    if (request.isNavigationRequest()) this.loads.push(request);
  };

  adopt(page: Page): Tab {
    const tab = new Tab(page, {
      changed: () => this.changed(),
      dialog: (dialog) => this.onDialog(dialog),
      download: (download) => this.downloads.take(download),
      popup: (popup) => this.onPopup(popup),
      lost: (lost) => this.onTabLost(lost),
    });
    tab.requests.on('start', (tracked) => {
      if (tracked.kind === 'page') this.downloads.latest = undefined;
      if (tracked.kind === 'other') return;
      if (isSecondTry(tracked, this.recentRequests))
        this.reportRecovery(`${this.quote(tracked.request.url())} failed, and was tried again.`);
      if (this.recentRequests.push(tracked) > MAX_RECENT_REQUESTS) this.recentRequests.shift();
    });
    this.tabs.push(tab);
    return tab;
  }

  activate(tab: Tab): void {
    this.tab = tab;
    this.options.onPage?.(tab.page);
  }

  drop(tab: Tab): void {
    tab.release();
    this.tabs = this.tabs.filter((each) => each !== tab);
    if (this.dialog?.page() === tab.page) this.dialog = undefined;
  }

  private onPopup(page: Page): void {
    if (page.isClosed()) return;
    // A link that downloads a file in a new tab leaves that tab empty. The opening tab receives the download.
    if (page.url() === '') return void page.close().catch(ignore);
    if (this.tabs.length >= MAX_TABS) {
      this.notice(`A new tab was closed, because ${MAX_TABS} are open already.`);
      return void page.close().catch(ignore);
    }
    this.activate(this.adopt(page));
    this.notice(`A new tab opened, and is now the active one: tab ${this.tabs.length}.`);
  }

  private onTabLost(tab: Tab): void {
    const other = this.tabs.findLast((each) => each !== tab && !each.dead);
    if (tab !== this.tab) return this.drop(tab);
    if (tab.crashed || !other)
      return this.deadlines.interrupt(new ActionError('crashed', 'The page crashed or was closed.'));
    this.drop(tab);
    this.activate(other);
    this.notice(`The tab closed. Tab ${this.tabs.indexOf(other) + 1} is now the active one.`);
  }

  private onDialog(dialog: Dialog): void {
    const type = dialog.type();
    if (type === 'alert') this.notice(`The page showed an alert: "${this.quote(dialog.message(), 1000)}"`);
    if (type === 'beforeunload') this.notice('The page warned of unsaved changes, and was left.');
    if (type === 'alert' || type === 'beforeunload') return void dialog.accept().catch(ignore);
    this.dialog?.dismiss().catch(ignore);
    this.dialog = dialog;
    this.deadlines.interrupt(new DialogOpened());
  }

  describeDialog(): string {
    return `A ${this.dialog?.type()} dialog is open: "${this.quote(this.dialog?.message() ?? '', 1000)}". Answer it with the dialog action.`;
  }

  /** Makes text from the page safe to put in a message, and removes any secret from it. */
  quote(text: string, length?: number): string {
    return quotePageText(this.guards.redact(text), length);
  }

  notice(text: string): void {
    if (this.notices.includes(text)) return;
    if (this.notices.length < MAX_NOTICES) this.notices.push(text);
    else this.droppedNotices++;
  }

  /** Records a problem that the trial goes on after, and returns the same message. */
  reportRecovery(message: string): string {
    this.journal.emit({ type: 'problem', severity: 'recovering', message });
    return message;
  }

  takeNotices(): string[] {
    const notices = this.notices.splice(0);
    if (this.droppedNotices > 0) notices.push(`There were ${this.droppedNotices} more notices.`);
    this.droppedNotices = 0;
    return notices;
  }

  /** Returns each loose match once, although an action that reads many pages meets it on each. */
  takeLooseMatches(): LooseMatch[] {
    const matches = this.looseMatches.splice(0).map(({ written, exact }) => ({
      written: this.guards.redact(written),
      exact: this.guards.redact(exact),
    }));
    return [...new Map(matches.map((match) => [JSON.stringify(match), match])).values()];
  }

  private changed(): void {
    for (const waiter of this.waiters) waiter();
  }

  /** Tests `condition` after each event in a tab, until it holds. Returns false if `ms` pass first. */
  async until(condition: () => boolean, signal: AbortSignal, ms?: number): Promise<boolean> {
    signal.throwIfAborted();
    if (condition()) return true;
    const met = await new Promise<boolean>((resolve) => {
      const end = (value: boolean): void => {
        clearTimeout(timer);
        this.waiters.delete(check);
        signal.removeEventListener('abort', stop);
        resolve(value);
      };
      const check = (): void => (condition() ? end(true) : undefined);
      const stop = (): void => end(false);
      const timer = ms === undefined ? undefined : setTimeout(stop, ms);
      this.waiters.add(check);
      signal.addEventListener('abort', stop);
    });
    signal.throwIfAborted();
    return met;
  }

  /** This uses deadlines of its own, so that it still works after the trial has been aborted. */
  async close(): Promise<void> {
    const deadlines = new Deadlines();
    const { tab } = this;
    await deadlines.attempt(2, async (signal) => {
      await this.dialog?.dismiss().catch(ignore);
      // An unanswered load would block the page's next user. After an abort, one may not have been reported yet.
      if (tab.navigation || this.options.signal.aborted) await (await tab.cdp)?.send('Page.stopLoading');
      if (!this.options.signal.aborted) await this.until(() => this.downloads.pending === 0, signal);
    });
    for (const each of this.tabs) each.release();
    tab.page.context().off('request', this.onRequest);
    this.downloads.close();
    if (this.ownsContext) return;
    const removal = this.script?.dispose().catch(ignore);
    if (!this.options.signal.aborted) await deadlines.attempt(1, async () => removal);
  }
}
