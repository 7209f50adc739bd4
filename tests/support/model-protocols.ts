// The three model protocols as a server sees them: what each refuses, and how it reads and writes a turn.
import { isDeepStrictEqual } from 'node:util';
import { Ajv } from 'ajv';

const ajv = new Ajv();
const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));
const textOf = (content) =>
  blocksOf(content)
    .map((block) => block.text ?? textOf(block.content))
    .filter(Boolean)
    .join('\n');
const argumentsOf = ({ input }) => (typeof input === 'string' ? input : JSON.stringify(input));

function need(condition, message) {
  if (!condition) throw new Error(message);
}

function checkTool(name, schema) {
  need(/^[\w-]{1,64}$/.test(name ?? ''), 'tools: bad name');
  const plain = schema?.type === 'object' && !['anyOf', 'oneOf', 'allOf'].some((key) => key in schema);
  need(plain && ajv.validateSchema(schema), `tools: the schema of ${name} is invalid`);
  need(!/"type":"array"(?![^]*"items")/.test(JSON.stringify(schema)), `tools: the schema of ${name} is invalid`);
}

function checkAnswered(calls, answers) {
  need(
    isDeepStrictEqual(calls, answers),
    `each call must be answered once, next: ${calls.join()} against ${answers.join()}`,
  );
}

const anthropic = {
  path: '/v1/messages',
  history: (body) => body.messages,
  isModel: ({ role }) => role === 'assistant',
  text: ({ content }) => textOf(content),
  preamble: ({ system, tools }) => ({ system, tools }),
  check({ max_tokens, tools = [], tool_choice, messages }) {
    need(max_tokens > 0, 'max_tokens: required');
    need(!['any', 'tool'].includes(tool_choice?.type), 'tool_choice: forcing a tool is not supported');
    for (const tool of tools) checkTool(tool.name, tool.input_schema);
    need(messages.at(-1)?.role === 'user', 'a prefill is not supported');
    const ids = (message, type, key) =>
      blocksOf(message?.content).flatMap((block) => (block.type === type ? block[key] : []));
    for (const [at, message] of messages.entries()) {
      const blocks = blocksOf(message.content);
      need(
        blocks.length > 0 && blocks.every(({ text }) => text === undefined || text.trim()),
        'content must not be blank',
      );
      need(blocks.at(-1).type !== 'thinking', 'the final block cannot be thinking');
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
  text: ({ content, output }) => output ?? textOf(content),
  preamble: ({ instructions, tools }) => ({ instructions, tools }),
  check({ tools = [], tool_choice = 'auto', input, store, include }) {
    need(tool_choice === 'auto', 'tool_choice: forcing a tool is not supported');
    for (const { name, parameters, strict } of tools) {
      checkTool(name, parameters);
      need(strict === false || parameters.additionalProperties === false, 'tools: a strict schema must be closed');
    }
    const ids = (type) => input.flatMap((item) => (item.type === type ? item.call_id : []));
    checkAnswered(ids('function_call'), ids('function_call_output'));
    for (const [at, item] of input.entries()) {
      if (item.type !== 'reasoning') continue;
      need(store !== false || include?.includes('reasoning.encrypted_content'), `item ${item.id} was not stored`);
      need(input[at + 1] && this.isModel(input[at + 1]), 'reasoning was given without its following item');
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
        arguments: argumentsOf(call),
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
  path: '/v1/chat/completions',
  history: (body) => body.messages.slice(1),
  isModel: ({ role }) => role === 'assistant',
  text: ({ content }) => textOf(content),
  preamble: ({ messages, tools }) => ({ system: messages[0], tools }),
  check({ tools = [], tool_choice = 'auto', messages }) {
    need(tool_choice === 'auto', 'tool_choice: forcing a tool is not supported');
    for (const tool of tools) checkTool(tool.function?.name, tool.function?.parameters);
    for (const [at, { role, content, tool_calls = [] }] of messages.entries()) {
      if (role === 'tool') continue;
      need(content || tool_calls.length > 0, 'content must not be blank');
      // As llama.cpp and vLLM do.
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
      function: { name: call.name, arguments: argumentsOf(call) },
    }));
    const words = stop === 'refusal' ? { content: null, refusal: text } : { content: text };
    const message = { role: 'assistant', ...words, ...(calls.length > 0 && { tool_calls }) };
    const finish_reason = stop === 'cut' ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 900 }, completion_tokens: 50 };
    // Nothing here is signed, so there is no turn that must come back as it was.
    return { body: { id, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage } };
  },
};

export const PROTOCOLS = { anthropic, openai: responses, 'openai-chat': chat };
