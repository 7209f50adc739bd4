// Sends prompts to a model. It retries transient failures, and counts tokens, time and cost.
import { setTimeout as sleep } from 'node:timers/promises';
import { HarnessError, errorMessage } from '../contract/errors.ts';
import type { Usage } from '../contract/result.ts';
import type { Vision } from '../contract/observation.ts';
import { taskLimits, type Limits } from '../contract/task.ts';
import { chooseModel, type ModelChoice } from './choice.ts';
import {
  LostTimeError,
  PictureError,
  VISION_REMEDY,
  classifyExchange,
  formatFailure,
  unfinishedFailure,
  type ProviderFailure,
} from './errors.ts';
import { costInUsd, findPrice, type Price } from './prices.ts';
import { MAX_OUTPUT_TOKENS, countPictures, type Prompt, type Reply, type Tokens } from './provider.ts';
import { countPrompt, wasCut, type PromptCount } from './silent-cut.ts';
import { RESPONSE_SECONDS, fetchWithTimeouts, type Exchange } from './transport.ts';

export interface ModelSettings {
  /** The model's name, as `provider:id`. */
  model: string;
  /** The reasoning effort, such as `low`. It is passed to the provider unchanged. */
  effort?: string;
  /** This text is added to the system prompt. */
  instructions?: string;
  vision?: Vision;
}

/** A rate limit does not use up attempts. It is waited out for as long as the trial's time allows. */
const MAX_ATTEMPTS = 5;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 20_000;

/** Tests replace these, so that they do not wait in real time. */
const TIMING = {
  stallSeconds: 15,
  sleep: (ms: number, signal: AbortSignal): Promise<void> => sleep(ms, undefined, { signal }),
};
export type Timing = Partial<typeof TIMING>;

interface ClientOptions {
  limits?: Limits;
  onRetry?: (message: string) => void;
  timing?: Timing;
}

const noTokens = (): Tokens => ({ inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 });

function waitBeforeRetry(attempt: number, retryAfterMs?: number): number {
  const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (0.75 + Math.random() / 2);
  if (retryAfterMs === undefined) return backoffMs;
  // A server that keeps asking for a very short wait would otherwise be flooded.
  return attempt < MAX_ATTEMPTS ? retryAfterMs : Math.max(retryAfterMs, backoffMs);
}

/** Replaces lone surrogates. The APIs answer 400 to one, and it would stay in the history for every later request. */
function toWellFormed(prompt: Prompt): Prompt {
  const replacer = (_: string, value: unknown): unknown => (typeof value === 'string' ? value.toWellFormed() : value);
  return JSON.parse(JSON.stringify(prompt, replacer)) as Prompt;
}

export class ModelClient {
  /** Names the model in messages, with its endpoint if that is not the vendor's. */
  readonly title: string;
  private readonly choice: ModelChoice;
  private readonly price?: Price;
  private readonly effort?: string;
  private readonly options: ClientOptions & { limits: Limits; timing: typeof TIMING };
  private readonly startedAt = performance.now();
  private usage = { tokens: noTokens(), ms: 0, isComplete: true };
  /** The time spent on failed attempts and on waiting between them. */
  private lostMs = 0;
  private lastCount?: PromptCount;

  constructor({ model, effort }: ModelSettings, { limits = taskLimits({}), onRetry, timing }: ClientOptions = {}) {
    this.choice = chooseModel(model);
    this.title = [this.choice.name, this.choice.endpoint].filter(Boolean).join(' at ');
    this.price = findPrice(this.choice);
    this.effort = effort;
    this.options = { limits, onRetry, timing: { ...TIMING, ...timing } };
  }

  /** Returns the usage since this method was last called. */
  takeUsage(): Usage {
    const { tokens, ms, isComplete } = this.usage;
    this.usage = { tokens: noTokens(), ms: 0, isComplete: true };
    return { ...tokens, ms: Math.round(ms), usd: this.price && isComplete ? costInUsd(tokens, this.price) : null };
  }

