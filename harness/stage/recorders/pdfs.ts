// Saves the text of each PDF that an agent with its own loop was given, so that its stated values can be verified.
import type { BrowserContext, Frame, Response } from 'playwright';
import { fetchShownFile, pdfEvidence } from '../../../agent/browser/pdf/file.ts';
import { errorMessage } from '../../../agent/contract/errors.ts';
import { isPdf, MAX_PDF_BYTES, PDF_TOO_LARGE, readPdf } from '../../../agent/documents/pdf/read.ts';
import { forEveryPage, withTimeout, type Cleanup } from '../cleanup.ts';
import type { StageLog } from './log.ts';
import { withoutFragment } from '../../../agent/values/url.ts';

const FINISH_MS = 30_000;

export function recordPdfs(context: BrowserContext, log: StageLog, cleanup: Cleanup, hiddenText?: boolean) {
  const pending = new Map<Promise<void>, string>();
  /** The addresses that were navigated to and gave a PDF. The browser either displays or downloads each. */
  const arriving = new Set<string>();
  /** The addresses that are being fetched for this recorder, and not by the page. */
  const refetching = new Set<string>();
  const warn = (url: string, why: string): void => log.warn(`The PDF ${url} is no evidence: ${why}.`);

  async function saveText(bytes: Buffer | undefined, url: string): Promise<void> {
    if (bytes && !isPdf(bytes)) return;
    const reading = bytes ? await readPdf(bytes, { hiddenText }) : PDF_TOO_LARGE;
    if ('refused' in reading) warn(url, reading.refused);
    else log.save(pdfEvidence(reading, url));
  }
  function add(bytes: Buffer | Promise<Buffer | undefined>, address: string): void {
    const url = address.slice(0, 2000);
    const saved = Promise.resolve(bytes)
      .then((each) => saveText(each, url))
      .catch((error: unknown) => warn(url, errorMessage(error)));
    pending.set(saved, url);
    void saved.then(() => pending.delete(saved));
  }
  function onResponse(response: Response): void {
    const request = response.request();
    const url = response.url();
    if (!response.ok() || !response.headers()['content-type']?.includes('application/pdf')) return;
    if (request.isNavigationRequest() && request.method() === 'GET') arriving.add(url);
    if (!request.isNavigationRequest() && !refetching.has(url)) add(response.body(), url);
  }
  function onNavigated(frame: Frame): void {
    const url = withoutFragment(frame.url());
    if (!arriving.delete(url)) return;
    refetching.add(url);
    add(
      fetchShownFile(frame, MAX_PDF_BYTES).finally(() => refetching.delete(url)),
      url,
    );
  }

  context.on('response', onResponse);
  cleanup.add(() => context.off('response', onResponse));
  forEveryPage(context, cleanup, {
    add: (page) => page.on('framenavigated', onNavigated).frames().forEach(onNavigated),
    remove: (page) => page.off('framenavigated', onNavigated),
  });
  async function finish(): Promise<void> {
    await withTimeout(Promise.all(pending.keys()), FINISH_MS);
    for (const url of pending.values()) warn(url, 'it was not read in time');
  }
  return { add, finish };
}
