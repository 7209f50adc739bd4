// Writes what the browser did and what was held back to the journal, within bounds.
import type { Guards } from '../../../agent/contract/agent.ts';
import type { EventBody, EventOf, Journal } from '../../../agent/contract/events.ts';
import type { NewArtifact } from '../../../agent/contract/result.ts';
import { shortened } from '../../../agent/contract/words.ts';
import type { Secrets } from '../secrets.ts';

export interface Attempt {
  /** `WS` for a message on a WebSocket. */
  method: string;
  url: string;
  body?: string;
  /** A tab's own page load. */
  navigation?: boolean;
}

export interface Hold {
  /** Absent when it was the operator who said no. */
  guard?: EventOf<'guard'>['guard'];
  why: string;
}

const MAX_BODY = 16_384;
const MAX_ALIKE = 100;
const MAX_EVENTS = 20_000;
const MAX_RECEIPTS = 100;
const MAX_REFUSALS = 10;

export const isWrite = (method: string): boolean => !['GET', 'HEAD', 'OPTIONS', 'CONNECT'].includes(method);

/** Polls differ only in their timestamps and random numbers. */
const shapeOf = (text: string): string => text.replace(/\d*\.\d{6,}|\d{10,}|[\da-f-]{32,}/gi, '#');

export class Ledger {
  private readonly journal: Journal;
  private readonly secrets: Secrets;
  private readonly counts = new Map<string, number>();
  private readonly warned = new Set<string>();
  private readonly heldHosts = new Set<string>();
  private refusals: ReturnType<Guards['takeRefusals']> = [];
  private kept = 0;
  private receipts = 0;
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

  /** Each message is given once. */
  warn(message: string): void {
    if (this.warned.has(message)) return;
    this.warned.add(message);
    this.emit({ type: 'problem', severity: 'recovering', message });
  }

  visit(url: string, httpStatus: number | undefined, frame: boolean): void {
    if (this.hasRoom('visit', url)) this.emit({ type: 'visit', url, httpStatus, ...(frame && { frame }) });
  }

  sent(attempt: Attempt): void {
    const event = this.requestEvent(attempt);
    if (this.hasRoom(event.method, event.url, event.body)) this.emit(event);
  }

  held(attempt: Attempt, { guard, why }: Hold): void {
    const event = { ...this.requestEvent(attempt), held: true };
    const { method, url, body } = event;
    const navigation = attempt.navigation ?? false;
    const message = this.secrets.redact(`Proofrun held back ${method} ${shortened(url, 300)}: ${why}.`);
    if (URL.canParse(url)) this.heldHosts.add(new URL(url).hostname + new URL(url).port);
    if (navigation || (this.refusals.length < MAX_REFUSALS && !this.refusals.some((each) => each.message === message)))
      this.refusals = [...this.refusals.slice(-MAX_REFUSALS), { message, navigation }];
    if (!this.hasRoom(`held ${method}`, url, body)) return;
    if (guard) this.emit({ type: 'guard', guard, url, message });
    this.emit(event);
    if (!event.write || ++this.receipts > MAX_RECEIPTS) return;
    const receipt = JSON.stringify({ held: true, by: guard ?? 'operator', why, method, url, body }, null, 2);
    this.save({ kind: 'receipt', name: 'held-write.json', mediaType: 'application/json', url, body: receipt });
  }

  /** Whether an attempt on this address's host and port is on record already. */
  hasHeld(url: string): boolean {
    return this.heldHosts.has(new URL(url).hostname + new URL(url).port);
  }

  takeRefusals(): ReturnType<Guards['takeRefusals']> {
    return this.refusals.splice(0);
  }

  private emit(event: EventBody): void {
    if (this.open) this.journal.emit(event);
  }

  private requestEvent({ method, url, body }: Attempt): Extract<EventBody, { type: 'request' }> {
    // Redacting comes first: a cut through a secret would leave half of it unrecognised.
    const safe = (text: string): string => shortened(this.secrets.redact(text), MAX_BODY);
    return { type: 'request', method, url: safe(url), ...(body && { body: safe(body) }), write: isWrite(method) };
  }

  /** Repeats are dropped, but never the first request of its kind, which a check may be looking for. */
  private hasRoom(kind: string, url: string, body = ''): boolean {
    if (!this.open) return false;
    const full = this.kept >= MAX_EVENTS;
    const key = full
      ? `${kind} ${url.replace(/[?#].*/, '').replace(/\d+/g, '#')}`
      : `${this.journal.step} ${kind} ${shapeOf(`${url} ${body}`)}`;
    const count = (this.counts.get(key) ?? 0) + 1;
    const room = count <= (full ? 1 : MAX_ALIKE);
    if (room) {
      this.counts.set(key, count);
      this.kept++;
    } else if (full) this.warn(`After ${MAX_EVENTS} requests, only the first to each path is recorded.`);
    else this.warn(`A page keeps repeating a request. Only ${MAX_ALIKE} alike are recorded in each step.`);
    return room;
  }
}
