// What reading a cell gives, and the one way in which text is tidied before it is read or compared.

export type Reading = { value: string | null } | { invalid: string };

const UNTIDY = /[^ -~]|^ | $| {2}/;

/** NFC, with white space folded and the characters that take no room removed. */
export function normalText(text: string): string {
  if (!UNTIDY.test(text)) return text;
  return text
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g, '')
    .normalize('NFC')
    .replace(/\s+/g, ' ')
    .trim();
}

/** For comparing words, where case and the style of quotation marks do not matter. */
export function foldText(text: string): string {
  return normalText(text).toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** Text for a message: on one line, in quotes, and not too long. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 77).toWellFormed()}...` : text);
}

/** A regular expression's source for exactly this text. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
