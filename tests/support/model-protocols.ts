// Describes the three model APIs for the test server: what each rejects, and how it reads and writes a turn.
import assert from 'node:assert';
import { isDeepStrictEqual } from 'node:util';
import { Ajv } from 'ajv';
import { checkBlocks } from './model-pictures.ts';

const ajv = new Ajv();
const toBlocks = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
const toText = (content) =>
  toBlocks(content)
    .map((block) => block.text ?? toText(block.content))
    .filter(Boolean)
    .join('\n');
const toArguments = ({ input }) => (typeof input === 'string' ? input : JSON.stringify(input));

function checkTool(name, schema) {
  assert(/^[\w-]{1,64}$/.test(name ?? ''), 'tools: bad name');
  const plain = schema?.type === 'object' && !['anyOf', 'oneOf', 'allOf'].some((key) => key in schema);
  assert(plain && ajv.validateSchema(schema), `tools: the schema of ${name} is invalid`);
  assert(!/"type":"array"(?![^]*"items")/.test(JSON.stringify(schema)), `tools: the schema of ${name} is invalid`);
}

function checkGeminiSchema({ type, properties = {}, items, additionalProperties }) {
  assert(type && additionalProperties === undefined, 'tools: Gemini needs a type, and knows no additionalProperties');
  assert(type !== 'object' || Object.keys(properties).length > 0, 'properties: should be non-empty for OBJECT type');
  for (const inner of [...Object.values(properties), ...(items ? [items] : [])]) checkGeminiSchema(inner);
}

function checkAnswered(calls, answers) {
  assert(
    isDeepStrictEqual(calls, answers),
    `each call must be answered once, next: ${calls.join()} against ${answers.join()}`,
  );
}

const anthropic = {
  path: '/v1/messages',
  history: (body) => body.messages,
  isModel: ({ role }) => role === 'assistant',
  text: ({ content }) => toText(content),
  pictures: ({ content }) =>
    toBlocks(content).flatMap((block) => {
      if (block.type === 'tool_result') return checkBlocks('anthropic', toBlocks(block.content));
      return checkBlocks('anthropic', [block]);
    }),
  preamble: ({ system, tools }) => ({ system, tools }),
  check({ max_tokens, tools = [], tool_choice, messages }) {
    assert(max_tokens > 0, 'max_tokens: required');
    assert(!['any', 'tool'].includes(tool_choice?.type), 'tool_choice: forcing a tool is not supported');
    for (const tool of tools) checkTool(tool.name, tool.input_schema);
    assert(messages.at(-1)?.role === 'user', 'a prefill is not supported');
    const ids = (message, type, key) =>
      toBlocks(message?.content).flatMap((block) => (block.type === type ? block[key] : []));
    for (const [at, message] of messages.entries()) {
      const blocks = toBlocks(message.content);
      assert(
        blocks.length > 0 && blocks.every(({ text }) => text === undefined || text.trim()),
        'content must not be blank',
      );
      assert(blocks.at(-1).type !== 'thinking', 'the final block cannot be thinking');
      checkAnswered(ids(messages[at - 1], 'tool_use', 'id'), ids(message, 'tool_result', 'tool_use_id'));
    }
  },
  write({ calls, text, stop }, id) {
    const content = [
      { type: 'thinking', thinking: '', signature: `signed-${id}` },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ name, input }, at) => ({ type: 'tool_use', id: `toolu_${id}_${at}`, name, input })),
    ];
    const stop_reason = { cut: 'max_tokens' }[stop] ?? stop ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
    const usage = {
      input_tokens: 100,
      cache_read_input_tokens: 900,
      cache_creation_input_tokens: null,
      output_tokens: 50,
    };
    return {
      body: { id, type: 'message', role: 'assistant', content, stop_reason, usage },
      turn: [{ role: 'assistant', content }],
    };
  },
};

