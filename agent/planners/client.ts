// Asks a model: loads its SDK on first use, retries what may pass, and counts tokens, time and money.
import { setTimeout as sleep } from 'node:timers/promises';
import { HarnessError } from '../contract/errors.ts';
import type { Usage } from '../contract/result.ts';
import { limitsOf, type Limits } from '../contract/task.ts';
import { chooseModel, type ModelChoice } from './choice.ts';
import { costOf, priceOf, type Price } from './prices.ts';
import type { Prompt, Reply, Tokens } from './provider.ts';
import { ANSWER_SECONDS, watchedFetch } from './transport.ts';
import { troubleOf, type Trouble } from './trouble.ts';

export interface ModelSettings {
  /** `anthropic:ID`, `openai:ID` or `openai-chat:ID`. */
  model: string;
  /** Reasoning effort, in the provider's own words. */
  effort?: string;
  /** Added to the system prompt. */
  instructions?: string;
}

const ATTEMPTS = 5;
const FIRST_WAIT_MS = 500;
const STALL_SECONDS = 15;

const noTokens = (): Tokens => ({ inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 });

/** Half a surrogate pair, from a page or from the model itself, would make every later request a 400. */
function wellFormed(prompt: Prompt): Prompt {
  const mend = (_: string, value: unknown): unknown => (typeof value === 'string' ? value.toWellFormed() : value);
  return JSON.parse(JSON.stringify(prompt, mend)) as Prompt;
}

export class ModelClient {
  /** The model and, if it is not the vendor's own, the endpoint. */
  readonly title: string;
  private readonly choice: ModelChoice;
  private readonly price?: Price;
  private readonly effort?: string;
  private readonly limits: Limits;
  private readonly onRetry?: (message: string) => void;
  private meter = { tokens: noTokens(), ms: 0, counted: true };
  /** Time that the provider's trouble has taken from this trial. */
  private lostMs = 0;
  private readonly started = performance.now();

  constructor({ model, effort }: ModelSettings, limits = limitsOf({}), onRetry?: (message: string) => void) {
    this.choice = chooseModel(model);
    this.title = [this.choice.name, this.choice.endpoint].filter(Boolean).join(' at ');
    this.price = priceOf(this.choice);
    this.effort = effort;
    this.limits = limits;
    this.onRetry = onRetry;
  }

  /** What has been used since the last call. */
  takeUsage(): Usage {
    const { tokens, ms, counted } = this.meter;
    this.meter = { tokens: noTokens(), ms: 0, counted: true };
    return { ...tokens, ms: Math.round(ms), usd: this.price && counted ? costOf(tokens, this.price) : null };
  }

  /** Throws only a HarnessError, or the signal's reason. */
  async ask(prompt: Prompt, signal: AbortSignal): Promise<Reply> {
    const sound = wellFormed(prompt);
    for (let attempt = 1; ; attempt++) {
      const { outcome, ms } = await this.attempt(sound, signal);
      if ('stop' in outcome) return this.count(outcome, ms);
      const { kind, cause, remedy, waitMs } = outcome;
      if (kind === 'overflow') return { stop: 'overflow', text: cause, calls: [] };
      const wait = waitMs ?? FIRST_WAIT_MS * 2 ** (attempt - 1) * (0.75 + Math.random() / 2);
      this.lostMs += ms + wait;
      // Give up well inside the trial's limit: running into that would count against the agent.
      const limit = this.limits.seconds * 1000;
      // Below zero, the trial has been paused, and what is left of it is not known here.
      const left = limit - (performance.now() - this.started);
      const tooLong = this.lostMs > limit / 2 || (left > 0 && wait + ms + FIRST_WAIT_MS > left);
      if (kind === 'lasting' || attempt === ATTEMPTS || tooLong) {
        const tries = attempt > 1 ? ` ${attempt} times` : '';
        const asked =
          tooLong && waitMs ? ` It asks for a wait of ${Math.ceil(waitMs / 1000)} s, too long for this trial.` : '';
        throw new HarnessError(`${this.title} failed${tries}: ${cause.replace(/\.$/, '')}.${asked} ${remedy}`);
      }
      this.onRetry?.(`${this.title}: ${cause.replace(/\.$/, '')}. Trying again in ${(wait / 1000).toFixed(1)} s.`);
      await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  private async attempt(prompt: Prompt, signal: AbortSignal): Promise<{ outcome: Reply | Trouble; ms: number }> {
    const { choice, effort } = this;
    const { send } = await choice.load();
    signal.throwIfAborted();
    let fault: string | undefined;
    const fetch = watchedFetch(Math.min(STALL_SECONDS, this.limits.seconds / 8), (cause) => (fault = cause));
    const client = { fetch, maxRetries: 0, timeout: (ANSWER_SECONDS + 60) * 1000 } as const;
    // An SDK may leave its listener on the signal that it is given, so each attempt gets its own.
    const own = new AbortController();
    const abort = (): void => own.abort();
    signal.addEventListener('abort', abort);
    const started = performance.now();
    const outcome = await send(prompt, { model: choice.id, effort, client, signal: own.signal }).catch(
      (error: unknown) => troubleOf(error, fault, choice),
    );
    signal.removeEventListener('abort', abort);
    signal.throwIfAborted();
    return { outcome, ms: performance.now() - started };
  }

  private count(reply: Reply, ms: number): Reply {
    const { meter } = this;
    if (!reply.tokens && this.limits.usd !== undefined)
      throw new HarnessError(`${this.title} reports no token counts, so limits.usd cannot be held. Remove the limit.`);
    meter.ms += ms;
    meter.counted &&= reply.tokens !== undefined;
    for (const kind of Object.keys(meter.tokens) as (keyof Tokens)[]) meter.tokens[kind] += reply.tokens?.[kind] ?? 0;
    return reply;
  }
}
