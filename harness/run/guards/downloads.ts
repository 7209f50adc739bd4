// Saves the files that a self-driving agent downloads.
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import type { BrowserContext, Download, Page } from 'playwright';
import { messageOf } from '../../../agent/contract/errors.ts';
import { orGiveUp, type Cleanup } from './cleanup.ts';
import type { Ledger } from './ledger.ts';

const MAX_BYTES = 200_000_000;
const FINISH_MS = 10_000;
const TYPES: Record<string, string> = {
  '.csv': 'text/csv',
  '.htm': 'text/html',
  '.html': 'text/html',
  '.json': 'application/json',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.tsv': 'text/tab-separated-values',
  '.txt': 'text/plain',
  '.xml': 'application/xml',
};

interface Options {
  ledger: Ledger;
  cleanup: Cleanup;
  /** Given for an agent with a connection of its own. It may choose another folder, so the browser is asked where each file went. */
  folder?: string;
}

/** Returns the function that waits for downloads still on their way. */
export async function watchDownloads(
  context: BrowserContext,
  { ledger, cleanup, folder }: Options,
): Promise<() => Promise<unknown>> {
  const pending: Promise<unknown>[] = [];

  // Synchronous, because the agent may delete the file as soon as it has it.
  function keep(url: string, name: string, path: string): void {
    try {
      if (statSync(path).size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / 1e6} MB`);
      const body = readFileSync(path);
      const isText = !body.subarray(0, 8000).includes(0);
      const mediaType = TYPES[extname(name).toLowerCase()] ?? (isText ? 'text/plain' : 'application/octet-stream');
      ledger.save({ kind: 'download', name, mediaType, url: url.slice(0, 2000), body });
    } catch (error) {
      ledger.warn(`The download ${name} was not saved: ${messageOf(error)}`);
    }
  }

  const browser = context.browser();
  if (folder && browser) {
    const session = await browser.newBrowserCDPSession();
    const started = new Map<string, { url: string; name: string; done: () => void }>();
    session.on('Browser.downloadWillBegin', ({ guid, url, suggestedFilename: name }) => {
      pending.push(new Promise<void>((done) => started.set(guid, { url, name, done })));
    });
    session.on('Browser.downloadProgress', ({ guid, state, filePath }) => {
      const download = started.get(guid);
      if (!download || state === 'inProgress') return;
      started.delete(guid);
      if (state === 'completed') keep(download.url, download.name, filePath ?? '');
      download.done();
    });
    await session.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath: folder,
      eventsEnabled: true,
    });
  } else {
    const onDownload = (download: Download): void => {
      const name = download.suggestedFilename();
      const missed = (error: unknown): void => ledger.warn(`The download ${name} was not saved: ${messageOf(error)}`);
      pending.push(download.path().then((path) => keep(download.url(), name, path), missed));
    };
    const onPage = (page: Page): void => void page.on('download', onDownload);
    context.on('page', onPage).pages().forEach(onPage);
    cleanup.add(() =>
      context
        .off('page', onPage)
        .pages()
        .map((page) => page.off('download', onDownload)),
    );
  }
  return () => orGiveUp(Promise.all(pending), FINISH_MS);
}