const responses = {
  path: '/v1/responses',
  history: (body) => body.input,
  isModel: ({ type, role }) => role === 'assistant' || type === 'reasoning' || type === 'function_call',
  text: ({ content, output }) => toText(output ?? content),
  pictures: ({ content, output }) =>
    typeof (output ?? content) === 'string' ? [] : checkBlocks('openai', output ?? content),
  preamble: ({ instructions, tools }) => ({ instructions, tools }),
  check({ tools = [], tool_choice = 'auto', input, store, include }) {
    assert(tool_choice === 'auto', 'tool_choice: forcing a tool is not supported');
    for (const { name, parameters, strict } of tools) {
      checkTool(name, parameters);
      assert(strict === false || parameters.additionalProperties === false, 'tools: a strict schema must be closed');
    }
    const ids = (type) => input.flatMap((item) => (item.type === type ? item.call_id : []));
    checkAnswered(ids('function_call'), ids('function_call_output'));
    for (const [at, item] of input.entries()) {
      if (item.type !== 'reasoning') continue;
      assert(store !== false || include?.includes('reasoning.encrypted_content'), `item ${item.id} was not stored`);
      assert(input[at + 1] && this.isModel(input[at + 1]), 'reasoning was given without its following item');
    }
  },
  write({ calls, text, stop }, id) {
    const part =
      stop === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] };
    const output = [
      { type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: `sealed-${id}` },
      ...(text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content: [part] }] : []),
      ...calls.map((call, at) => ({
        type: 'function_call',
        call_id: `call_${id}_${at}`,
        name: call.name,
        arguments: toArguments(call),
      })),
    ];
    const state =
      stop === 'cut'
        ? { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }
        : { status: 'completed' };
    const usage = { input_tokens: 1000, input_tokens_details: { cached_tokens: 900 }, output_tokens: 50 };
    return { body: { id, object: 'response', error: null, output, usage, ...state }, turn: output };
  },
};

const chat = {
  /** A client may repair a turn's words and arguments, but all that the server added must come back. */
  signed: ({ reasoning_content, reasoning_details, tool_calls = [] }) => [
    reasoning_content,
    reasoning_details,
    tool_calls.map((call) => call.extra_content),
  ],
  path: '/v1/chat/completions',
  history: (body) => body.messages.slice(1),
  isModel: ({ role }) => role === 'assistant',
  text: ({ content }) => toText(content),
  pictures({ role, content }) {
    const pictures = checkBlocks('openai-chat', toBlocks(content));
    assert(role === 'user' || pictures.length === 0, 'only a user message may hold an image');
    return pictures;
  },
  preamble: ({ messages, tools }) => ({ system: messages[0], tools }),
  check({ model, tools = [], tool_choice = 'auto', messages }) {
    assert(tool_choice === 'auto', 'tool_choice: forcing a tool is not supported');
    for (const tool of tools) checkTool(tool.function?.name, tool.function?.parameters);
    if (model.includes('gemini')) for (const tool of tools) checkGeminiSchema(tool.function.parameters);
    for (const [at, { role, content, tool_calls = [] }] of messages.entries()) {
      if (role === 'tool') continue;
      assert(content || tool_calls.length > 0, 'content must not be blank');
      // llama.cpp and vLLM parse the arguments of earlier calls, and fail on broken JSON.
      for (const call of tool_calls) JSON.parse(call.function.arguments);
      const end = messages.findIndex((each, index) => index > at && each.role !== 'tool');
      const answers = messages.slice(at + 1, end < 0 ? undefined : end);
      checkAnswered(
        tool_calls.map(({ id }) => id),
        answers.map(({ tool_call_id }) => tool_call_id),
      );
    }
  },
  write({ calls, text = null, stop }, id) {
    const tool_calls = calls.map((call, at) => ({
      id: `call_${id}_${at}`,
      type: 'function',
      function: { name: call.name, arguments: toArguments(call) },
      extra_content: { google: { thought_signature: `signed-${id}` } },
    }));
    const words = stop === 'refusal' ? { content: null, refusal: text } : { content: text };
    const reasoning = {
      reasoning_content: '',
      reasoning_details: [{ type: 'reasoning.encrypted', data: `sealed-${id}` }],
    };
    const message = { role: 'assistant', ...words, ...reasoning, ...(calls.length > 0 && { tool_calls }) };
    const finish_reason = stop === 'cut' ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 900 }, completion_tokens: 50 };
    return {
      body: { id, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
      turn: [message],
    };
  },
};

export const PROTOCOLS = { anthropic, openai: responses, 'openai-chat': chat };
