// Anthropic's Messages API. Current models refuse a forced tool choice, a temperature and an edited history.
import Anthropic from '@anthropic-ai/sdk';
import { MAX_OUTPUT_TOKENS, type Entry, type Reply, type Send } from './provider.ts';

const STOPS: Partial<Record<Anthropic.StopReason, Reply['stop']>> = {
  max_tokens: 'cut',
  schema_enforcement_failed: 'cut',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
};

function messageOf(entry: Entry): Anthropic.MessageParam {
  if (entry.role === 'user') return { role: 'user', content: entry.text };
  if (entry.role === 'model') return { role: 'assistant', content: entry.native as Anthropic.ContentBlockParam[] };
  return {
    role: 'user',
    content: entry.results.map(({ id, text, failed }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: text,
      ...(failed && { is_error: true }),
    })),
  };
}

export const send: Send = async ({ system, tools, entries }, { model, effort, client, signal }) => {
  const { content, stop_reason, usage } = await new Anthropic(client).messages.create(
    {
      model,
      max_tokens: MAX_OUTPUT_TOKENS,
      // One cache mark is shared by every trial; the other moves on with the conversation.
      system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
      cache_control: { type: 'ephemeral' },
      tools: tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
      tool_choice: { type: 'auto', disable_parallel_tool_use: true },
      messages: entries.map(messageOf),
      ...(effort && { output_config: { effort: effort as Anthropic.OutputConfig['effort'] } }),
    },
    { signal },
  );
  // The API gives out blank text and turns that end in thinking, but takes neither back.
  const blocks = content.filter((block) => block.type !== 'text' || block.text.trim());
  const calls = blocks.filter((block) => block.type === 'tool_use');
  return {
    stop: (stop_reason && STOPS[stop_reason]) ?? 'done',
    text: blocks.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    calls: calls.map(({ id, name, input }) => ({ id, name, input })),
    native: calls.length > 0 || blocks.at(-1)?.type === 'text' ? blocks : undefined,
    tokens: usage && {
      inputTokens: usage.input_tokens ?? 0,
      cacheReadTokens: usage.cache_read_input_tokens ?? 0,
      cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
      outputTokens: usage.output_tokens ?? 0,
    },
  };
};
