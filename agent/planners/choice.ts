// Reads a model's name, such as anthropic:claude-sonnet-5-6, and checks that it can be called.
import { HarnessError } from '../contract/errors.ts';
import { KEYS } from './keys.ts';
import type { Send } from './provider.ts';

const DEFAULT_CLAUDE = 'claude-sonnet-5-6';

const PROVIDERS = {
  anthropic: { prefix: 'ANTHROPIC', host: 'api.anthropic.com', load: () => import('./anthropic.ts') },
  openai: { prefix: 'OPENAI', host: 'api.openai.com', load: () => import('./openai.ts') },
  'openai-chat': { prefix: 'OPENAI', host: 'api.openai.com', load: () => import('./openai-chat.ts') },
} as const;

export interface ModelChoice {
  /** `provider:id`. */
  name: string;
  id: string;
  /** Only when it is not the vendor's own. Fit to print: no credentials and no query. */
  endpoint?: string;
  key?: string;
  keyVariable: string;
  urlVariable: string;
  load(): Promise<{ send: Send }>;
}

function endpointOf(variable: string, vendorHost: string): string | undefined {
  const value = process.env[variable]?.trim();
  if (!value) return undefined;
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new HarnessError(`${variable} is not an http or https address. Give one such as http://127.0.0.1:8080/v1.`);
  if (url.username || url.password)
    throw new HarnessError(`${variable} has a user name or password in it. Remove that, and set the provider's key.`);
  return url.host === vendorHost ? undefined : url.origin + url.pathname.replace(/\/$/, '');
}

export function chooseModel(model: string): ModelChoice {
  // An id may have colons of its own: qwen3:8b.
  const [provider = '', ...rest] = model.trim().split(':');
  const id = rest.join(':').trim() || (provider === 'anthropic' ? DEFAULT_CLAUDE : '');
  if (!Object.hasOwn(PROVIDERS, provider) || !id)
    throw new HarnessError(
      `The model ${JSON.stringify(model)} is not understood. Use anthropic:ID, openai:ID, or openai-chat:ID for a local server; anthropic alone means ${DEFAULT_CLAUDE}.`,
    );
  const { prefix, host, load } = PROVIDERS[provider as keyof typeof PROVIDERS];
  const name = `${provider}:${id}`;
  const urlVariable = `${prefix}_BASE_URL`;
  const endpoint = endpointOf(urlVariable, host);
  const keyVariable = KEYS[prefix].find((each) => process.env[each]?.trim()) ?? `${prefix}_API_KEY`;
  const key = process.env[keyVariable]?.trim() || undefined;
  if (!key && !(provider === 'openai-chat' && endpoint)) {
    const local = provider === 'openai-chat' ? ` For a local server, set ${urlVariable} instead.` : '';
    throw new HarnessError(`${name} needs a key. Set ${keyVariable} in the environment, .env.local or .env.${local}`);
  }
  if (key && /[^\x21-\x7e]/.test(key))
    throw new HarnessError(`${keyVariable} has a space or another character that no key has. Copy the key again.`);
  return { name, id, endpoint, key, keyVariable, urlVariable, load };
}
