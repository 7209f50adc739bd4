// Patterns that find one value however a page, a URL or a log has spelt it.
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos', ' ': 'nbsp' };
/** Much more than this, with every spelling, is too large a regular expression. */
const PIECE = 200;
const ESCAPES: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't' };

const hex = (code: number, width: number): string => code.toString(16).padStart(width, '0');
const units = (char: string): string[] => char.split('').map((unit) => hex(unit.charCodeAt(0), 4));
const percent = (bytes: Iterable<number>): string => [...bytes].map((byte) => `%(?:25){0,2}${hex(byte, 2)}`).join('');

/** Encoders disagree on which characters to escape, so each character may come in any spelling. */
function spellings(char: string): string {
  if (/[a-z\d]/i.test(char)) return char;
  const code = char.codePointAt(0) ?? 0;
  const literal = units(char).reduce((all, unit) => `${all}\\u${unit}`, '');
  const names = [`#0*${code}`, `#x0*${hex(code, 1)}`, ...(ENTITIES[char] ? [ENTITIES[char]] : [])];
  const forms = [
    `&(?:amp;){0,2}(?:${names.join('|')});`,
    `(?:%5c)?${percent(Buffer.from(char))}`,
    units(char).reduce((all, unit) => `${all}\\\\{1,4}u${unit}`, ''),
  ];
  if (code < 256) forms.push(`\\\\{1,2}x${hex(code, 2)}`);
  if (code > 127 && code < 256) forms.push(percent([code]));
  if (ESCAPES[char]) forms.push(`\\\\{1,4}${ESCAPES[char]}`);
  if (char === '"' || char === "'") forms.push(char + char);
  if (char === ' ') forms.push('\\+', '%2b');
  return `(?:${[...forms, /\s/.test(char) ? '\\s' : `\\\\{0,3}${literal}`].join('|')})`;
}

/** Inside longer data, such as `user:password`, the value can start at any of three offsets. */
function base64Forms(text: string): string[] {
  const bytes = Buffer.from(text);
  const inner = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...inner].map((form) =>
    form.replace(/[+/=]/g, (char) => ({ '+': '(?:[-+ ]|%2b)', '/': '(?:_|\\\\?/|%2f)' })[char] ?? '(?:=|%3d)?'),
  );
}

/** Ignores case, because styles and host names change it. */
function patternOf(value: string): RegExp {
  const shown = new Set([value, value.trim().replace(/\s+/g, ' '), value.normalize('NFC'), value.normalize('NFD')]);
  const wrapped = new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]);
  const forms = [
    ...[...shown].map((text) => Array.from(text, spellings).join('')),
    ...[...wrapped].flatMap(base64Forms),
    Buffer.from(value).toString('hex'),
  ];
  return new RegExp(forms.join('|'), 'gi');
}

/** One pattern for each piece of the value. The pieces are of even length, so that none is short enough to be common. */
export function patternsOf(value: string): RegExp[] {
  const chars = Array.from(value);
  const count = Math.ceil(chars.length / PIECE);
  const edge = (index: number): number => Math.round((index * chars.length) / count);
  return Array.from({ length: count }, (_, index) => patternOf(chars.slice(edge(index), edge(index + 1)).join('')));
}
