// Saves the files that a self-driving agent downloads.
import { readFileSync, statSync } from 'node:fs';
import type { BrowserContext, Download, Page } from 'playwright';
import { LARGEST_DOWNLOAD, mediaTypeOf, TOO_LARGE } from '../../../agent/browser/downloads.ts';
import { messageOf } from '../../../agent/contract/errors.ts';
import { orGiveUp, type Cleanup } from './cleanup.ts';
import type { Ledger } from './ledger.ts';

const FINISH_MS = 10_000;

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
      if (statSync(path).size > LARGEST_DOWNLOAD) throw new Error(TOO_LARGE);
      const body = readFileSync(path);
      ledger.save({ kind: 'download', name, mediaType: mediaTypeOf(name, body), url: url.slice(0, 2000), body });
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
