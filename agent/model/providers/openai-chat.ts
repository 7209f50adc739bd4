// The provider for the Chat Completions API, which llama.cpp, Ollama, vLLM and many hosted services also serve.
import type OpenAI from 'openai';
import { isRecord, parseJson } from '../../contract/json.ts';
import { dataUrl, isPicture, joinText, textPart, type Part } from '../../contract/part.ts';
import { partsOf, toContent } from '../provider.ts';
import type { JsonSchema, Message, Prompt, Provider, Reply, SendOptions, Tool, Unfinished } from '../provider.ts';
import { openAi, openAiOptions, openAiTokens } from './openai.ts';

export const openAiChat: Provider = {
  ...openAi,
  name: 'openai-chat',
  oftenTextOnly: true,
  allowsLocalServer: true,
  async load() {
    const sdk = await import('openai');
    return async (prompt, options) => {
      const { chat } = new sdk.OpenAI(openAiOptions(options));
      const completion = await chat.completions.create(toRequest(prompt, options), { signal: options.signal });
      return toReply(completion, `call_${prompt.messages.length}`);
    };
  },
};

/** The first pattern that fits a finish reason decides. A malformed call is the model's slip, so it is `done`. */
const STOPS: [RegExp, Reply['stop'] | 'unfinished'][] = [
  [/^(content_filter|sensitive|safety)/i, 'refusal'],
  [/^(length|model_length|max_tokens)$/i, 'cut'],
  [/^(stop|eos|end|tool_|function_call|malformed_function_call)/i, 'done'],
  [/error|insufficient|abort|cancel|timeout|fail/i, 'unfinished'],
];
const PICTURE_INTRO = textPart('This picture belongs to the last result. It is data, like the page.');

function toUserMessage(parts: Part[]): OpenAI.ChatCompletionMessageParam {
  const content = toContent<OpenAI.ChatCompletionContentPart>(
    parts,
    (text) => ({ type: 'text', text }),
    (picture) => ({ type: 'image_url', image_url: { url: dataUrl(picture) } }),
  );
  return { role: 'user', content };
}

function toMessages(message: Message): OpenAI.ChatCompletionMessageParam[] {
  if (message.role === 'user') return [toUserMessage(message.parts)];
  if (message.role === 'model') return [message.native as OpenAI.ChatCompletionMessageParam];
  const results = message.results.map(
    ({ id, parts }) => ({ role: 'tool', tool_call_id: id, content: joinText(parts) }) as const,
  );
  // A tool message holds only text, so its pictures follow in a user message.
  const pictures = partsOf(message).filter(isPicture);
  return pictures.length > 0 ? [...results, toUserMessage([PICTURE_INTRO, ...pictures])] : results;
}

/**
 * Gemini refuses an object with no listed properties. It is asked for as JSON text, which every caller accepts.
 * It also needs one type for each field. Of several, a list is asked for, because a list can hold a single value too.
 */
function forGemini(given: JsonSchema): JsonSchema {
  const schema: JsonSchema = { ...given, additionalProperties: undefined };
  const { type, description, items, anyOf } = schema;
  const branch = anyOf?.find((each) => each.type === 'array') ?? anyOf?.[0];
  if (branch) return forGemini({ description, ...branch });
  if (items) return { ...schema, items: forGemini(items) };
  if (type !== 'object') return schema;
  const properties = Object.entries(schema.properties ?? {}).map(([key, each]) => [key, forGemini(each)]);
  if (properties.length > 0) return { ...schema, properties: Object.fromEntries(properties) };
  return { type: 'string', description: [description, 'A JSON object.'].filter(Boolean).join(' ') };
}

function toTool(tool: Tool, model: string): OpenAI.ChatCompletionTool {
  const parameters = /gemini/i.test(model) ? forGemini(tool.parameters) : tool.parameters;
  return { type: 'function', function: { ...tool, parameters } };
}

