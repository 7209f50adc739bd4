// Turns an address, as a planner or a person writes it, into the URL to open.
import { ActionError } from './deadline.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?([/?#]|$)/i;
const HOST = /^(([\p{L}\d-]+\.)+(?<end>\p{L}{2,}|\d+)(:\d+)?|[\w-]+:\d+)([/?#]|$)/u;
const FILE_ENDINGS = /^(html?|php|aspx?|jsp|pdf|csv|json|xml|txt|xlsx?|png|jpe?g|zip)$/i;

/** Puts https:// before a bare host, or http:// if it is loopback. A file name such as `report.pdf` is no host. */
export function withScheme(text: string): string {
  if (LOOPBACK.test(text)) return `http://${text}`;
  const host = HOST.exec(text);
  return host && !FILE_ENDINGS.test(host.groups?.end ?? '') ? `https://${text}` : text;
}

/** A query or a fragment is relative to the tab's `current` address. A path is relative to the task's `start`. */
export function resolveAddress(written: string, start: string | undefined, current: string): URL {
  const text = written.trim();
  const base = /^[?#]/.test(text) ? current : (start ?? current);
  const url = text ? URL.parse(withScheme(text), base.startsWith('http') ? base : undefined) : null;
  if (url) return url;
  const message = `"${written}" is not an address. Give a whole one, such as https://example.com/page.`;
  throw new ActionError('invalid', message);
}

export function isOpenable({ protocol, href }: URL): boolean {
  return protocol === 'http:' || protocol === 'https:' || href === 'about:blank';
}
