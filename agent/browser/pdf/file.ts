// Gets the bytes of a file that a frame displays, and saves a PDF's text as evidence.
import type { Frame } from 'playwright';
import type { NewArtifact } from '../../contract/result.ts';
import { pdfText, type Pdf } from '../../documents/pdf/model.ts';
import { ActionError } from '../deadline.ts';

/** This runs in the page, so that the request has the page's cookies and passes the guards. */
async function fetchSelf(largest: number): Promise<{ errorStatus?: number; base64?: string }> {
  const response = await fetch(location.href, { cache: 'force-cache' });
  if (!response.ok) return { errorStatus: response.status };
  const blob = await response.blob();
  if (blob.size > largest) return {};
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  await new Promise((resolve) => (reader.onloadend = resolve));
  return { base64: (reader.result as string).split(',').at(-1) };
}

/** The browser keeps a displayed file's bytes to itself, so they are fetched again. Returns undefined if too large. */
export async function fetchShownFile(frame: Frame, largest: number): Promise<Buffer | undefined> {
  const { errorStatus, base64 } = await frame.evaluate(fetchSelf, largest);
  if (errorStatus)
    throw new ActionError('target', `The file had to be fetched again, and the site answered HTTP ${errorStatus}.`);
  return base64 === undefined ? undefined : Buffer.from(base64, 'base64');
}

/** A PDF's text is saved as a page's is. The pages' numbers are left out, because they could be mistaken for values. */
export function pdfEvidence(pdf: Pdf, url: string | undefined): NewArtifact {
  return { kind: 'page-text', name: 'pdf.txt', mediaType: 'text/plain', url, body: pdfText(pdf, false) };
}
