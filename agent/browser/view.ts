// The planner's view of the active tab. It saves the page as evidence and remembers which page of its text is open.
import type { ActResult, Observation, Wall } from '../contract/observation.ts';
import { textDocument } from '../documents/document.ts';
import { takeSnapshot, type Snapshot } from './snapshot.ts';
import { TextPages } from '../documents/paging.ts';
import { forPageArtifact, forPlanner } from '../documents/render.ts';
import { ActionError } from './deadline.ts';
import { buildObservation, hashTexts, showTextPage } from './observe.ts';
import { PdfTracker, type OpenPdf } from './pdf/open.ts';
import type { Session } from './session.ts';
import { catchUp, declaresClosedRoot } from './sight/catch-up.ts';
import { detectWall } from './walls.ts';

const MAX_HIDDEN_TEXT_NOTES = 10;
const HTML_SECONDS = 1;
const MAX_SHOWN_HASHES = 10_000;

export class View {
  /** The snapshot that the planner last saw. Its control numbers refer to this one. */
  observed?: Snapshot;
  private readonly session: Session;
  /** The page of text that is open, and the document and address that it belongs to. */
  private openPage?: number;
  private openLocation = '';
  private readonly shownHashes = new Set<string>();
  private lastSaved = '';
  private searchedDocument = '';
  private readonly notedAddresses = new Set<string>();
  private readonly pdfs: PdfTracker;
  /** The PDF that was open at the last reading, and the one that was last shown to the planner. */
  private pdf?: OpenPdf;
  private shownPdf?: OpenPdf;

  constructor(session: Session) {
    this.session = session;
    this.pdfs = new PdfTracker(session);
  }

  async read(signal: AbortSignal): Promise<Snapshot> {
    const { tab, deadlines, limits, task, guards } = this.session;
    const redact = (text: string): string => guards.redact(text);
    const options = {
      deadlines,
      readSeconds: limits.readSeconds,
      hiddenText: !!task.hiddenText,
      addresses: true,
      redact,
    };
    let snapshot = await takeSnapshot(tab.page, options, signal);
    if (await this.foundClosedRoots(snapshot)) snapshot = await takeSnapshot(tab.page, options, signal);
    if (!snapshot.url.startsWith('chrome-error:')) return snapshot;
    // The words on the browser's own error page are not the site's, so one line with the reason replaces them.
    const httpStatus = tab.failure?.reason.includes('HTTP_RESPONSE_CODE') ? tab.response?.status() : undefined;
    const reason = httpStatus ? `HTTP ${httpStatus}` : (tab.failure?.reason ?? 'no answer');
    const text = `(The page could not be loaded: ${reason}.)`;
    const content = { title: '', markup: text, document: textDocument(text), withheld: 0, controls: new Map() };
    return { ...snapshot, ...content, url: redact(tab.failure?.url ?? snapshot.url), httpStatus, loadFailed: true };
  }

  /** Looks once in each document for closed shadow roots that its HTML declares. */
  private async foundClosedRoots({ documentId, loading, mediaType, elements }: Snapshot): Promise<boolean> {
    if (loading || mediaType !== 'text/html' || documentId === this.searchedDocument) return false;
    this.searchedDocument = documentId;
    const { tab, deadlines, limits } = this.session;
    const isDeclared = await deadlines.attempt(HTML_SECONDS, () => declaresClosedRoot(tab, elements));
    if (isDeclared) await deadlines.attempt(limits.readSeconds / 2, () => catchUp(tab));
    return isDeclared ?? false;
  }

  /** The words that a person sees on the page, without the controls' numbers or the links' addresses. */
  async visibleText(signal: AbortSignal): Promise<string> {
    return (await this.read(signal)).document.text;
  }

  /** Returns the open PDF. The page is read only if there may be one. */
  async findPdf(signal: AbortSignal): Promise<OpenPdf | undefined> {
    const { downloads, tab } = this.session;
    const mayBeDisplayed = !!this.pdf || !tab.response || tab.response.headers()['content-type']?.includes('pdf');
    if (!downloads.latest && !mayBeDisplayed) return undefined;
    await this.readAndSave(signal);
    return this.pdf;
  }

