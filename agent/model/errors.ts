// Classifies a provider's error: what went wrong, whether a retry may help, and what the user can do.
// It reads the response itself, because the SDKs lose an error that is not shaped as their own vendor's.
import { HarnessError } from '../contract/errors.ts';
import { isRecord, parseJson } from '../contract/json.ts';
import type { ModelChoice } from './choice.ts';
import type { Answer, Exchange } from './transport.ts';

export interface ProviderFailure {
  kind: 'transient' | 'rate-limit' | 'permanent' | 'overflow' | 'refusal';
  cause: string;
  remedy: string;
  retryAfterMs?: number;
  /** True if the request's pictures may be the cause. */
  blamesPictures?: boolean;
}

/** A trial ran out of time after the provider's failures had taken much of it. */
export class LostTimeError extends HarnessError {}

/** The server may have refused a request because it held a picture. */
export class PictureError extends HarnessError {}

interface RequestFacts {
  choice: ModelChoice;
  hasPictures: boolean;
}

export const VISION_REMEDY =
  'If the model cannot take pictures, set the option `vision` to off (PROOFRUN_VISION=off), or choose one that can.';
const TRY_LATER = 'The server is in trouble: try again later.';

const OVERFLOW =
  /prompt is too long|context.(length|size|window|limit)|exceed_context|maximum context|too many (tokens|images)|request_too_large|maximum model length|input token count.*exceeds|at most [1-9]\d* image/i;
const OUT_OF_CREDIT =
  /insufficient_quota|credit balance|billing_error|billing_hard_limit|spend(ing)?.limit|usage limits/i;
const ABOUT_PICTURES = /(?<![a-z])(image|vision|multi.?modal)/i;
const FILTER_CODE = /^(content_filter|(image_)?content_policy_violation|bio_policy)$/;

/** An error inside a 200 response has no status of its own, so its code or type stands for one. */
const STATUS_BY_CODE: [RegExp, number][] = [
  [/rate.?limit|resource.exhausted/i, 429],
  [/authentication|permission|api.?key/i, 401],
  [/not.found/i, 404],
  [/invalid|image|mismatch/i, 400],
];

/** The error is at the top of the body, in the first item of a list, or in the first choice. */
function findError(body: unknown): Record<string, unknown> | undefined {
  if (Array.isArray(body)) return findError(body[0]);
  if (!isRecord(body)) return undefined;
  if (isRecord(body.error) && Object.values(body.error).some(Boolean)) return body.error;
  if (typeof body.error === 'string' && body.error) return { ...body, message: body.message ?? body.error };
  return body.object === 'error' ? body : findError(body.choices);
}

function statusOf({ code, type, status }: Record<string, unknown>): number {
  const given = [code, status].map(Number).find((each) => each >= 400 && each < 600);
  return given ?? STATUS_BY_CODE.find(([pattern]) => pattern.test(JSON.stringify([code, type, status])))?.[1] ?? 500;
}

/** The wait is given in milliseconds, in seconds, as a date or in the body, depending on the server. */
function parseRetryAfter({ headers, text }: Answer): number | undefined {
  const ms = Number.parseFloat(headers.get('retry-after-ms') ?? '');
  const after = headers.get('retry-after') || /"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1] || 'none';
  const waits = [ms, Number(after) * 1000, Date.parse(after) - Date.now()];
  return waits.find((wait) => wait >= 0);
}

/** Makes a server's words fit to print. */
function printable(text: string, { key }: ModelChoice): string {
  // A gateway may echo the key, so it is hidden. A very short key is a placeholder, and hiding it would garble the text.
  const redacted = key && key.length >= 8 ? text.replaceAll(key, '[key]') : text;
  return redacted.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 500);
}

function classifyAnswer(answer: Answer, { choice, hasPictures }: RequestFacts): ProviderFailure | undefined {
  const { keyVariable, urlVariable, endpoint } = choice;
  const error = findError(parseJson(answer.text));
  if (answer.status < 300 && !error) return undefined;
  const status = error && answer.status < 300 ? statusOf(error) : answer.status;
  const detail = error ? JSON.stringify(error) : answer.text;
  const message = typeof error?.message === 'string' ? error.message : detail;
  const requestId = answer.headers.get('request-id') ?? answer.headers.get('x-request-id');
  const words = printable(`${message || '(no message)'}${requestId ? ` (request ${requestId})` : ''}`, choice);
  const cause = `HTTP ${answer.status} ${answer.status < 300 ? 'with an error: ' : ''}${words}`;
  const retryAfterMs = parseRetryAfter(answer);
  const failure = (kind: ProviderFailure['kind'], remedy = ''): ProviderFailure => ({
    kind,
    cause,
    remedy,
    retryAfterMs,
  });

  if (FILTER_CODE.test(String(error?.code))) return { kind: 'refusal', cause: words, remedy: '' };
  if (status === 402 || OUT_OF_CREDIT.test(detail))
    return failure('permanent', "The account's quota or credit is spent: check its billing.");
  if (status === 429) return failure('rate-limit', 'Run with fewer workers, or try again later.');
  if (status === 413 || OVERFLOW.test(detail)) return failure('overflow');
  if (status === 401 || status === 403)
    return failure('permanent', `Check ${keyVariable}, and that it may use this model.`);
  // Servers refuse a picture with a 400, a 404 or a 500, and some do not say that the picture was the cause.
  if (hasPictures && status <= 500 && ABOUT_PICTURES.test(detail))
    return { ...failure('permanent'), blamesPictures: true };
  if (status === 404) return failure('permanent', `Check the model's name${endpoint ? ` and ${urlVariable}` : ''}.`);
  if (status >= 500 || status === 408 || status === 409)
    return { ...failure('transient', TRY_LATER), blamesPictures: hasPictures && status === 500 };
  const remedy = "Check the model's name and `effort`, and that the model can call tools through this API.";
  return { ...failure('permanent', remedy), blamesPictures: hasPictures };
}

/** Returns nothing if a complete response arrived with no error in it. */
export function classifyExchange(exchange: Exchange, facts: RequestFacts): ProviderFailure | undefined {
  if ('answer' in exchange) return classifyAnswer(exchange.answer, facts);
  const { endpoint, urlVariable, proxies } = facts.choice;
  const remedy = endpoint ? `Check that the server is running, and ${urlVariable}.` : 'Check the network.';
  const ifProxied = proxies ? ' A proxy is set, so check HTTPS_PROXY, HTTP_PROXY and NO_PROXY too.' : '';
  return { kind: 'transient', cause: exchange.connectionError, remedy: remedy + ifProxied };
}

export function unfinishedFailure(reason: string, choice: ModelChoice): ProviderFailure {
  const cause = `the server gave up on the reply (${printable(reason, choice)})`;
  return { kind: 'transient', cause, remedy: TRY_LATER };
}

export function formatFailure(problem: string, choice: ModelChoice): ProviderFailure {
  return {
    kind: 'permanent',
    cause: `the answer is not in this provider's format (${printable(problem, choice)})`,
    remedy: `Check ${choice.urlVariable}, and the provider in the model's name.`,
  };
}
