// Chat Completions, as llama.cpp, Ollama and vLLM serve it.
import OpenAI from 'openai';
import { isRecord, parseJson } from '../contract/json.ts';
import { openAiTokens, type Entry, type Send } from './provider.ts';

type Message = OpenAI.ChatCompletionMessageParam;

function messagesOf(entry: Entry): Message[] {
  if (entry.role === 'user') return [{ role: 'user', content: entry.text }];
  if (entry.role === 'model') return [entry.native as Message];
  return entry.results.map(({ id, text }) => ({ role: 'tool', tool_call_id: id, content: text }));
}

/** Local servers parse earlier calls to fill their chat template, and fail the whole request on broken JSON. */
function soundArguments(input: unknown): string {
  if (typeof input === 'string') return isRecord(parseJson(input)) ? input : '{}';
  return JSON.stringify(isRecord(input) ? input : {});
}

export const send: Send = async ({ system, tools, entries }, { model, effort, client, signal }) => {
  // The SDK insists on a key, which a local server ignores.
  const apiKey = process.env.OPENAI_API_KEY?.trim() || 'none';
  const { choices, usage } = await new OpenAI({ ...client, apiKey }).chat.completions.create(
    {
      model,
      messages: [{ role: 'system', content: system }, ...entries.flatMap(messagesOf)],
      tools: tools.map((tool) => ({ type: 'function', function: tool })),
      parallel_tool_calls: false,
      ...(effort && { reasoning_effort: effort as OpenAI.ReasoningEffort }),
    },
    { signal },
  );
  const [choice] = choices;
  if (!choice) throw new Error('it has no choices');
  const { message, finish_reason } = choice;
  const text = message.refusal || (typeof message.content === 'string' ? message.content : '');
  // Some servers leave out the id, or give every call the same one.
  const ids = (message.tool_calls ?? []).map(({ id }) => id);
  const calls = (message.tool_calls ?? [])
    .filter((call) => 'function' in call)
    .map(({ id, function: { name, arguments: input } }, index) => ({
      id: id && ids.indexOf(id) === index ? id : `call_${entries.length}_${index}`,
      name,
      input,
    }));
  const tool_calls = calls.map(({ id, name, input }) => ({
    id,
    type: 'function',
    function: { name, arguments: soundArguments(input) },
  }));
  // Thinking models on compatible servers want their reasoning back beside their calls.
  const { reasoning_content } = message as { reasoning_content?: string };
  const refused = message.refusal || finish_reason === 'content_filter';
  return {
    stop: refused ? 'refusal' : finish_reason === 'length' ? 'cut' : 'done',
    text,
    calls,
    // Even an empty turn is kept, because many chat templates need the roles to alternate.
    native:
      calls.length > 0
        ? {
            role: 'assistant',
            content: message.content ?? null,
            tool_calls,
            ...(reasoning_content && { reasoning_content }),
          }
        : { role: 'assistant', content: text || '(no reply)' },
    tokens: usage ? openAiTokens(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details) : undefined,
  };
};