  /** Throws only a HarnessError, or the signal's reason. */
  async ask(prompt: Prompt, signal: AbortSignal): Promise<Reply> {
    const wellFormed = toWellFormed(prompt);
    for (let attempt = 1, failures = 0; ; attempt++) {
      const { outcome, ms } = await this.sendOnce(wellFormed, signal);
      if ('stop' in outcome) return this.accept(outcome, wellFormed, ms);
      if (outcome.kind === 'overflow') return { stop: 'overflow', text: outcome.cause, calls: [] };
      if (outcome.kind === 'refusal')
        return { stop: 'refusal', text: `The provider's filter refused the request: ${outcome.cause}`, calls: [] };

      const { kind, remedy, retryAfterMs, blamesPictures } = outcome;
      const cause = outcome.cause.replace(/\.$/, '');
      const waitMs = waitBeforeRetry(attempt, retryAfterMs);
      this.lostMs += ms + waitMs;
      if (kind === 'transient') failures++;
      const outOfTime = this.isOutOfTime(ms + waitMs, Boolean(retryAfterMs));
      if (kind === 'permanent' || failures === MAX_ATTEMPTS || outOfTime) {
        const times = attempt > 1 ? ` ${attempt} times` : '';
        const longWait = `It asks for a wait of ${Math.ceil(waitMs / 1000)} s, too long for this trial.`;
        const asksTooMuch = kind !== 'permanent' && outOfTime && retryAfterMs;
        const sentences = [`${this.title} failed${times}: ${cause}.`, asksTooMuch && longWait, remedy];
        const message = sentences.filter(Boolean).join(' ');
        throw blamesPictures ? new PictureError(`${message} ${VISION_REMEDY}`) : new HarnessError(message);
      }
      this.options.onRetry?.(`${this.title}: ${cause}. Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
      await this.options.timing.sleep(waitMs, signal).catch(() => signal.throwIfAborted());
    }
  }

  /** Call this when a trial has run out of time. It throws if the provider's failures took over a tenth of that. */
  throwIfTimeWasLost(): void {
    const { seconds } = this.options.limits;
    if (this.lostMs / 1000 <= seconds / 10) return;
    throw new LostTimeError(
      `The trial ran out of time after failures of ${this.title} took ${Math.ceil(this.lostMs / 1000)} s of its ${seconds} s. Run with fewer workers, raise limits.seconds, or try again later.`,
    );
  }

  /** Retries may take half of the trial's time, or all of it if the server has said how long to wait. */
  private isOutOfTime(retryMs: number, wasAsked: boolean): boolean {
    const limitMs = this.options.limits.seconds * 1000;
    const leftMs = limitMs - (performance.now() - this.startedAt);
    // A negative value means that the trial was paused, so the time that is really left is unknown here.
    const wouldOverrun = leftMs > 0 && retryMs + FIRST_BACKOFF_MS > leftMs;
    return wouldOverrun || this.lostMs > (wasAsked ? limitMs : limitMs / 2);
  }

  private async sendOnce(
    prompt: Prompt,
    signal: AbortSignal,
  ): Promise<{ outcome: Reply | ProviderFailure; ms: number }> {
    const { choice, effort, options } = this;
    const { id: model, key, maxOutputTokens, proxies } = choice;
    const send = await choice.provider.load();
    signal.throwIfAborted();
    let exchange: Exchange | undefined;
    const stallSeconds = Math.min(options.timing.stallSeconds, options.limits.seconds / 8);
    const fetch = fetchWithTimeouts({ stallSeconds, proxies, onEnd: (ended) => (exchange = ended) });
    const timeout = (RESPONSE_SECONDS + 60) * 1000;
    const sdkOptions = { baseURL: choice.baseUrl, defaultQuery: choice.query, fetch, maxRetries: 0, timeout } as const;
    // An SDK may never remove its listener from the signal that it is given, so each request gets a new signal.
    const request = new AbortController();
    const abort = (): void => request.abort();
    signal.addEventListener('abort', abort);
    const startedAt = performance.now();
    const sending = send(prompt, { model, effort, key, maxOutputTokens, sdkOptions, signal: request.signal });
    const result = await sending.catch((error: unknown) => formatFailure(errorMessage(error), choice));
    signal.removeEventListener('abort', abort);
    signal.throwIfAborted();
    const ms = performance.now() - startedAt;
    const failure = exchange && classifyExchange(exchange, { choice, hasPictures: countPictures(prompt.messages) > 0 });
    if (!('unfinished' in result)) return { outcome: failure ?? result, ms };
    // A reply that the server gave up on may still be charged for.
    this.addTokens(result.tokens);
    return { outcome: failure ?? unfinishedFailure(result.unfinished, choice), ms };
  }

  /** Counts the reply's usage, and checks that no limit of ours or of the server's has spoiled it. */
  private accept(reply: Reply, prompt: Prompt, ms: number): Reply {
    const { stop, text, calls, tokens } = reply;
    if (!tokens && this.options.limits.usd !== undefined)
      throw new HarnessError(`${this.title} reports no token counts, so limits.usd cannot be held. Remove the limit.`);
    this.usage.ms += ms;
    this.usage.isComplete &&= tokens !== undefined;
    this.addTokens(tokens);
    if (!tokens) return reply;

    const onlyThought = stop === 'cut' && !text.trim() && calls.length === 0;
    if (onlyThought && tokens.outputTokens >= (this.choice.maxOutputTokens ?? MAX_OUTPUT_TOKENS))
      throw new HarnessError(
        `${this.title} was cut off after ${tokens.outputTokens} tokens of thinking. Lower \`effort\`, or raise PROOFRUN_MAX_OUTPUT_TOKENS.`,
      );
    if (!reply.mayCutPrompt) return reply;
    const last = this.lastCount;
    this.lastCount = countPrompt(prompt, tokens);
    if (!wasCut(this.lastCount, last)) return reply;
    const cause = `The server kept only ${this.lastCount.tokens} tokens of the prompt. Raise OLLAMA_CONTEXT_LENGTH.`;
    return { stop: 'overflow', text: cause, calls: [] };
  }

  private addTokens(tokens = noTokens()): void {
    for (const kind of Object.keys(tokens) as (keyof Tokens)[]) this.usage.tokens[kind] += tokens[kind];
  }
}
