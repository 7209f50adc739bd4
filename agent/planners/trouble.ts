// Says what a provider's error means, whether it may pass, and what to do about it.
import { messageOf } from '../contract/errors.ts';
import type { ModelChoice } from './choice.ts';

export interface Trouble {
  kind: 'passing' | 'lasting' | 'overflow';
  cause: string;
  remedy: string;
  /** How long the server asked us to wait. */
  waitMs?: number;
}

/** What the errors of both SDKs have in common. */
interface ApiError {
  status?: number;
  headers?: Headers;
  error?: unknown;
}

const OVERFLOW =
  /prompt is too long|context.(length|size|window|limit)|exceed_context|maximum context|too many tokens|request_too_large|maximum model length/i;
const SPENT = /insufficient_quota|credit balance|billing_error|billing_hard_limit|spend(ing)?.limit|usage limits/i;

function askedWait(headers?: Headers): number | undefined {
  const ms = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const after = headers?.get('retry-after') || 'none';
  const waits = [ms, Number(after) * 1000, Date.parse(after) - Date.now()];
  return waits.find((wait) => wait >= 0);
}

/** `fault` is set when the connection itself failed. */
export function troubleOf(error: unknown, fault: string | undefined, choice: ModelChoice): Trouble {
  const { keyVariable, urlVariable, endpoint, key } = choice;
  if (fault !== undefined) {
    const remedy = endpoint ? `Check that the server is running, and ${urlVariable}.` : 'Check the network.';
    return { kind: 'passing', cause: fault, remedy };
  }
  const { status, headers, error: body } = error as ApiError;
  // A gateway may echo the key. Anything very short is a placeholder, and hiding it would garble the message.
  const said = (key && key.length >= 8 ? messageOf(error).replaceAll(key, '[key]') : messageOf(error))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, 500);
  if (status === undefined)
    return {
      kind: 'lasting',
      cause: `the answer is not in this provider's format (${said})`,
      remedy: `Check ${urlVariable}, and the provider in the model's name.`,
    };

  const cause = `HTTP ${said}`;
  const lasting = (remedy: string): Trouble => ({ kind: 'lasting', cause, remedy });
  const passing = (remedy: string): Trouble => ({ kind: 'passing', cause, remedy, waitMs: askedWait(headers) });
  const detail = said + JSON.stringify(body);
  if (status === 402 || SPENT.test(detail))
    return lasting("The account's quota or credit is spent: check its billing.");
  if (status === 429) return passing('Run with fewer workers, or try again later.');
  if (status === 413 || OVERFLOW.test(detail)) return { kind: 'overflow', cause, remedy: '' };
  if (status === 401 || status === 403) return lasting(`Check ${keyVariable}, and that it may use this model.`);
  if (status === 404) return lasting(`Check the model's name${endpoint ? ` and ${urlVariable}` : ''}.`);
  if (status >= 500 || status === 408 || status === 409) return passing('The server is in trouble: try again later.');
  return lasting("Check the model's name and `effort`, and that the model can call tools through this API.");
}
