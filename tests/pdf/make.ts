// Makes PDFs with a library, and reads them as `collect` does.
import { PDFDocument, StandardFonts } from 'pdf-lib';
import { readPdf } from '#agent/documents/pdf/read';
import { readPdfFact } from '#agent/extract/pdf/facts';
import { readPdfRows } from '#agent/extract/pdf/rows-reply';

/** Each function draws one page. `text` measures `y` from the top, and takes `bold` and `align`. */
export async function makePdf(...drawPages) {
  const document = await PDFDocument.create();
  const plain = await document.embedFont(StandardFonts.Helvetica);
  const heavy = await document.embedFont(StandardFonts.HelveticaBold);
  for (const draw of drawPages) {
    const page = document.addPage([600, 800]);
    const text = (words, x, y, { bold, align = 0, size = 10, ...options } = {}) => {
      const font = bold ? heavy : plain;
      page.drawText(words, { x: x - align * font.widthOfTextAtSize(words, size), y: 800 - y, size, font, ...options });
    };
    await draw({ text, page, document });
  }
  return Buffer.from(await document.save());
}

/** Draws lines of cells at fixed columns. A cell that starts with `*` is bold, and an empty line leaves a gap. */
export const linesOf =
  (lines, { top = 60, pitch = 20, xs = [50, 300, 400, 500] } = {}) =>
  ({ text }) => {
    for (const [row, cells] of lines.entries())
      for (const [at, cell] of cells.entries())
        if (cell) text(cell.replace(/^\*/, ''), xs[at], top + row * pitch, { bold: cell.startsWith('*') });
  };

export async function parsed(bytes) {
  const pdf = await readPdf(await bytes);
  if (pdf.refused) throw new Error(pdf.refused);
  return {
    pdf,
    /** Returns the rows, or the words of the refusal. */
    rows: (headers, options) => {
      const reply = readPdfRows(pdf, { headers: Object.fromEntries(headers.entries()), ...options }, false);
      return reply.problem ?? reply.found.rows;
    },
    fact: (fact) => {
      const reply = readPdfFact(pdf, '', fact);
      return reply.problem ?? reply.found.shown;
    },
  };
}