  /** Reads the page, and saves its whole text as evidence if that has changed. */
  private async readAndSave(signal: AbortSignal): Promise<Snapshot> {
    const { journal, signIn, page, options } = this.session;
    const [snapshot, cookies] = await Promise.all([this.read(signal), options.reopen && page.context().cookies()]);
    signal.throwIfAborted();
    if (cookies) signIn.cookies = cookies;
    const { url, title, httpStatus, markup } = snapshot;
    this.pdf = await this.pdfs.current(snapshot);
    if (this.pdf?.how === 'displayed' || (url === 'about:blank' && !markup)) return snapshot;
    const identity = `${url} ${title} ${markup}`;
    if (identity !== this.lastSaved && !snapshot.loadFailed) {
      const body = forPageArtifact(title, snapshot.document);
      journal.save({ kind: 'page-text', name: 'page.txt', mediaType: 'text/plain', url, httpStatus, body });
    }
    this.lastSaved = identity;
    this.noteHiddenText(snapshot);
    return snapshot;
  }

  private noteHiddenText({ url, withheld }: Snapshot): void {
    const address = url.split(/[?#]/)[0] ?? url;
    if (withheld === 0 || this.notedAddresses.has(address) || this.notedAddresses.size >= MAX_HIDDEN_TEXT_NOTES) return;
    this.notedAddresses.add(address);
    const text = `Hidden text was withheld: ${withheld} characters that a person cannot see on ${url}.`;
    this.session.journal.emit({ type: 'note', by: 'code', text });
  }

  /** Saves the page as evidence, and says whether it is an error, is a wall or still waits for a request. */
  async checkPage(signal: AbortSignal): Promise<Pick<Snapshot, 'httpStatus' | 'unanswered'> & { wall?: Wall }> {
    const snapshot = await this.readAndSave(signal);
    const wall = this.session.tab.refused ? undefined : detectWall(snapshot);
    return { httpStatus: snapshot.httpStatus, unanswered: snapshot.unanswered, wall };
  }

  async observe(signal: AbortSignal): Promise<Observation> {
    const snapshot = (this.observed = await this.readAndSave(signal));
    const pages = this.paginate(snapshot);
    // A click may scroll the window, so the same page of text stays open until the planner itself scrolls or reads on.
    this.openPage = Math.min(this.openPage ?? pages.scrolledTo, pages.count);
    const body = showTextPage(pages, this.openPage, this.shownHashes);
    const { wall, ...observation } = buildObservation(snapshot, body, this.tabLines());
    return wall && !this.session.tab.refused ? { ...observation, wall } : observation;
  }

  /** The observation for a page that cannot be read now, for example because a dialog is open. */
  unreadable(why: string): Observation {
    const url = this.session.guards.redact(this.session.tab.url);
    const text = [`URL: ${url}`, ...this.tabLines(), '', why].join('\n');
    return { url, title: '', text, fingerprint: hashTexts(text), notices: [] };
  }

  /** Makes the next observation show the page of text that the window is scrolled to. */
  followScroll(): void {
    this.openPage = undefined;
  }

  /** Opens a page of the text (by default the next one), or finds words in the whole text. */
  async readTextPage({ page, find }: { page?: number; find?: string }, signal: AbortSignal): Promise<ActResult> {
    const snapshot = (this.observed = await this.readAndSave(signal));
    const pages = this.paginate(snapshot);
    const found = find?.trim() ? pages.find(find, this.withPdf(forPlanner(snapshot.document, true))) : undefined;
    if (found && page === undefined) return { message: found };
    const wanted = page ?? (this.openPage ?? 0) + 1;
    if (wanted > pages.count)
      throw new ActionError('invalid', `There is no page ${wanted} of this text: it has ${pages.count}.`);
    this.openPage = wanted;
    const opened = `Opened page ${wanted} of ${pages.count} of the text.`;
    return { message: found ? `${opened}\n${found}` : opened };
  }

  private paginate({ documentId, url, document }: Snapshot): TextPages {
    if (this.openLocation !== documentId + url) this.openPage = undefined;
    this.openLocation = documentId + url;
    if (this.shownHashes.size > MAX_SHOWN_HASHES) this.shownHashes.clear();
    const text = forPlanner(document);
    // A PDF that has just been downloaded is opened at its start.
    if (this.pdf && this.pdf !== this.shownPdf) this.openPage = new TextPages(text).count;
    this.shownPdf = this.pdf;
    return new TextPages(this.withPdf(text));
  }

  /** A PDF that the tab displays takes the place of the page's text. A downloaded one follows it. */
  private withPdf(text: string): string {
    if (!this.pdf) return text;
    return this.pdf.how === 'displayed' ? this.pdf.text : `${text}\n\n${this.pdf.text}`;
  }

  private tabLines(): string[] {
    const { tabs, tab: active } = this.session;
    const list = tabs.map(
      (tab, index) => `${index + 1}${tab === active ? ' (active)' : ''} ${this.session.quote(tab.url, 100)}`,
    );
    return tabs.length > 1 ? [`Tabs: ${list.join(', ')}`] : [];
  }
}
