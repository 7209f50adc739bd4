// OpenAI's Responses API. Nothing is stored there, so reasoning travels with the conversation, encrypted.
import OpenAI from 'openai';
import { MAX_OUTPUT_TOKENS, openAiTokens, type Entry, type Send } from './provider.ts';

type Item = OpenAI.Responses.ResponseInputItem;

// These refuse a request for encrypted reasoning.
const WITHOUT_REASONING = /^(ft:)?(gpt-[34]|chatgpt)/;

function itemsOf(entry: Entry): Item[] {
  if (entry.role === 'user') return [{ role: 'user', content: entry.text }];
  if (entry.role === 'model') return entry.native as Item[];
  return entry.results.map(({ id, text }) => ({ type: 'function_call_output', call_id: id, output: text }));
}

export const send: Send = async ({ system, tools, entries }, { model, effort, client, signal }) => {
  const { output, status, error, incomplete_details, usage } = await new OpenAI(client).responses.create(
    {
      model,
      instructions: system,
      input: entries.flatMap(itemsOf),
      // Strict is the default, and has no room for maps whose keys are the task's columns.
      tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
      parallel_tool_calls: false,
      store: false,
      max_output_tokens: MAX_OUTPUT_TOKENS,
      ...(!WITHOUT_REASONING.test(model) && { include: ['reasoning.encrypted_content'] }),
      ...(effort && { reasoning: { effort: effort as OpenAI.ReasoningEffort } }),
    },
    { signal },
  );
  if (error) {
    const passing = error.code === 'server_error' || error.code === 'rate_limit_exceeded';
    throw new OpenAI.APIError(passing ? 500 : 400, error, undefined, undefined);
  }
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  const refused = parts.some(({ type }) => type === 'refusal') || incomplete_details?.reason === 'content_filter';
  // Reasoning is taken back only together with the item that it led to.
  const items = output.slice(0, output.findLastIndex(({ type }) => type !== 'reasoning') + 1);
  return {
    stop: refused ? 'refusal' : status === 'incomplete' ? 'cut' : 'done',
    text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join(''),
    calls: output
      .filter((item) => item.type === 'function_call')
      .map((call) => ({ id: call.call_id, name: call.name, input: call.arguments })),
    native: items.length > 0 ? items : undefined,
    tokens: usage ? openAiTokens(usage.input_tokens, usage.output_tokens, usage.input_tokens_details) : undefined,
  };
};
