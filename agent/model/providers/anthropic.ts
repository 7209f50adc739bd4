// The provider for Anthropic's Messages API.
import type Anthropic from '@anthropic-ai/sdk';
import type { Part } from '../../contract/part.ts';
import { MAX_OUTPUT_TOKENS, toContent } from '../provider.ts';
import type { Message, Prompt, Provider, Reply, SendOptions, Unfinished } from '../provider.ts';

export const anthropic: Provider = {
  name: 'anthropic',
  defaultModel: 'claude-sonnet-5-6',
  envPrefix: 'ANTHROPIC',
  keyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  baseUrl: 'https://api.anthropic.com',
  async load() {
    const sdk = await import('@anthropic-ai/sdk');
    return async (prompt, options) => {
      // The SDK reads the key from the environment itself, because each of the two variables has its own header.
      const { messages } = new sdk.Anthropic(options.sdkOptions);
      return toReply(await messages.create(toRequest(prompt, options), { signal: options.signal }));
    };
  },
};

const STOPS: Partial<Record<Anthropic.StopReason, Reply['stop']>> = {
  end_turn: 'done',
  tool_use: 'done',
  stop_sequence: 'done',
  max_tokens: 'cut',
  schema_enforcement_failed: 'cut',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
};

function toBlocks(parts: Part[]) {
  return toContent<Anthropic.TextBlockParam | Anthropic.ImageBlockParam>(
    parts,
    (text) => ({ type: 'text', text }),
    ({ mediaType, base64 }) => ({ type: 'image', source: { type: 'base64', media_type: mediaType, data: base64 } }),
  );
}

function toMessage(message: Message): Anthropic.MessageParam {
  if (message.role === 'user') return { role: 'user', content: toBlocks(message.parts) };
  if (message.role === 'model') return { role: 'assistant', content: message.native as Anthropic.ContentBlockParam[] };
  return {
    role: 'user',
    content: message.results.map(({ id, parts, failed }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: toBlocks(parts),
      ...(failed && { is_error: true }),
    })),
  };
}

/** The request sets no temperature and forces no tool, because current models reject both. */
function toRequest(prompt: Prompt, options: SendOptions): Anthropic.MessageCreateParamsNonStreaming {
  const { model, effort, maxOutputTokens = MAX_OUTPUT_TOKENS } = options;
  return {
    model,
    max_tokens: maxOutputTokens,
    // The first cache mark covers the system prompt, which all trials share. The second covers the conversation.
    system: [{ type: 'text', text: prompt.system, cache_control: { type: 'ephemeral' } }],
    cache_control: { type: 'ephemeral' },
    tools: prompt.tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
    tool_choice: { type: 'auto', disable_parallel_tool_use: true },
    messages: prompt.messages.map(toMessage),
    ...(effort && { output_config: { effort: effort as Anthropic.OutputConfig['effort'] } }),
  };
}

function refusalReason({ category, explanation }: Anthropic.RefusalStopDetails): string {
  return `The provider refused${category ? ` (${category})` : ''}. ${explanation ?? ''}`.trim();
}

function toReply({ content, stop_reason, stop_details, usage }: Anthropic.Message): Reply | Unfinished {
  const tokens = usage && {
    inputTokens: usage.input_tokens ?? 0,
    cacheReadTokens: usage.cache_read_input_tokens ?? 0,
    cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    outputTokens: usage.output_tokens ?? 0,
  };
  // The API may return blank text, or a turn that ends in thinking, but it rejects both in a later request.
  const blocks = content.filter((block) => block.type !== 'text' || block.text.trim());
  const calls = blocks.filter((block) => block.type === 'tool_use');
  const canSendBack = calls.length > 0 || blocks.at(-1)?.type === 'text';
  const stop = stop_reason ? STOPS[stop_reason] : undefined;
  if (!stop && calls.length === 0) return { unfinished: `stop_reason: ${stop_reason ?? 'none'}`, tokens };
  const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return {
    stop: stop ?? 'done',
    text: stop === 'refusal' && stop_details ? `${text} ${refusalReason(stop_details)}`.trim() : text,
    calls: calls.map(({ id, name, input }) => ({ id, name, input })),
    native: canSendBack ? blocks : undefined,
    tokens,
  };
}
