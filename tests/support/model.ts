// A model server that enforces the rules of all three APIs. A test scripts its replies.
import { isDeepStrictEqual } from 'node:util';
import { PROTOCOLS } from './model-protocols.ts';
import { startServer } from './serve.ts';

const MOST_PICTURES = 20;

export const PROVIDERS = Object.keys(PROTOCOLS);

/** A reply with one tool call. */
export const call = (name, input = {}) => ({ calls: [{ name, input: { why: `I will ${name}.`, ...input } }] });

/** Returns a script that gives the replies in order, then repeats the last. A reply may be a function of the request. */
export const inTurn =
  (...replies) =>
  (seen) => {
    const reply = replies[Math.min(seen.turn, replies.length - 1)];
    return typeof reply === 'function' ? reply(seen) : reply;
  };

function readRequest(protocol, body) {
  const history = protocol.history(body);
  const byModel = history.map((item) => protocol.isModel(item));
  const textFrom = (start) =>
    history
      .slice(start)
      .filter((item) => !protocol.isModel(item))
      .map(protocol.text)
      .join('\n');
  const picturesFrom = (start) =>
    history
      .slice(start)
      .filter((item) => !protocol.isModel(item))
      .flatMap(protocol.pictures);
  const allPictures = picturesFrom(0);
  if (allPictures.length > MOST_PICTURES) throw new Error(`at most ${MOST_PICTURES} pictures are allowed`);
  const all = textFrom(0);
  const page = all.slice(all.lastIndexOf('<page>'));
  return {
    body,
    /** How many turns the model has had in this conversation. */
    turn: byModel.filter((isModel, at) => isModel && !byModel[at - 1]).length,
    /** `text` is what the model was sent since its last turn, and `all` is everything that it was sent. */
    text: textFrom(byModel.lastIndexOf(true) + 1),
    all,
    /** The same for pictures, each as `{ mediaType, bytes }`. */
    pictures: picturesFrom(byModel.lastIndexOf(true) + 1),
    allPictures,
    /** The number of a control on the latest page. */
    control(name) {
      const found = [...page.matchAll(/\[#(\d+) \S+ "(.*?)"[ \]]/g)].find((match) => match[2] === name);
      if (!found) throw new Error(`No control "${name}" in:\n${page}`);
      return Number(found[1]);
    },
  };
}

/**
 * `script(seen, response)` returns a reply, `{ calls?, text?, stop?: 'cut' | 'refusal' }`, which counts as 100 new, 900
 * cached and 50 output tokens. It may instead return a raw `{ status, body, headers? }`, or write to `response` itself.
 */
export async function startModel(script) {
  const seen = [];
  const rejections = [];
  const issued = new Map();

  function check(protocol, body, raw) {
    if ('temperature' in body) throw new Error('temperature is not supported');
    // JSON.stringify escapes a surrogate only when it stands alone.
    if (/(?<!\\)\\ud[89a-f]/i.test(raw)) throw new Error('the body is not valid JSON: lone surrogate');
    protocol.check(body);
    const history = protocol.history(body);
    for (const [at, item] of history.entries()) {
      const earlier =
        protocol.isModel(item) &&
        issued.get(/(?:signed-|sealed-|call_|toolu_|rs_)(r\d+)/.exec(JSON.stringify(item))?.[1]);
      if (!earlier || protocol.isModel(history[at - 1] ?? {})) continue;
      const signed = (turn) => turn.map(protocol.signed ?? ((each) => each));
      const now = [protocol.preamble(body), history.slice(0, at), signed(history.slice(at, at + earlier.turn.length))];
      if (!isDeepStrictEqual(now, [earlier.preamble, earlier.history, signed(earlier.turn)]))
        throw new Error('the history has been edited');
    }
  }

  const route = (protocol) => async (request, response, raw) => {
    const send = (status, body, headers) =>
      void response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    try {
      const body = JSON.parse(raw);
      check(protocol, body, raw);
      const view = { ...readRequest(protocol, body), index: seen.length, headers: request.headers };
      seen.push(view);
      const reply = await script(view, response);
      if (!reply) return;
      if (reply.status) return send(reply.status, reply.body ?? {}, reply.headers);
      const id = `r${view.index}`;
      const { body: answer, turn } = protocol.write({ calls: [], ...reply }, id);
      issued.set(id, { preamble: protocol.preamble(body), history: protocol.history(body), turn });
      send(200, answer);
    } catch (error) {
      rejections.push(error.message);
      send(400, { type: 'error', error: { type: 'invalid_request_error', message: error.message } });
    }
  };

  const server = await startServer(
    Object.fromEntries(Object.values(PROTOCOLS).map((each) => [each.path, route(each)])),
  );
  const env = {
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_API_KEY: 'test-key-anthropic',
    OPENAI_BASE_URL: `${server.url}/v1`,
    OPENAI_API_KEY: 'test-key-openai',
  };
  return { ...server, env, seen, rejections };
}
