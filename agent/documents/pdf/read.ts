// Reads a PDF within limits of size, time and memory. The library is loaded, in a worker, when the first PDF is met.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorMessage } from '../../contract/errors.ts';
import type { PdfReading, PdfRequest } from './model.ts';

export const MAX_PDF_BYTES = 20 * 2 ** 20;
export const PDF_TOO_LARGE = { refused: 'it is larger than the limit of 20 MB' };
const MAX_SECONDS = 15;
const MAX_MEMORY_BYTES = 2 ** 30;

let worker: Worker | undefined;
/** Files are parsed one at a time, so that stopping the worker affects only the file at fault. */
let queue: Promise<unknown> = Promise.resolve();

export const isPdf = (bytes: Buffer): boolean => /^\s*%PDF-/.test(bytes.subarray(0, 1024).toString());

async function parse(request: PdfRequest, seconds: number): Promise<PdfReading> {
  // The host's own options, such as a test runner's loader, would only slow the worker down.
  const thread = (worker ??= new Worker(new URL('./worker.js', import.meta.url), { execArgv: [], env: {} }));
  const limits = new AbortController();
  const timer = setTimeout(() => limits.abort(`it takes longer than the limit of ${seconds} s`), seconds * 1000);
  // A small file can unpack to gigabytes, and a worker's own memory limit does not count buffers.
  const ceiling = process.memoryUsage.rss() + MAX_MEMORY_BYTES;
  const watcher = setInterval(() => {
    if (process.memoryUsage.rss() > ceiling) limits.abort('it needs more memory than the limit of 1 GB');
  }, 100);
  try {
    thread.postMessage(request, []);
    const [reading] = (await once(thread, 'message', { signal: limits.signal })) as [PdfReading];
    return reading;
  } catch (error) {
    worker = undefined;
    void thread.on('error', () => {}).terminate();
    return { refused: limits.signal.aborted ? String(limits.signal.reason) : `it is damaged (${errorMessage(error)})` };
  } finally {
    clearTimeout(timer);
    clearInterval(watcher);
    thread.unref();
  }
}

export async function readPdf(bytes: Buffer, { hiddenText = false, seconds = MAX_SECONDS } = {}): Promise<PdfReading> {
  if (bytes.length > MAX_PDF_BYTES) return PDF_TOO_LARGE;
  // PDF.js would rebuild what it can of a file that was cut short, and pages could then be missing unnoticed.
  if (!bytes.subarray(-2048).includes('%%EOF')) return { refused: 'it is damaged (its end is missing)' };
  const reading = queue.then(() => parse({ bytes: new Uint8Array(bytes), hiddenText }, seconds));
  queue = reading;
  return reading;
}
