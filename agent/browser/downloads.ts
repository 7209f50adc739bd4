// Saves every file that the browser downloads, asked for or not, unless it is a web page in disguise.
import { extname } from 'node:path';
import type { Download } from 'playwright';
import { messageOf } from '../contract/errors.ts';
import type { Journal } from '../contract/events.ts';
import type { ActResult } from '../contract/observation.ts';

export const LARGEST_DOWNLOAD = 100 * 2 ** 20;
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

function flawOf(extension: string, body: Buffer): string | undefined {
  const start = body.subarray(0, 1024).toString();
  const page = /^\s*(<!--[^]*?-->\s*)*<(!doctype html|html|head|body|form|h1|title|meta|div|p)[\s>]/i.test(start);
  if (body.length === 0) return 'it is empty';
  if (page && /<input[^>]+type=["']?password/i.test(body.toString())) return 'it is a sign-in page';
  // Many applications export an HTML table under the name .xls.
  if (page && !/^\.(x?html?|xls|doc|txt|md)$/.test(extension))
    return 'it is a web page, and not the file that its name promises';
  return extension === '.pdf' && !start.includes('%PDF-') ? 'it is not a PDF' : undefined;
}

async function bytesOf(download: Download): Promise<Buffer> {
  const failure = await download.failure();
  if (failure) throw new Error(failure);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of (await download.createReadStream()) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > LARGEST_DOWNLOAD) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export class Downloads {
  /** What came of each since the planner was last told. */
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
    this.running.add(download);
    void bytesOf(download)
      .then(
        (body) => this.running.has(download) && this.keep(name, body, download.url()),
        (error: unknown) => this.running.has(download) && this.refuse(name, messageOf(error)),
      )
      .finally(() => {
        this.running.delete(download);
        this.changed();
      });
  }

  keep(name: string, body: Buffer, url: string): void {
    const flaw = flawOf(extname(name).toLowerCase(), body);
    if (flaw) return this.refuse(name, flaw);
    const mediaType = mediaTypeOf(name, body);
    const source = url.startsWith('data:') ? undefined : url.replace(/^blob:/, '');
    const { sha256 } = this.journal.save({ kind: 'download', name, mediaType, body, url: source });
    this.results.push({ message: `Downloaded "${name}" (${body.length} bytes, SHA-256 ${sha256.slice(0, 12)}).` });
  }

  refuse(name: string, why: string): void {
    const message = `The download "${name}" was not saved: ${why}.`;
    this.journal.emit({ type: 'note', text: message, by: 'code' });
    this.results.push({ failure: 'target', message });
  }

  /** Gives up on those that are still running. */
  close(): void {
    for (const download of this.running) {
      this.refuse(download.suggestedFilename(), 'it did not finish in time');
      download.cancel().catch(() => {});
    }
    this.running.clear();
  }
}
