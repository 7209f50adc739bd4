// The session's reading of the active tab: which page of its text is open, what has been shown, and its numbers.
import type { ActionOf } from '../contract/action.ts';
import type { ActResult, Observation } from '../contract/observation.ts';
import type { Witnessed } from './collect/host.ts';
import { Trouble } from './deadline.ts';
import { hashOf, observationOf, pageOfText } from './observe.ts';
import { Pages } from './paging.ts';
import { readPage, type Reading } from './reading.ts';
import { forEvidence, forPlanner } from './render.ts';
import type { Session } from './session.ts';
import { wallOf } from './walls.ts';

const WITHHOLDING_NOTES = 10;

export class View {
  /** What the planner's numbers refer to. */
  observed?: Reading;
  private readonly session: Session;
  private place = '';
  private chosen?: number;
  private seen = new Set<string>();
  private saved = '';
  private readonly noted = new Set<string>();

  constructor(session: Session) {
    this.session = session;
  }

  async read(signal: AbortSignal): Promise<Reading> {
    const { tab, deadlines, limits, task, guards } = this.session;
    const options = {
      deadlines,
      readSeconds: limits.readSeconds,
      hiddenText: task.hiddenText ?? false,
      addresses: true,
      redact: (text: string) => guards.redact(text),
    };
    const reading = await readPage(tab.page, options, signal);
    // The browser's own error page is not the site's.
    if (!reading.url.startsWith('chrome-error:')) return reading;
    const status = tab.failure?.reason.includes('HTTP_RESPONSE_CODE') ? tab.response?.status() : undefined;
    const text = `(The page could not be loaded: ${status ? `HTTP ${status}` : (tab.failure?.reason ?? 'no answer')}.)`;
    return {
      ...reading,
      url: guards.redact(tab.failure?.url ?? reading.url),
      httpStatus: status,
      title: '',
      text,
      withheld: 0,
      controls: new Map(),
    };
  }

  /** Reads the page and saves its whole text as evidence. */
  private async record(signal: AbortSignal): Promise<Reading> {
    const { journal, signIn, page, options } = this.session;
    const [reading, cookies] = await Promise.all([this.read(signal), options.reopen && page.context().cookies()]);
    signal.throwIfAborted();
    if (cookies) signIn.cookies = cookies;
    const { url, title, httpStatus, withheld, text } = reading;
    if (url === 'about:blank' && !text) return reading;
    const identity = `${url} ${title} ${text}`;
    if (identity !== this.saved && !text.startsWith('(The page could not be loaded'))
      journal.save({
        kind: 'page-text',
        name: 'page.txt',
        mediaType: 'text/plain',
        url,
        httpStatus,
        body: `${title}\n\n${forEvidence(text)}`,
      });
    this.saved = identity;
    const address = url.split(/[?#]/)[0] ?? url;
    if (withheld > 0 && !this.noted.has(address) && this.noted.size < WITHHOLDING_NOTES) {
      this.noted.add(address);
      journal.emit({
        type: 'note',
        by: 'code',
        text: `Hidden text was withheld: ${withheld} characters that a person cannot see on ${url}.`,
      });
    }
    return reading;
  }

  async witness(signal: AbortSignal): Promise<Witnessed> {
    const reading = await this.record(signal);
    return {
      httpStatus: reading.httpStatus,
      unanswered: reading.unanswered,
      wall: this.session.tab.refused ? undefined : wallOf(reading),
    };
  }

  async observe(signal: AbortSignal): Promise<Observation> {
    const reading = (this.observed = await this.record(signal));
    const pages = this.pagesOf(reading);
    // Once open, a page of text stays open until the planner scrolls or reads on, though a click may scroll the window.
    this.chosen = Math.min(this.chosen ?? pages.scrolledTo, pages.count);
    const { wall, ...observation } = observationOf(reading, pageOfText(pages, this.chosen, this.seen), this.tabLines());
    return wall && !this.session.tab.refused ? { ...observation, wall } : observation;
  }

  /** For a page that cannot be read just now. */
  unreadable(why: string): Observation {
    const url = this.session.guards.redact(this.session.tab.url);
    const text = [`URL: ${url}`, ...this.tabLines(), '', why].join('\n');
    return { url, title: '', text, fingerprint: hashOf(text), notices: [] };
  }

  followScroll(): void {
    this.chosen = undefined;
  }

  async turn({ page, find }: ActionOf<'read'>, signal: AbortSignal): Promise<ActResult> {
    const reading = (this.observed = await this.record(signal));
    const pages = this.pagesOf(reading);
    const found = find?.trim() ? pages.find(find, forPlanner(reading.text, true)) : undefined;
    if (found && page === undefined) return { message: found };
    const wanted = page ?? (this.chosen ?? 0) + 1;
    if (wanted > pages.count)
      throw new Trouble('invalid', `There is no page ${wanted} of this text: it has ${pages.count}.`);
    this.chosen = wanted;
    return { message: [`Opened page ${wanted} of ${pages.count} of the text.`, ...(found ? [found] : [])].join('\n') };
  }

  private pagesOf({ document, url, text }: Reading): Pages {
    if (this.place !== document + url) [this.place, this.chosen] = [document + url, undefined];
    if (this.seen.size > 10_000) this.seen = new Set();
    return new Pages(forPlanner(text));
  }

  private tabLines(): string[] {
    const { tabs, tab: active } = this.session;
    const list = tabs.map(
      (tab, index) => `${index + 1}${tab === active ? ' (active)' : ''} ${this.session.quote(tab.url, 100)}`,
    );
    return tabs.length > 1 ? [`Tabs: ${list.join(', ')}`] : [];
  }
}
