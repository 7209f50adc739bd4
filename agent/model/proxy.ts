// Sends a model's requests through the proxy that HTTPS_PROXY or HTTP_PROXY names, unless NO_PROXY lists the host.
import { HarnessError } from '../contract/errors.ts';

/** A proxy on another machine cannot reach a model on this one, so this is the list when NO_PROXY is not set. */
const LOOPBACK = 'localhost,127.0.0.1,[::1]';

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

const readVariable = (name: string): string | undefined => process.env[name.toLowerCase()] ?? process.env[name];

function proxyAddress(variable: string): string {
  const value = readVariable(variable)?.trim();
  if (!value) return '';
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (url && /^(https?|socks5):$/.test(url.protocol)) return url.href;
  // The value is not quoted, because it may hold a password.
  throw new HarnessError(
    `${variable} is not an http, https or socks5 address. Give one such as http://proxy.example:3128.`,
  );
}

/** Returns nothing if no proxy is set for this address's protocol. */
export function proxiesFor(baseUrl: string): Proxies | undefined {
  const httpsProxy = new URL(baseUrl).protocol === 'https:' ? proxyAddress('HTTPS_PROXY') : '';
  const proxy = httpsProxy || proxyAddress('HTTP_PROXY');
  return proxy ? { httpProxy: proxy, httpsProxy: proxy, noProxy: readVariable('NO_PROXY') ?? LOOPBACK } : undefined;
}

/** Without proxies this is Node's own fetch, which keeps any dispatcher that the user's program has set. */
export async function openConnection(proxies?: Proxies): Promise<{ fetch: typeof fetch; close(): Promise<void> }> {
  if (!proxies) return { fetch, close: async () => undefined };
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent(proxies);
  const send = (url: string, init: object) => undici.fetch(url, { ...init, dispatcher });
  return { fetch: send as unknown as typeof fetch, close: () => dispatcher.destroy() };
}
