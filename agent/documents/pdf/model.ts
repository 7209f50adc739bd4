// A PDF as plain data. Lengths are in points, from the top left corner of the page as it is shown.

/** Stands for a character that cannot be read: its font does not name it, or another is printed over it. */
export const UNREADABLE = '\ufffd';

/** Words that stand together on one line. */
export interface Phrase {
  text: string;
  left: number;
  right: number;
  /** The baseline. */
  y: number;
  size: number;
  /** Phrases that start in the same font, size and colour have the same style. */
  style: string;
  struckOut: boolean;
}

export interface Line {
  page: number;
  y: number;
  size: number;
  phrases: Phrase[];
}

/** A drawn line, or the edge of a filled area. It lies at `at` on one axis, and has its ends on the other. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

export interface PdfPage {
  height: number;
  lines: Line[];
  /** Text that is not upright, such as a stamp. It belongs to no line. */
  turned: string[];
  horizontal: Rule[];
  vertical: Rule[];
  /** True if the page is mostly a picture with next to no text, as a scan is. */
  isPicture: boolean;
  /** How many characters a person could not see. */
  withheld: number;
}

export interface Pdf {
  pages: PdfPage[];
}

/** `refused` completes the sentence "The PDF cannot be read: …". */
export type PdfReading = Pdf | { refused: string };

export interface PdfRequest {
  bytes: Uint8Array;
  hiddenText: boolean;
}

export const lineText = ({ phrases }: Pick<Line, 'phrases'>): string => phrases.map(({ text }) => text).join(' | ');

/** The text that the planner reads and the verifier searches. Each page's number stands above it. */
export function pdfText({ pages }: Pdf, withNumbers: boolean): string {
  const texts = pages.map(({ lines, turned, isPicture }, index) => {
    const note = isPicture ? ' is a picture, which cannot be read' : '';
    const heading = withNumbers ? [`(PDF page ${index + 1} of ${pages.length}${note})`] : [];
    return [...heading, ...lines.map(lineText), ...turned].join('\n');
  });
  return texts.join('\n\n');
}
