// Resolves a model's name, such as anthropic:claude-sonnet-5-6, to its provider, address and key.
import { HarnessError } from '../contract/errors.ts';
import type { Provider } from './provider.ts';
import { PROVIDERS } from './providers/index.ts';
import { proxiesFor, type Proxies } from './proxy.ts';

export interface ModelChoice {
  provider: Provider;
  /** The full name, as `provider:id`. */
  name: string;
  id: string;
  baseUrl: string;
  /** The query of every request, such as Azure's `api-version`. */
  query: Record<string, string>;
  proxies?: Proxies;
  maxOutputTokens?: number;
  /** The base URL without its query, so that it is safe to print. It is absent for the vendor's own server. */
  endpoint?: string;
  key?: string;
  keyVariable: string;
  urlVariable: string;
}

const readVariable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function unknownModelError(model: string): HarnessError {
  const forms = PROVIDERS.map((each) => `${each.name}:ID${each.allowsLocalServer ? ' for a local server' : ''}`);
  const choices = new Intl.ListFormat('en', { type: 'disjunction' }).format(forms);
  const defaults = PROVIDERS.map((each) =>
    each.defaultModel ? `; ${each.name} alone means ${each.defaultModel}` : '',
  );
  return new HarnessError(`The model ${JSON.stringify(model)} is not understood. Use ${choices}${defaults.join('')}.`);
}

function customEndpoint(provider: Provider, baseUrl: string, variable: string): string | undefined {
  const url = URL.parse(baseUrl);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new HarnessError(`${variable} is not an http or https address. Give one such as http://127.0.0.1:8080/v1.`);
  if (url.username || url.password)
    throw new HarnessError(`${variable} has a user name or password in it. Remove that, and set the provider's key.`);
  return url.host === new URL(provider.baseUrl).host ? undefined : url.origin + url.pathname.replace(/\/$/, '');
}

function outputLimit(): number | undefined {
  const value = readVariable('PROOFRUN_MAX_OUTPUT_TOKENS');
  if (value === undefined) return undefined;
  if (/^[1-9]\d{0,6}$/.test(value)) return Number(value);
  throw new HarnessError(`PROOFRUN_MAX_OUTPUT_TOKENS is "${value}". Give a whole number, such as 32000.`);
}

export function chooseModel(model: string): ModelChoice {
  // An id may contain colons too, as in openai-chat:qwen3:8b.
  const [providerName, ...idParts] = model.trim().split(':');
  const provider = PROVIDERS.find((each) => each.name === providerName);
  const id = idParts.join(':').trim() || provider?.defaultModel;
  if (!provider || !id) throw unknownModelError(model);
  const name = `${provider.name}:${id}`;

  const urlVariable = `${provider.envPrefix}_BASE_URL`;
  const address = readVariable(urlVariable) ?? provider.baseUrl;
  const endpoint = customEndpoint(provider, address, urlVariable);
  // The SDKs append their path to the base URL as text, so the query is passed to them separately.
  const { origin, pathname, searchParams } = new URL(address);
  const baseUrl = origin + pathname;
  const version = endpoint && provider.versionVariable && readVariable(provider.versionVariable);
  const query = { ...(version && { 'api-version': version }), ...Object.fromEntries(searchParams) };

  const keyVariable = provider.keyVariables.find(readVariable) ?? provider.keyVariables[0];
  const key = readVariable(keyVariable);
  if (!key && !(provider.allowsLocalServer && endpoint)) {
    const hint = provider.allowsLocalServer ? ` For a local server, set ${urlVariable} instead.` : '';
    throw new HarnessError(`${name} needs a key. Set ${keyVariable} in the environment, .env.local or .env.${hint}`);
  }
  if (key && /[^\x21-\x7e]/.test(key))
    throw new HarnessError(`${keyVariable} has a space or another character that no key has. Copy the key again.`);
  const proxies = proxiesFor(baseUrl);
  const maxOutputTokens = outputLimit();
  return { provider, name, id, baseUrl, query, proxies, maxOutputTokens, endpoint, key, keyVariable, urlVariable };
}
