// Builds the regular expressions that find a secret's value however a page, a URL or a log has encoded it.
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos', ' ': 'nbsp' };
/** A longer value is matched in pieces, because one regular expression for all of it would be too large. */
const MAX_PIECE_LENGTH = 200;
const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };
/** These symbols change when base64 is put in a URL or in JSON. */
const BASE64_SYMBOLS: Record<string, string> = { '+': '(?:[-+ ]|%2b)', '/': '(?:_|\\\\?/|%2f)', '=': '(?:=|%3d)?' };

const hex = (code: number, width: number): string => code.toString(16).padStart(width, '0');
const codeUnits = (char: string): string[] => char.split('').map((unit) => hex(unit.charCodeAt(0), 4));
const percentEncoded = (bytes: Iterable<number>): string =>
  [...bytes].map((byte) => `%(?:25){0,2}${hex(byte, 2)}`).join('');

/** Matches one character, raw or escaped in any way, because encoders disagree on which characters to escape. */
function characterPattern(char: string): string {
  if (/[a-z\d]/i.test(char)) return char;
  const code = char.codePointAt(0) ?? 0;
  const literal = codeUnits(char).reduce((all, unit) => `${all}\\u${unit}`, '');
  const names = [`#0*${code}`, `#x0*${hex(code, 1)}`, ...(ENTITIES[char] ? [ENTITIES[char]] : [])];
  const forms = [
    `&(?:amp;){0,2}(?:${names.join('|')});`,
    `(?:%5c)?${percentEncoded(Buffer.from(char))}`,
    codeUnits(char).reduce((all, unit) => `${all}\\\\{1,4}u${unit}`, ''),
  ];
  if (code < 256) forms.push(`\\\\{1,2}x${hex(code, 2)}`);
  if (code > 127 && code < 256) forms.push(percentEncoded([code]));
  if (ESCAPES[char]) forms.push(`\\\\{1,4}${ESCAPES[char]}`);
  if (char === '"' || char === "'") forms.push(char + char);
  if (char === ' ') forms.push('\\+', '%2b');
  return `(?:${[...forms, /\s/.test(char) ? '\\s' : `\\\\{0,3}${literal}`].join('|')})`;
}

/** Base64 encodes three bytes at a time, so a value inside longer data, such as `user:password`, has three forms. */
function base64Forms(text: string): string[] {
  const bytes = Buffer.from(text);
  const embedded = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    // The characters at each end are left out if they also depend on the bytes around the value.
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  const forms = [bytes.toString('base64'), ...embedded];
  return forms.map((form) => form.replace(/[+/=]/g, (char) => BASE64_SYMBOLS[char] ?? char));
}

/** The pattern ignores letter case, because CSS and host names can change it. */
function piecePattern(value: string): RegExp {
  const shown = new Set([value, value.trim().replace(/\s+/g, ' '), value.normalize('NFC'), value.normalize('NFD')]);
  const wrapped = new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]);
  const forms = [
    ...[...shown].map((text) => Array.from(text, characterPattern).join('')),
    ...[...wrapped].flatMap(base64Forms),
    Buffer.from(value).toString('hex'),
  ];
  return new RegExp(forms.join('|'), 'gi');
}

/** Returns a pattern for each piece of the value. The pieces are equally long, so that none matches by chance. */
export function secretPatterns(value: string): RegExp[] {
  const chars = Array.from(value);
  const count = Math.ceil(chars.length / MAX_PIECE_LENGTH);
  const edge = (index: number): number => Math.round((index * chars.length) / count);
  return Array.from({ length: count }, (_, index) => piecePattern(chars.slice(edge(index), edge(index + 1)).join('')));
}