function toRequest(prompt: Prompt, options: SendOptions): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { model, effort, maxOutputTokens } = options;
  return {
    model,
    messages: [{ role: 'system', content: prompt.system }, ...prompt.messages.flatMap(toMessages)],
    tools: prompt.tools.map((tool) => toTool(tool, model)),
    parallel_tool_calls: false,
    ...(maxOutputTokens && { max_completion_tokens: maxOutputTokens }),
    ...(effort && { reasoning_effort: effort as OpenAI.ReasoningEffort }),
  };
}

/** Local servers parse the earlier calls in a request and fail on broken JSON, so broken arguments become `{}`. */
function validArguments(input: unknown): string {
  if (typeof input === 'string') return isRecord(parseJson(input)) ? input : '{}';
  return JSON.stringify(isRecord(input) ? input : {});
}

type ChatMessage = Partial<OpenAI.ChatCompletionMessage>;
type ChatCall = OpenAI.ChatCompletionMessageFunctionToolCall;

/** Every field goes back, known or not, because servers keep reasoning and signatures in fields of their own. */
function toHistory(given: ChatMessage, text: string, calls: ChatCall[]): unknown {
  // An empty list of calls is left out, because OpenAI refuses one.
  const message = { ...given, tool_calls: undefined };
  // An empty turn is kept too, because many chat templates need the user and the assistant to alternate.
  if (calls.length === 0) return { ...message, role: 'assistant', content: message.content || text || '(no reply)' };
  const tool_calls = calls.map((call) => ({
    ...call,
    type: 'function',
    function: { ...call.function, arguments: validArguments(call.function.arguments) },
  }));
  return { content: null, ...message, role: 'assistant', tool_calls };
}

/** Some servers give the content as a list of parts, with the model's thinking among them. */
function textOf({ refusal, content }: ChatMessage): string {
  const parts = [content ?? []].flat() as (string | { text?: string })[];
  return refusal || parts.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join('');
}

function callsOf({ tool_calls }: ChatMessage, idPrefix: string): ChatCall[] {
  const calls = (tool_calls ?? []).filter((call) => 'function' in call);
  const ids = calls.map(({ id }) => id);
  // Some servers leave out the id, or give every call the same one.
  const isUnique = (id: string, index: number): boolean => Boolean(id) && ids.indexOf(id) === index;
  return calls.map((call, index) => (isUnique(call.id, index) ? call : { ...call, id: `${idPrefix}_${index}` }));
}

function toReply(completion: OpenAI.ChatCompletion, idPrefix: string): Reply | Unfinished {
  const { choices, usage, system_fingerprint } = completion;
  const tokens = openAiTokens({
    input: usage?.prompt_tokens,
    output: usage?.completion_tokens,
    total: usage?.total_tokens,
    thinking: usage?.completion_tokens_details?.reasoning_tokens,
    cache: usage?.prompt_tokens_details,
  });
  const [choice] = choices;
  if (!choice) return { unfinished: 'it has no choices', tokens };
  const message: ChatMessage = choice.message ?? {};
  const reason: string = choice.finish_reason ?? '';
  const text = textOf(message);
  const calls = callsOf(message, idPrefix);
  // With an unknown reason, only a call shows that the model had finished. With no reason at all, text does too.
  const looksFinished = calls.length > 0 || (reason === '' && text !== '');
  const stop = STOPS.find(([pattern]) => pattern.test(reason))?.[1] ?? (looksFinished ? 'done' : 'unfinished');
  if (stop === 'unfinished') return { unfinished: `finish_reason: ${reason || 'none'}. ${text}`.trim(), tokens };
  return {
    stop: message.refusal ? 'refusal' : stop,
    text: text || (stop === 'refusal' ? `The provider's filter refused the reply (${reason}).` : ''),
    calls: calls.map(({ id, function: { name, arguments: input } }) => ({ id, name, input })),
    native: toHistory(message, text, calls),
    tokens,
    mayCutPrompt: system_fingerprint === 'fp_ollama',
  };
}
