// Writes a trial's events and artifacts to its folder as they happen.
import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { EventBody, Journal, RunEvent } from '../../../agent/contract/events.ts';
import type { Artifact, NewArtifact } from '../../../agent/contract/result.ts';
import { cannotWrite, slug } from './disk.ts';
import { EVENTS_FILE } from './trial-files.ts';

const TEXT_MEDIA_TYPE = /^text\/|json|xml/;

/** Removes secrets from text, or from every key and string inside a value. */
interface Redactor {
  redact(text: string): string;
  redactDeep<T>(value: T): T;
}

export class FileJournal implements Journal {
  step = 0;
  readonly events: RunEvent[] = [];
  private readonly listeners: ((event: RunEvent) => void)[] = [];
  private readonly pageTexts = new Map<string, Artifact>();
  private readonly dir: string;
  private readonly redactor: Redactor;
  private readonly onFailure: (error: Error) => void;
  private file?: number;
  private artifactCount = 0;
  private hasFailed = false;

  /** A failed write goes to `onFailure` and is not thrown, because most writers are event handlers. */
  constructor(dir: string, redactor: Redactor, onFailure: (error: Error) => void) {
    this.dir = dir;
    this.redactor = redactor;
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
    // `save` has already redacted an artifact. Doing it again could corrupt its path or its hash.
    const safe = body.type === 'artifact' ? body : this.redactor.redactDeep(body);
    const event = { ...safe, seq: this.events.length, at: new Date().toISOString(), step: this.step };
    this.events.push(event);
    this.write(EVENTS_FILE, () => appendFileSync(file, `${JSON.stringify(event)}\n`));
    for (const listener of this.listeners) listener(event);
  }

  save({ name, body, ...about }: NewArtifact): Artifact {
    const bytes = this.redactBody(body, about.mediaType);
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    const identity = `${about.kind} ${about.url} ${sha256}`;
    const earlier = this.pageTexts.get(identity);
    if (earlier) return earlier;

    const safeName = this.redactor.redact(name);
    const extension = extname(safeName);
    const stem = slug(safeName.slice(0, safeName.length - extension.length));
    const serial = String(++this.artifactCount).padStart(3, '0');
    const path = `artifacts/${serial}-${stem}${extension && `.${slug(extension)}`}`;
    const at = new Date().toISOString();
    const artifact = { ...this.redactor.redactDeep(about), path, sha256, bytes: bytes.length, at, step: this.step };
    if (about.kind === 'page-text') this.pageTexts.set(identity, artifact);
    if (this.file !== undefined) this.write(path, (file) => writeFileSync(file, bytes));
    this.emit({ type: 'artifact', artifact });
    return artifact;
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }

  private redactBody(body: NewArtifact['body'], mediaType: string): Uint8Array {
    if (typeof body === 'string') return Buffer.from(this.redactor.redact(body));
    if (!TEXT_MEDIA_TYPE.test(mediaType)) return body;
    const text = Buffer.from(body).toString();
    const safe = this.redactor.redact(text);
    return safe === text ? body : Buffer.from(safe);
  }

  private write(name: string, work: (path: string) => void): void {
    // A failed write may have left half a line. It can be read past only for as long as it is the last.
    if (this.hasFailed) return;
    const path = join(this.dir, name);
    try {
      work(path);
    } catch (error) {
      this.hasFailed = true;
      this.onFailure(cannotWrite(path, error));
    }
  }
}
