// Writes the stage's events and artifacts to the journal, and limits how many a busy page can cause.
import type { Guards } from '../../../agent/contract/agent.ts';
import type { EventBody, EventOf, Journal } from '../../../agent/contract/events.ts';
import type { NewArtifact } from '../../../agent/contract/result.ts';
import { truncate } from '../../../agent/contract/format.ts';
import { carriesCredentials } from '../../spec/match.ts';
import { isWrite, type BrowserRequest, type Hold } from '../middleware.ts';
import type { Secrets } from '../secrets.ts';

/** The parts of a request that are recorded, whether it was sent or held. */
export type Attempt = Pick<BrowserRequest, 'method' | 'url' | 'headers' | 'body' | 'navigation'>;
export type RecordStatus = (status: number) => void;
type Refusal = ReturnType<Guards['takeRefusals']>[number];

const MAX_TEXT = 16_384;
/** A body may be this long until the trial has saved BODY_BUDGET characters of bodies. After that, MAX_TEXT applies. */
const MAX_BODY = 262_144;
const BODY_BUDGET = 8_000_000;
const MAX_ALIKE = 100;
const MAX_EVENTS = 20_000;
const MAX_RECEIPTS = 100;
const MAX_REFUSALS = 10;

/** Masks timestamps and random numbers, so that the repeats of a polling request look alike. */
const maskNumbers = (text: string): string => text.replace(/\d*\.\d{6,}|\d{10,}|[\da-f-]{32,}/gi, '#');
const maskPath = (url: string): string => url.replace(/[?#].*/, '').replace(/\d+/g, '#');
const endpoint = (url: string): string => new URL(url).hostname + new URL(url).port;

export class StageLog {
  private readonly journal: Journal;
  private readonly secrets: Secrets;
  private readonly counts = new Map<string, number>();
  private readonly warned = new Set<string>();
  private readonly heldEndpoints = new Set<string>();
  private refusals: Refusal[] = [];
  private eventCount = 0;
  private receiptCount = 0;
  private requestCount = 0;
  private bodyCharacters = 0;
  private open = true;

  constructor(journal: Journal, secrets: Secrets) {
    this.journal = journal;
    this.secrets = secrets;
  }

  close(): void {
    this.open = false;
  }

  save(artifact: NewArtifact): void {
    if (this.open) this.journal.save(artifact);
  }

  /** Records a problem, unless the same message has been recorded already. */
  warn(message: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.emit({ type: 'problem', severity: 'recovering', message });
  }

  visit(url: string, httpStatus: number | undefined, frame: boolean): void {
    if (this.hasRoom('visit', url)) this.emit({ type: 'visit', url, httpStatus, ...(frame && { frame }) });
  }

  /** If the request is recorded, this returns a function that records the status of its response. */
  sent(attempt: Attempt): RecordStatus | undefined {
    const event = this.requestEvent(attempt);
    if (!this.hasRoom(event.method, event.url, event.body)) return undefined;
    const id = ++this.requestCount;
    this.emit({ ...event, id });
    return (status) => this.emit({ type: 'response', request: id, status });
  }

  held(attempt: Attempt, { guard, why }: Hold): void {
    const event = { ...this.requestEvent(attempt), held: true };
    const { method, url, body } = event;
    const message = this.secrets.redact(`Proofrun held back ${method} ${truncate(url, 300)}: ${why}.`);
    if (URL.canParse(url)) this.heldEndpoints.add(endpoint(url));
    this.addRefusal({ message, navigation: attempt.navigation ?? false });
    if (!this.hasRoom(`held ${method}`, url, body)) return;
    if (guard) this.emit({ type: 'guard', guard, url, message });
    this.emit(event);
    if (!event.write || ++this.receiptCount > MAX_RECEIPTS) return;
    const receipt = JSON.stringify({ held: true, by: guard ?? 'operator', why, method, url, body }, null, 2);
    this.save({ kind: 'receipt', name: 'held-write.json', mediaType: 'application/json', url, body: receipt });
  }

  /** A request that the condition kept from the site is recorded as held: it was tried, and it was not sent. */
  condition(deed: Pick<EventOf<'condition'>, 'name' | 'message' | 'url' | 'added' | 'token'>, unsent?: Attempt): void {
    if (!this.hasRoom('condition', deed.url, deed.message)) return;
    this.emit({ type: 'condition', ...deed });
    if (unsent) this.emit({ ...this.requestEvent(unsent), held: true });
  }

  /** Returns true if a request to this address's host and port has already been recorded as held. */
  hasHeld(url: string): boolean {
    return this.heldEndpoints.has(endpoint(url));
  }

  takeRefusals(): Refusal[] {
    return this.refusals.splice(0);
  }

  /** The agent is always told of a held page load. It is told of other requests once each, while there is room. */
  private addRefusal(refusal: Refusal): void {
    const isNew = this.refusals.every(({ message }) => message !== refusal.message);
    if (refusal.navigation || (isNew && this.refusals.length < MAX_REFUSALS))
      this.refusals = [...this.refusals.slice(-MAX_REFUSALS), refusal];
  }

  private emit(event: EventBody): void {
    if (this.open) this.journal.emit(event);
  }

  private requestEvent({ method, url, headers = {}, body = '' }: Attempt): Extract<EventBody, { type: 'request' }> {
    let cut = false;
    // Secrets are redacted before the text is cut, because half of a secret would not be recognised.
    const safe = (text: string, limit = MAX_TEXT): string => {
      const redacted = this.secrets.redact(text);
      cut ||= redacted.length > limit;
      return truncate(redacted, limit);
    };
    const kept = Object.entries(headers).filter(([name]) => !carriesCredentials(name));
    const savedHeaders = Object.fromEntries(kept.map(([name, value]) => [name.toLowerCase(), safe(value)]));
    const savedBody = safe(body, this.bodyCharacters < BODY_BUDGET ? MAX_BODY : MAX_TEXT);
    this.bodyCharacters += savedBody.length;
    const saved = { url: safe(url), headers: savedHeaders, ...(body && { body: savedBody }) };
    return { type: 'request', method, ...saved, ...(cut ? { cut } : {}), write: isWrite(method) };
  }

  /**
   * Counts a request, and returns false if the log is closed or already holds too many like it.
   * An open log always takes the first request of each kind to a path, because a check may look for it.
   */
  private hasRoom(kind: string, url: string, body = ''): boolean {
    if (!this.open) return false;
    const isFull = this.eventCount >= MAX_EVENTS;
    const key = isFull ? `${kind} ${maskPath(url)}` : `${this.journal.step} ${kind} ${maskNumbers(`${url} ${body}`)}`;
    const count = this.counts.get(key) ?? 0;
    if (count < (isFull ? 1 : MAX_ALIKE)) {
      this.counts.set(key, count + 1);
      this.eventCount++;
      return true;
    }
    if (isFull) this.warn(`After ${MAX_EVENTS} requests, only the first to each path is recorded.`);
    else this.warn(`A page keeps repeating a request. Only ${MAX_ALIKE} alike are recorded in each step.`);
    return false;
  }
}
