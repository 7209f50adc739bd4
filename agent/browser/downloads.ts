// Saves every file that the browser downloads. It refuses a web page, such as a sign-in page, sent in a file's place.
import { extname } from 'node:path';
import type { Download } from 'playwright';
import { errorMessage } from '../contract/errors.ts';
import type { Journal } from '../contract/events.ts';
import type { ActResult } from '../contract/observation.ts';

export const MAX_DOWNLOAD_BYTES = 100 * 2 ** 20;
export const TOO_LARGE = 'it is larger than the limit of 100 MB';
const MEDIA_TYPES: Record<string, string> = {
  '.csv': 'text/csv',
  '.htm': 'text/html',
  '.html': 'text/html',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.json': 'application/json',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.tsv': 'text/tab-separated-values',
  '.txt': 'text/plain',
  '.xlsx': 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  '.xml': 'application/xml',
  '.zip': 'application/zip',
};

export function mediaTypeOf(name: string, body: Buffer): string {
  const isText = !body.subarray(0, 8000).includes(0);
  return MEDIA_TYPES[extname(name).toLowerCase()] ?? (isText ? 'text/plain' : 'application/octet-stream');
}

function reasonToRefuse(extension: string, body: Buffer): string | undefined {
  const start = body.subarray(0, 1024).toString();
  const isPage = /^\s*(<!--[^]*?-->\s*)*<(!doctype html|html|head|body|form|h1|title|meta|div|p)[\s>]/i.test(start);
  if (body.length === 0) return 'it is empty';
  if (isPage && /<input[^>]+type=["']?password/i.test(body.toString())) return 'it is a sign-in page';
  // Many applications export an HTML table under the name .xls.
  if (isPage && !/^\.(x?html?|xls|doc|txt|md)$/.test(extension))
    return 'it is a web page, and not the file that its name promises';
  return extension === '.pdf' && !start.includes('%PDF-') ? 'it is not a PDF' : undefined;
}

async function readDownload(download: Download): Promise<Buffer> {
  const failure = await download.failure();
  if (failure) throw new Error(failure);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await download.createReadStream()) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_DOWNLOAD_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

interface LatestDownload {
  /** It is missing until the file is saved. */
  file?: { body: Buffer; url?: string };
  /** True if the planner navigated to the file's address, and so means to read it. */
  isOpened?: boolean;
}

export class Downloads {
  /** The download that started last. */
  latest?: LatestDownload;
  /** The outcomes of the downloads that the planner has not been told of yet. */
  readonly results: ActResult[] = [];
  private readonly running = new Set<Download>();
  private readonly journal: Journal;
  private readonly changed: () => void;

  constructor(journal: Journal, changed: () => void) {
    this.journal = journal;
    this.changed = changed;
  }

  get pending(): number {
    return this.running.size;
  }

  take(download: Download): void {
    const name = download.suggestedFilename();
    const slot = (this.latest = {});
    this.running.add(download);
    void readDownload(download)
      .then(
        (body) => this.running.has(download) && this.keep(name, body, download.url(), slot),
        (error: unknown) => this.running.has(download) && this.refuse(name, errorMessage(error)),
      )
      .finally(() => {
        this.running.delete(download);
        this.changed();
      });
  }

  keep(name: string, body: Buffer, url: string, slot: LatestDownload = {}): void {
    const reason = reasonToRefuse(extname(name).toLowerCase(), body);
    if (reason) return this.refuse(name, reason);
    const mediaType = mediaTypeOf(name, body);
    const source = url.startsWith('data:') ? undefined : url.replace(/^blob:/, '');
    const { sha256 } = this.journal.save({ kind: 'download', name, mediaType, body, url: source });
    slot.file = { body, url: source };
    this.results.push({ message: `Downloaded "${name}" (${body.length} bytes, SHA-256 ${sha256.slice(0, 12)}).` });
  }

  refuse(name: string, why: string): void {
    const message = `The download "${name}" was not saved: ${why}.`;
    this.journal.emit({ type: 'note', text: message, by: 'code' });
    this.results.push({ failure: 'target', message });
  }

  /** Cancels the downloads that are still running, and records each as not saved. */
  close(): void {
    for (const download of this.running) {
      this.refuse(download.suggestedFilename(), 'it did not finish in time');
      download.cancel().catch(() => {});
    }
    this.running.clear();
  }
}
