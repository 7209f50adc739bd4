// A trial's events and artifacts, written to its folder as they happen.
import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { EventBody, Journal, RunEvent } from '../../agent/contract/events.ts';
import type { Artifact, NewArtifact } from '../../agent/contract/result.ts';
import { cannotWrite, slug } from './disk.ts';
import type { Secrets } from './secrets.ts';
import { EVENTS_FILE } from './store.ts';

const TEXT = /^text\/|json|xml/;

export class FileJournal implements Journal {
  step = 0;
  readonly events: RunEvent[] = [];
  private readonly listeners: ((event: RunEvent) => void)[] = [];
  private readonly texts = new Map<string, Artifact>();
  private readonly dir: string;
  private readonly secrets: Secrets;
  private readonly onFailure: (error: Error) => void;
  private file?: number;
  private saved = 0;

  /** A failed write goes to `onFailure` and is not thrown, because most writers are event handlers. */
  constructor(dir: string, secrets: Secrets, onFailure: (error: Error) => void) {
    this.dir = dir;
    this.secrets = secrets;
    this.onFailure = onFailure;
    this.write(EVENTS_FILE, (path) => {
      mkdirSync(join(dir, 'artifacts'), { recursive: true });
      this.file = openSync(path, 'a');
    });
  }

  listen(listener: (event: RunEvent) => void): void {
    this.listeners.push(listener);
  }

  nextStep(): number {
    return ++this.step;
  }

  emit(body: EventBody): void {
    const { file } = this;
    if (file === undefined) return;
    // An artifact's own fields are redacted before its path and hash are settled.
    const safe = body.type === 'artifact' ? body : this.secrets.redactDeep(body);
    const event = { ...safe, seq: this.events.length, at: new Date().toISOString(), step: this.step };
    this.events.push(event);
    this.write(EVENTS_FILE, () => appendFileSync(file, `${JSON.stringify(event)}\n`));
    for (const listener of this.listeners) listener(event);
  }

  save({ name, body, ...about }: NewArtifact): Artifact {
    const bytes = this.redacted(body, about.mediaType);
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    const identity = `${about.kind} ${about.url} ${sha256}`;
    const earlier = this.texts.get(identity);
    if (earlier) return earlier;

    const safeName = this.secrets.redact(name);
    const extension = extname(safeName);
    const stem = slug(safeName.slice(0, safeName.length - extension.length));
    const path = `artifacts/${String(++this.saved).padStart(3, '0')}-${stem}${extension && `.${slug(extension)}`}`;
    const at = new Date().toISOString();
    const artifact = { ...this.secrets.redactDeep(about), path, sha256, bytes: bytes.length, at, step: this.step };
    if (about.kind === 'page-text') this.texts.set(identity, artifact);
    if (this.file !== undefined) this.write(path, (file) => writeFileSync(file, bytes));
    this.emit({ type: 'artifact', artifact });
    return artifact;
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }

  private redacted(body: NewArtifact['body'], mediaType: string): Uint8Array {
    if (typeof body === 'string') return Buffer.from(this.secrets.redact(body));
    if (!TEXT.test(mediaType)) return body;
    const text = Buffer.from(body).toString();
    const safe = this.secrets.redact(text);
    return safe === text ? body : Buffer.from(safe);
  }

  private write(name: string, work: (path: string) => void): void {
    const path = join(this.dir, name);
    try {
      work(path);
    } catch (error) {
      this.onFailure(cannotWrite(path, error));
    }
  }
}
