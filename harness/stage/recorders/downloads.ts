// Saves the files that an agent with its own loop downloads, and the text of the PDFs among them.
import { readFileSync, statSync } from 'node:fs';
import type { BrowserContext, Download } from 'playwright';
import { MAX_DOWNLOAD_BYTES, mediaTypeOf, TOO_LARGE } from '../../../agent/browser/downloads.ts';
import { errorMessage } from '../../../agent/contract/errors.ts';
import { withTimeout, type Cleanup } from '../cleanup.ts';
import type { StageLog } from './log.ts';
import { recordPdfs } from './pdfs.ts';

const FINISH_MS = 10_000;

interface Options {
  log: StageLog;
  cleanup: Cleanup;
  /** It is given only for a command agent's browser. */
  folder?: string;
  hiddenText?: boolean;
}

/** Returns a function that waits for unfinished downloads. */
export async function recordDownloads(context: BrowserContext, { log, cleanup, folder, hiddenText }: Options) {
  const pdfs = recordPdfs(context, log, cleanup, hiddenText);
  const pending: Promise<unknown>[] = [];
  const warn = (name: string, error: unknown): void =>
    log.warn(`The download ${name} was not saved: ${errorMessage(error)}`);

  // This is synchronous, because the agent may delete the file as soon as it has it.
  function save(url: string, name: string, path: string): void {
    try {
      if (statSync(path).size > MAX_DOWNLOAD_BYTES) throw new Error(TOO_LARGE);
      const body = readFileSync(path);
      log.save({ kind: 'download', name, mediaType: mediaTypeOf(name, body), url: url.slice(0, 2000), body });
      pdfs.add(body, url);
    } catch (error) {
      warn(name, error);
    }
  }
  function onDownload(download: Download): void {
    const name = download.suggestedFilename();
    const saved = download.path().then((path) => save(download.url(), name, path));
    pending.push(saved.catch((error: unknown) => warn(name, error)));
  }

  const browser = context.browser();
  if (folder && browser) {
    // The agent's own connection may choose another folder, so the browser is asked where each file went.
    const session = await browser.newBrowserCDPSession();
    const started = new Map<string, { url: string; name: string; done: () => void }>();
    session.on('Browser.downloadWillBegin', ({ guid, url, suggestedFilename: name }) => {
      pending.push(new Promise<void>((done) => started.set(guid, { url, name, done })));
    });
    session.on('Browser.downloadProgress', ({ guid, state, filePath }) => {
      const download = started.get(guid);
      if (!download || state === 'inProgress') return;
      started.delete(guid);
      if (state === 'completed') save(download.url, download.name, filePath ?? '');
      download.done();
    });
    await session.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      downloadPath: folder,
      eventsEnabled: true,
    });
  } else {
    context.on('download', onDownload);
    cleanup.add(() => context.off('download', onDownload));
  }
  return async () => {
    await withTimeout(Promise.all(pending), FINISH_MS);
    await pdfs.finish();
  };
}
