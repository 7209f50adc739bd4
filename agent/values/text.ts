// Normalises text before it is read or compared, and quotes it for messages.

/** Says why a text is not a value. `option` is the column option that would settle it, if there is one. */
export type Refusal = { invalid: string; option?: 'order' | 'decimal' | 'currency' | 'unit' };
export type ParsedValue = { value: string | null } | Refusal;

const NEEDS_NORMALISING = /[^ -~]|^ | $| {2}/;

/** Converts to Unicode NFC, collapses white space, and removes invisible characters such as soft hyphens. */
export function normaliseText(text: string): string {
  if (!NEEDS_NORMALISING.test(text)) return text;
  return text
    .replace(/[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g, '')
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Normalises text for comparisons in which case and the style of quotation marks do not matter. */
export function foldText(text: string): string {
  return normaliseText(text).toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** Normalises text for a `loose` column, where case, quotation marks, accents and marks such as ™ do not count. */
export function foldLoosely(text: string): string {
  const unmarked = text.replace(/[™®©℠'"`´‘’‚“”„«»‹›]/g, '').replace(/[‐-―−]/g, '-');
  // Only Latin and Greek letters lose their marks. In other scripts, a mark makes another letter.
  return foldText(unmarked.normalize('NFD').replace(/(?<=[\p{sc=Latin}\p{sc=Greek}])\p{M}+/gu, ''));
}

/** Quotes text for a message, on one line and cut to 80 characters. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 77).toWellFormed()}...` : text);
}

/** Returns the source of a regular expression that matches exactly this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
