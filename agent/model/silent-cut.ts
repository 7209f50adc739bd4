// Notices that a server has dropped part of a prompt to fit its context, from the number of tokens that it counted.
import { joinText } from '../contract/part.ts';
import { partsOf, type Prompt, type Tokens } from './provider.ts';

/** Prose has about four characters for each token, and pages and JSON have fewer. */
const MOST_CHARS_PER_TOKEN = 6;

export interface PromptCount {
  messages: number;
  chars: number;
  tokens: number;
}

export function countPrompt({ system, tools, messages }: Prompt, tokens: Tokens): PromptCount {
  return {
    messages: messages.length,
    chars: system.length + JSON.stringify(tools).length + joinText(messages.flatMap(partsOf)).length,
    tokens: tokens.inputTokens + tokens.cacheReadTokens + tokens.cacheWriteTokens,
  };
}

/** True if too few tokens were counted for the whole prompt, or for what was added to it since the last request. */
export function wasCut(now: PromptCount, last?: PromptCount): boolean {
  if (now.chars > now.tokens * MOST_CHARS_PER_TOKEN) return true;
  if (!last || now.messages <= last.messages) return false;
  return now.chars - last.chars > (now.tokens - last.tokens) * MOST_CHARS_PER_TOKEN;
}
