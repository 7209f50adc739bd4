// Answers collect's questions about a PDF, as its script does about a frame.
import type { OpenPdf } from '../../browser/pdf/open.ts';
import type { PageReply, Question } from '../../extract/messages.ts';
import { readPdfFact, suggestPdfFacts } from '../../extract/pdf/facts.ts';
import { readPdfRows } from '../../extract/pdf/rows-reply.ts';

export const READ_WHOLE = 'A PDF is read whole, with `headers` or `facts`.';

/** Stands in for a frame while a step reads a PDF. */
export class PdfFrame {
  readonly #pdf: OpenPdf;

  constructor(pdf: OpenPdf) {
    this.#pdf = pdf;
  }

  url(): string {
    return this.#pdf.url;
  }

  answer(asked: Question): PageReply<unknown> {
    const { reading, url } = this.#pdf;
    if ('refused' in reading) return { kind: 'invalid', problem: `The PDF cannot be read: ${reading.refused}.` };
    if (asked.question === 'facts')
      return { found: asked.facts.map((fact) => readPdfFact(reading, url, fact, asked.table)), rank: 0 };
    if (asked.question === 'suggest')
      return { found: asked.values.map(([, value]) => suggestPdfFacts(reading, value)), rank: 0 };
    if (asked.question === 'rows' && 'headers' in asked.source) return readPdfRows(reading, asked.source, asked.exact);
    return { kind: 'invalid', problem: READ_WHOLE };
  }
}
