// Writes a plain PDF in a fixed-width font. The sandbox is part of the package, so it does without a PDF library.

export interface Text {
  text: string;
  x: number;
  /** The baseline, in points from the top of an A4 page. */
  y: number;
  bold?: boolean;
  size?: number;
  /** True if `x` is where the text ends. */
  alignRight?: boolean;
}

const HEIGHT = 842;
const CHARACTER_WIDTH = 0.6;
const EURO_IN_WIN_ANSI = '\x80';

function draw({ text, x, y, bold, size = 10, alignRight }: Text): string {
  const left = alignRight ? x - text.length * size * CHARACTER_WIDTH : x;
  const hex = Buffer.from(text.replaceAll('€', EURO_IN_WIN_ANSI), 'latin1').toString('hex');
  return `BT /${bold ? 'Bold' : 'Plain'} ${size} Tf ${left} ${HEIGHT - y} Td <${hex}> Tj ET`;
}

export function writePdf(pages: Text[][]): string {
  const font = (name: string): string =>
    `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
  const resources = `<< /Font << /Plain ${font('Courier')} /Bold ${font('Courier-Bold')} >> >>`;
  const kids = pages.map((_, index) => `${3 + index * 2} 0 R`).join(' ');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} /MediaBox [0 0 595 ${HEIGHT}] /Resources ${resources} >>`,
    ...pages.flatMap((texts, index) => {
      const content = texts.map(draw).join('\n');
      const stream = `<< /Length ${content.length} >>\nstream\n${content}\nendstream`;
      return [`<< /Type /Page /Parent 2 0 R /Contents ${4 + index * 2} 0 R >>`, stream];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}
