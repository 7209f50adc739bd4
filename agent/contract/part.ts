// What a model is shown: a list of typed parts.

interface TextPart {
  type: 'text';
  text: string;
}

export interface PicturePart {
  type: 'picture';
  mediaType: 'image/png' | 'image/jpeg';
  base64: string;
  width: number;
  height: number;
}

export type Part = TextPart | PicturePart;

/** Vendors charge about one token for 750 pixels, and a token is about four characters. */
const PIXELS_PER_CHAR = 750 / 4;

export function textPart(text: string): Part {
  return { type: 'text', text };
}

export function isPicture(part: Part): part is PicturePart {
  return part.type === 'picture';
}

/** Joins the text parts, and leaves out the pictures. */
export function joinText(parts: Part[]): string {
  return parts.flatMap((part) => (isPicture(part) ? [] : part.text)).join('\n');
}

export function dataUrl({ mediaType, base64 }: PicturePart): string {
  return `data:${mediaType};base64,${base64}`;
}

/** Returns how much of the context budget a part uses, in characters of JSON. */
export function partSize(part: Part): number {
  return isPicture(part) ? Math.ceil((part.width * part.height) / PIXELS_PER_CHAR) : JSON.stringify(part.text).length;
}
