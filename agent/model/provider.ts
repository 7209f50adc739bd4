// Defines a provider, and the neutral format of prompts and replies that every provider translates to and from.
import { isPicture, joinText, type Part, type PicturePart } from '../contract/part.ts';
import type { Usage } from '../contract/result.ts';

/** The default limit on one reply, thinking included. */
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

export type Message =
  | { role: 'user'; parts: Part[] }
  /** There is one result for each tool call in the model's last turn, in the same order. */
  | { role: 'results'; results: { id: string; parts: Part[]; failed: boolean }[] }
  /** The model's turn stays in the provider's format and is sent back unchanged, because it may be signed. */
  | { role: 'model'; native: unknown };

/** Returns what a message shows to the model. */
export function partsOf(message: Message): Part[] {
  if (message.role === 'model') return [];
  return message.role === 'user' ? message.parts : message.results.flatMap(({ parts }) => parts);
}

export function countPictures(messages: Message[]): number {
  return messages.flatMap(partsOf).filter(isPicture).length;
}

/** Text alone becomes one string, which every server takes. With a picture, each part becomes a block. */
export function toContent<Block>(
  parts: Part[],
  textBlock: (text: string) => Block,
  pictureBlock: (picture: PicturePart) => Block,
): string | Block[] {
  if (!parts.some(isPicture)) return joinText(parts);
  return parts.map((part) => (isPicture(part) ? pictureBlock(part) : textBlock(part.text)));
}

export interface Prompt {
  system: string;
  tools: Tool[];
  messages: Message[];
}

export interface Call {
  /** A call that the model wrote out as plain text has no id. */
  id?: string;
  name: string;
  /** The arguments are an object, or text that should be JSON. */
  input: unknown;
}

export type Tokens = Omit<Usage, 'ms' | 'usd' | 'model' | 'selfReported'>;

export interface Reply {
  /** `cut` means that the turn is unfinished. `overflow` means that the conversation no longer fits the context. */
  stop: 'done' | 'cut' | 'refusal' | 'overflow';
  text: string;
  calls: Call[];
  /** The turn to add to the history. It is absent when the API would reject that turn in a later request. */
  native?: unknown;
  /** This is absent when the server reports no token counts. */
  tokens?: Tokens;
  /** True for a server that drops the part of a prompt that does not fit its context, and does not say so. */
  mayCutPrompt?: boolean;
}

/** A reply that the server gave up on. That is no fault of the model's, so the request is sent again. */
export interface Unfinished {
  /** The server's reason. */
  unfinished: string;
  tokens?: Tokens;
}

export interface SendOptions {
  model: string;
  effort?: string;
  key?: string;
  /** This is set only if the user has chosen a limit. */
  maxOutputTokens?: number;
  /** Pass these to the SDK's constructor. They leave retries and timeouts to ModelClient. */
  sdkOptions: {
    baseURL: string;
    defaultQuery: Record<string, string>;
    fetch: typeof fetch;
    maxRetries: 0;
    timeout: number;
  };
  signal: AbortSignal;
}

/** Makes one request, with the fetch that it is given. ModelClient reads any error from the response itself. */
type Send = (prompt: Prompt, options: SendOptions) => Promise<Reply | Unfinished>;

export interface Provider {
  /** Many of its models take no pictures, so `vision` is off by default. */
  oftenTextOnly?: true;
  /** Users choose a model as `NAME:ID`. */
  name: string;
  /** The ID to use when the user gives only the provider's name. */
  defaultModel?: string;
  /** Variables that start with `PREFIX_` are read from .env files, and `PREFIX_BASE_URL` overrides `baseUrl`. */
  envPrefix: string;
  /** The first of these variables that is set holds the key. */
  keyVariables: [string, ...string[]];
  baseUrl: string;
  /** This variable gives the `api-version` of a server other than the vendor's own. */
  versionVariable?: string;
  /** If true, no key is needed once the base URL points at another server. */
  allowsLocalServer?: boolean;
  /** Import the SDK here and not at the top of the file, so that a run without this provider never loads it. */
  load: () => Promise<Send>;
}
