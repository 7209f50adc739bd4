// The provider for OpenAI's Responses API.
import type OpenAI from 'openai';
import { dataUrl, type Part } from '../../contract/part.ts';
import { MAX_OUTPUT_TOKENS, toContent } from '../provider.ts';
import type { Message, Prompt, Provider, Reply, SendOptions, Tokens, Unfinished } from '../provider.ts';

export const openAi: Provider = {
  name: 'openai',
  envPrefix: 'OPENAI',
  keyVariables: ['OPENAI_API_KEY'],
  baseUrl: 'https://api.openai.com/v1',
  versionVariable: 'OPENAI_API_VERSION',
  async load() {
    const sdk = await import('openai');
    return async (prompt, options) => {
      const { responses } = new sdk.OpenAI(openAiOptions(options));
      return toReply(await responses.create(toRequest(prompt, options), { signal: options.signal }));
    };
  },
};

export function openAiOptions({ sdkOptions, key }: SendOptions) {
  // Azure's versioned API reads the key from a header of its own.
  const defaultHeaders = key && sdkOptions.defaultQuery['api-version'] ? { 'api-key': key } : {};
  // The SDK requires a key even though a local server ignores it.
  return { ...sdkOptions, defaultHeaders, apiKey: key ?? 'none' };
}

/** These models reject a request for encrypted reasoning. */
const WITHOUT_REASONING = /^(ft:)?(gpt-[34]|chatgpt)/;

function toBlocks(parts: Part[]) {
  return toContent<OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage>(
    parts,
    (text) => ({ type: 'input_text', text }),
    (picture) => ({ type: 'input_image', image_url: dataUrl(picture), detail: 'auto' }),
  );
}

function toItems(message: Message): OpenAI.Responses.ResponseInput {
  if (message.role === 'user') return [{ role: 'user', content: toBlocks(message.parts) }];
  if (message.role === 'model') return message.native as OpenAI.Responses.ResponseInput;
  return message.results.map(({ id, parts }) => ({
    type: 'function_call_output',
    call_id: id,
    output: toBlocks(parts),
  }));
}

function toRequest(prompt: Prompt, options: SendOptions): OpenAI.Responses.ResponseCreateParamsNonStreaming {
  const { model, effort, maxOutputTokens = MAX_OUTPUT_TOKENS } = options;
  return {
    model,
    instructions: prompt.system,
    input: prompt.messages.flatMap(toItems),
    // Strict mode is the default. It forbids objects with arbitrary keys, such as a map keyed by column name.
    tools: prompt.tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
    parallel_tool_calls: false,
    // OpenAI stores nothing, so the model's reasoning is returned encrypted and sent back with the next request.
    store: false,
    max_output_tokens: maxOutputTokens,
    ...(!WITHOUT_REASONING.test(model) && { include: ['reasoning.encrypted_content'] }),
    ...(effort && { reasoning: { effort: effort as OpenAI.ReasoningEffort } }),
  };
}

function toReply({ output, status, incomplete_details, usage }: OpenAI.Responses.Response): Reply | Unfinished {
  const tokens = openAiTokens({
    input: usage?.input_tokens,
    output: usage?.output_tokens,
    total: usage?.total_tokens,
    thinking: usage?.output_tokens_details?.reasoning_tokens,
    cache: usage?.input_tokens_details,
  });
  if (status && status !== 'completed' && status !== 'incomplete') return { unfinished: `status: ${status}`, tokens };
  const content = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const calls = output.filter((item) => item.type === 'function_call');
  const refused = content.some(({ type }) => type === 'refusal') || incomplete_details?.reason === 'content_filter';
  const stop = status === 'incomplete' ? 'cut' : 'done';
  // The API rejects a reasoning item that no other item follows, so trailing ones are left out of the history.
  const items = output.slice(0, output.findLastIndex(({ type }) => type !== 'reasoning') + 1);
  return {
    stop: refused ? 'refusal' : stop,
    text: content.map((each) => (each.type === 'refusal' ? each.refusal : each.text)).join(''),
    calls: calls.map((call) => ({ id: call.call_id, name: call.name, input: call.arguments })),
    native: items.length > 0 ? items : undefined,
    tokens,
  };
}

interface Counts {
  input?: number;
  output?: number;
  total?: number;
  thinking?: number;
  cache?: { cached_tokens?: number; cache_write_tokens?: number } | null;
}

export function openAiTokens({ input, output = 0, total = 0, thinking = 0, cache }: Counts): Tokens | undefined {
  if (typeof input !== 'number') return undefined;
  const cacheReadTokens = cache?.cached_tokens ?? 0;
  const cacheWriteTokens = cache?.cache_write_tokens ?? 0;
  // OpenAI counts cached tokens as input too. They are subtracted here, so that no token is priced twice.
  const inputTokens = Math.max(0, input - cacheReadTokens - cacheWriteTokens);
  // OpenAI counts thinking as output. Other servers leave it out of that count, though they charge for it.
  const withThinking = thinking > output ? output + thinking : output;
  const outputTokens = total > 0 ? Math.max(output, total - input) : withThinking;
  return { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens };
}
