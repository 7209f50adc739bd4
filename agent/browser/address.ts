// From an address as a planner or a person writes it to the URL that is opened.
import { Trouble } from './deadline.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?([/?#]|$)/i;
const HOST = /^(([\p{L}\d-]+\.)+(?<end>\p{L}{2,}|\d+)(:\d+)?|[\w-]+:\d+)([/?#]|$)/u;
const FILE_ENDINGS = /^(html?|php|aspx?|jsp|pdf|csv|json|xml|txt|xlsx?|png|jpe?g|zip)$/i;

/** A bare host gets https, or http on loopback. Anything else stays as it is. */
export function withScheme(text: string): string {
  if (LOOPBACK.test(text)) return `http://${text}`;
  const host = HOST.exec(text);
  return host && !FILE_ENDINGS.test(host.groups?.end ?? '') ? `https://${text}` : text;
}

/** `start` is the task's address, and `current` the tab's. */
export function resolveAddress(written: string, start: string | undefined, current: string): URL {
  const text = written.trim();
  const base = /^[?#]/.test(text) ? current : (start ?? current);
  const url = text ? URL.parse(withScheme(text), base.startsWith('http') ? base : undefined) : null;
  if (!url)
    throw new Trouble('invalid', `"${written}" is not an address. Give a whole one, such as https://example.com/page.`);
  return url;
}

export function isOpenable({ protocol, href }: URL): boolean {
  return protocol === 'http:' || protocol === 'https:' || href === 'about:blank';
}
