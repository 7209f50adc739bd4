// Keeps track of the PDF that is open: the one that the tab displays, or the last one that its page downloaded.
import { errorMessage } from '../../contract/errors.ts';
import { pdfText, type PdfReading } from '../../documents/pdf/model.ts';
import { isPdf, MAX_PDF_BYTES, PDF_TOO_LARGE, readPdf } from '../../documents/pdf/read.ts';
import { escapeControlMarks } from '../../documents/render.ts';
import type { Session } from '../session.ts';
import type { Snapshot } from '../snapshot.ts';
import { fetchShownFile, pdfEvidence } from './file.ts';

export interface OpenPdf {
  url: string;
  reading: PdfReading;
  /** The tab displays the PDF, or the planner opened its address, or the page downloaded it. */
  how: 'displayed' | 'opened' | 'downloaded';
  /** What the planner is shown of it. */
  text: string;
  holdsSecret: boolean;
}

/** The parser must give up before the reading of the page does, because that would count as a stuck page. */
const READ_SHARE = 0.6;

function textFor(reading: PdfReading): string {
  if ('refused' in reading) return `(The PDF cannot be read: ${reading.refused}.)`;
  return pdfText(reading, true);
}

export class PdfTracker {
  private readonly session: Session;
  /** `source` is the download or the displayed document. `location` is the page that the PDF goes with. */
  private last?: { source: unknown; location: string; pdf: Promise<OpenPdf> };

  constructor(session: Session) {
    this.session = session;
  }

  /** Reads each PDF once, and saves its text as evidence. */
  async current({ documentId, url, mediaType }: Snapshot): Promise<OpenPdf | undefined> {
    const { latest } = this.session.downloads;
    const location = documentId + url;
    const isDisplayed = mediaType === 'application/pdf';
    const file = latest?.file && isPdf(latest.file.body) ? latest.file : undefined;
    const source = isDisplayed ? documentId : file;
    if (!source) return undefined;
    if (this.last?.source !== source) {
      const how = latest?.isOpened ? 'opened' : 'downloaded';
      const pdf =
        file && !isDisplayed
          ? this.open(file.url ?? url, how, this.parse(file.body))
          : this.open(url, 'displayed', this.readDisplayed());
      this.last = { source, location, pdf };
    }
    return isDisplayed || this.last.location === location ? this.last.pdf : undefined;
  }

  private parse(bytes: Buffer): Promise<PdfReading> {
    const { task, limits } = this.session;
    return readPdf(bytes, { hiddenText: task.hiddenText, seconds: +(limits.readSeconds * READ_SHARE).toFixed(1) });
  }

  private async readDisplayed(): Promise<PdfReading> {
    const { page, tab } = this.session;
    if (tab.response && tab.response.request().method() !== 'GET')
      return { refused: 'it is the answer to a form, and could be fetched only by sending the form again' };
    try {
      const bytes = await fetchShownFile(page.mainFrame(), MAX_PDF_BYTES);
      if (!bytes) return PDF_TOO_LARGE;
      return isPdf(bytes) ? await this.parse(bytes) : { refused: 'its address gave something that is not a PDF' };
    } catch (error) {
      return { refused: `it could not be fetched (${this.session.quote(errorMessage(error))})` };
    }
  }

  private async open(address: string, how: OpenPdf['how'], pending: Promise<PdfReading>): Promise<OpenPdf> {
    const { journal, guards } = this.session;
    const reading = await pending;
    const url = guards.redact(address);
    const note = (text: string): void => journal.emit({ type: 'note', by: 'code', text });
    if ('pages' in reading) {
      journal.save(pdfEvidence(reading, url));
      const withheld = reading.pages.reduce((sum, page) => sum + page.withheld, 0);
      if (withheld > 0) note(`Hidden text was withheld: ${withheld} characters that a person cannot see in ${url}.`);
    } else note(`The PDF ${url} cannot be read: ${reading.refused}.`);
    const original = textFor(reading);
    const redacted = guards.redact(original);
    const escaped = escapeControlMarks(redacted);
    const text = how === 'displayed' ? escaped : `(downloaded PDF)\n${escaped}\n(end of PDF)`;
    return { url, reading, how, text, holdsSecret: redacted !== original };
  }
}
