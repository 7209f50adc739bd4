// Reads an address, and gives the form in which two addresses are compared.
import { quoted, type ParsedValue } from './text.ts';

const BARE_HOST = /^(www\.[\w.-]+|([\w-]+\.)+(com|org|net|edu|gov|io|dev|app|ai|co|uk|de|fr|test))(:\d+)?([/?#]|$)/i;
/** These characters give an address its structure, so they mean something else when they are escaped. */
const IN_PATH = /[/?#%;]/;
const IN_QUERY = /[&=+#%;]/;

export function withoutFragment(url: string): string {
  return url.replace(/#.*/s, '');
}

export function readUrl(text: string, baseUrl?: string): ParsedValue {
  const address = BARE_HOST.test(text) ? `https://${text}` : text;
  if (text.includes(' ') && !/^(https?:|mailto:|\.*\/)/i.test(text))
    return { invalid: `${quoted(text)} is not an address` };
  const url = URL.parse(address, baseUrl);
  if (url) return { value: url.href };
  return { invalid: `${quoted(text)} is not an ${baseUrl === undefined ? 'absolute ' : ''}address` };
}

function withoutEscapes(text: string, structural: RegExp): string {
  return text.replace(/%([\da-f]{2})/gi, (escape, hex: string) => {
    const character = String.fromCharCode(parseInt(hex, 16));
    return structural.test(character) ? escape.toUpperCase() : character;
  });
}

/** Gives the same text for addresses that differ only in escapes, such as `%28` for `(`, or `+` for a query's `%20`. */
export function comparableUrl(href: string): string {
  if (!/[%+]/.test(href)) return href;
  const [, path = '', query = '', fragment = ''] = /^([^?#]*)([^#]*)(.*)$/s.exec(href) ?? [];
  const spaced = query.replaceAll('+', ' ');
  return withoutEscapes(path, IN_PATH) + withoutEscapes(spaced, IN_QUERY) + withoutEscapes(fragment, /[/?&=%]/);
}
