// The state that all actions share: the tabs, the open dialog, and what has happened unasked.
import type { BrowserContextOptions, Dialog, Page } from 'playwright';
import type { Guards } from '../contract/agent.ts';
import type { Journal } from '../contract/events.ts';
import { limitsOf, type Limits, type Task } from '../contract/task.ts';
import { initScript } from './bridge.ts';
import { Deadlines, Trouble } from './deadline.ts';
import { Downloads } from './downloads.ts';
import { quotable } from './observe.ts';
import { Tab } from './tab.ts';

type SignIn = Exclude<BrowserContextOptions['storageState'], string | undefined>;

export interface BrowserOptions {
  page: Page;
  task: Task;
  journal: Journal;
  guards: Guards;
  signal: AbortSignal;
  stepPictures: boolean;
  /** A page in a new context, after the browser has died. */
  reopen?: (storageState: BrowserContextOptions['storageState']) => Promise<Page>;
  /** The active page changed. */
  onPage?: (page: Page) => void;
  /** Whether a request is waiting for the operator, which is no fault of the page's. */
  held?: () => boolean;
}

/** Not a failure: the action has done its part, and the page now waits for an answer. */
export class DialogOpened extends Error {}

const NOTICES_KEPT = 20;
const MOST_TABS = 20;
const ignore = (): void => {};

export class Session {
  readonly options: BrowserOptions;
  readonly task: Task;
  readonly journal: Journal;
  readonly guards: Guards;
  readonly limits: Limits;
  readonly deadlines: Deadlines;
  readonly downloads: Downloads;
  /** Kept up to date, because a dead browser cannot be asked for it. */
  readonly signIn: SignIn = { cookies: [], origins: [] };
  tabs: Tab[] = [];
  tab: Tab;
  dialog?: Dialog;
  private notices: string[] = [];
  private unlisted = 0;
  private readonly waiters = new Set<() => void>();
  private script?: { dispose(): Promise<void> };

  constructor(options: BrowserOptions) {
    this.options = options;
    ({ task: this.task, journal: this.journal, guards: this.guards } = options);
    this.limits = limitsOf(options.task);
    this.deadlines = new Deadlines(options.signal, options.held);
    this.downloads = new Downloads(options.journal, () => this.changed());
    this.tab = this.adopt(options.page);
  }

  get page(): Page {
    return this.tab.page;
  }

  /** Once for each context. */
  async prepare(): Promise<void> {
    [this.script] = await Promise.all([this.page.context().addInitScript(initScript()), this.tab.cdp]);
  }

  adopt(page: Page): Tab {
    const tab = new Tab(page, {
      changed: () => this.changed(),
      dialog: (dialog) => this.opened(dialog),
      download: (download) => this.downloads.take(download),
      popup: (popup) => this.popped(popup),
      lost: (lost) => this.lost(lost),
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

  private popped(page: Page): void {
    if (page.isClosed()) return;
    // A link that opens a file in a new tab leaves one that never gets a document. The download is the opener's.
    if (page.url() === '') return void page.close().catch(ignore);
    if (this.tabs.length >= MOST_TABS) {
      this.notice(`A new tab was closed, because ${MOST_TABS} are open already.`);
      return void page.close().catch(ignore);
    }
    this.activate(this.adopt(page));
    this.notice(`A new tab opened, and is now the active one: tab ${this.tabs.length}.`);
  }

  private lost(tab: Tab): void {
    const other = this.tabs.findLast((each) => each !== tab && !each.dead);
    if (tab !== this.tab) return this.drop(tab);
    if (tab.crashed || !other)
      return this.deadlines.interrupt(new Trouble('crashed', 'The page crashed or was closed.'));
    this.drop(tab);
    this.activate(other);
    this.notice(`The tab closed. Tab ${this.tabs.indexOf(other) + 1} is now the active one.`);
  }

  private opened(dialog: Dialog): void {
    const type = dialog.type();
    if (type === 'alert' || type === 'beforeunload') {
      this.notice(
        type === 'alert'
          ? `The page showed an alert: "${this.quote(dialog.message(), 1000)}"`
          : 'The page warned of unsaved changes, and was left.',
      );
      return void dialog.accept().catch(ignore);
    }
    this.dialog?.dismiss().catch(ignore);
    this.dialog = dialog;
    this.deadlines.interrupt(new DialogOpened());
  }

  dialogWords(): string {
    return `A ${this.dialog?.type()} dialog is open: "${this.quote(this.dialog?.message() ?? '', 1000)}". Answer it with the dialog action.`;
  }

  /** Words from the page, safe to put in a message. */
  quote(text: string, length?: number): string {
    return quotable(this.guards.redact(text), length);
  }

  notice(text: string): void {
    if (this.notices.includes(text)) return;
    if (this.notices.length < NOTICES_KEPT) this.notices.push(text);
    else this.unlisted++;
  }

  recovering(message: string): void {
    this.journal.emit({ type: 'problem', severity: 'recovering', message });
  }

  takeNotices(): string[] {
    const notices = [...this.notices, ...(this.unlisted > 0 ? [`There were ${this.unlisted} more notices.`] : [])];
    [this.notices, this.unlisted] = [[], 0];
    return notices;
  }

  private changed(): void {
    for (const waiter of this.waiters) waiter();
  }

  /** Waits for the tabs' events to make something true, and says whether they did within `ms`. */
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

  /** Also works once the trial has been cut short. */
  async close(): Promise<void> {
    const deadlines = new Deadlines();
    const { tab } = this;
    await deadlines.attempt(2, async (signal) => {
      await this.dialog?.dismiss().catch(ignore);
      // An unanswered load would block whoever looks at the page next. One that was cut short may not be heard of yet.
      if (tab.navigation || this.options.signal.aborted) await (await tab.cdp)?.send('Page.stopLoading');
      if (!this.options.signal.aborted) await this.until(() => this.downloads.pending === 0, signal);
    });
    for (const each of this.tabs) each.release();
    this.downloads.close();
    const removal = this.script?.dispose().catch(ignore);
    if (!this.options.signal.aborted) await deadlines.attempt(1, async () => removal);
  }
}
