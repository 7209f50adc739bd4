// A conversation in no provider's format. Each provider's file translates to and from it, and does nothing else.
import type { Usage } from '../contract/result.ts';

export const MAX_OUTPUT_TOKENS = 16_000;

export interface JsonSchema {
  [keyword: string]: unknown;
  type?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  additionalProperties?: JsonSchema | boolean;
}

export interface Tool {
  name: string;
  description: string;
  parameters: JsonSchema & { type: 'object' };
}

export type Entry =
  | { role: 'user'; text: string }
  /** One for each call of the model's last turn, in its order. */
  | { role: 'results'; results: { id: string; text: string; failed: boolean }[] }
  /** A turn in the provider's own format, which goes back untouched: it may hold signed reasoning. */
  | { role: 'model'; native: unknown };

export interface Prompt {
  system: string;
  tools: Tool[];
  entries: Entry[];
}

export interface Call {
  /** Absent for a call that the model wrote out as text. */
  id?: string;
  name: string;
  /** An object, or text that should be JSON. */
  input: unknown;
}

export type Tokens = Omit<Usage, 'ms' | 'usd'>;

export interface Reply {
  /** `cut`: the turn is unfinished. `overflow`: the conversation no longer fits. */
  stop: 'done' | 'cut' | 'refusal' | 'overflow';
  text: string;
  calls: Call[];
  /** Absent when the turn has nothing that the provider would take back. */
  native?: unknown;
  /** Absent when the server does not count. */
  tokens?: Tokens;
}

interface Line {
  model: string;
  effort?: string;
  /** For the SDK's constructor. */
  client: { fetch: typeof fetch; maxRetries: 0; timeout: number };
  signal: AbortSignal;
}

/** One attempt. Throws what the SDK throws. */
export type Send = (prompt: Prompt, line: Line) => Promise<Reply>;

/** OpenAI's input count includes the cached tokens. */
export function openAiTokens(
  input = 0,
  output = 0,
  details?: { cached_tokens?: number; cache_write_tokens?: number } | null,
): Tokens {
  const cacheReadTokens = details?.cached_tokens ?? 0;
  const cacheWriteTokens = details?.cache_write_tokens ?? 0;
  const inputTokens = Math.max(0, input - cacheReadTokens - cacheWriteTokens);
  return { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens: output };
}
