// How much text goes to and from a model, counted at a scripted server that the Anthropic SDK talks to.
import { text } from 'node:stream/consumers';
import Anthropic from '@anthropic-ai/sdk';
import { loadSpec } from '#harness/spec/load';
import { demoPassword } from '#sandbox/password';
import { beside, figure, skipped } from '../figures.mjs';
import { EMAIL, INVOICES, mcpFlow, NO_MCP } from '../invoices.mjs';
import { HEADERS, ledgerEval } from '../ledger.mjs';
import { mcpVersion, startMcp } from '../mcp.mjs';
import { listen } from '../sites.mjs';
import { passingTrial } from '../trial.mjs';

const MODEL = 'scripted';
const why = 'This is the next step towards the list of invoices.';
const finish = (notes) => ({ name: 'finish', input: { why, status: 'success', summary: 'Listed them all.', notes } });

const INVOICE_TURNS = [
  (control) => ({ name: 'type', input: { why, target: control('textbox', 'Email'), text: EMAIL } }),
  (control) => ({ name: 'type', input: { why, target: control('textbox', 'Password'), text: '{{password}}' } }),
  (control) => ({ name: 'click', input: { why, target: control('button', 'Sign in') } }),
  (control) => {
    const headers = { invoice: 'Invoice no.', vendor: 'Vendor', issued: 'Issued', due: 'Due', amount: 'Total' };
    return {
      name: 'collect',
      input: { why, headers: { ...headers, status: 'Status' }, next: control('link', 'Next') },
    };
  },
  () => finish(['One invoice number is a duplicate, and one amount is a credit note.']),
];
const LEDGER_TURNS = [() => ({ name: 'collect', input: { why, headers: HEADERS } }), () => finish([])];

/** Plays `turns` to whatever `talk` starts, and counts the characters of every request's body and of every call. */
async function conversation(turns, talk) {
  const requests = [];
  let output = 0;
  const server = await listen(async (request, response) => {
    const body = await text(request);
    const control = (role, name) =>
      Number([...body.matchAll(new RegExp(`\\[#(\\d+) ${role} \\\\"${name}\\\\"`, 'g'))].at(-1)?.[1]);
    const call = turns[requests.length]?.(control);
    requests.push(body.length);
    output += JSON.stringify(call ?? '').length;
    const content = call ? [{ type: 'tool_use', id: `toolu_${requests.length}`, ...call }] : [];
    const usage = { input_tokens: 0, output_tokens: 0 };
    const message = { type: 'message', role: 'assistant', content, stop_reason: call ? 'tool_use' : 'end_turn', usage };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
  });
  delete process.env.ANTHROPIC_AUTH_TOKEN;
  Object.assign(process.env, { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'scripted' });
  await talk().finally(() => server.close());
  const sent = requests.reduce((sum, length) => sum + length);
  return { sent: figure('chars', sent), last: figure('chars', requests.at(-1)), output: figure('chars', output) };
}

/** The least that a client could send: the goal, the tools and their results, with no system prompt. */
async function mcpConversation(bench) {
  const mcp = await startMcp(bench.scratch);
  const calls = await mcpFlow(mcp, bench).finally(() => mcp.close());
  const tools = mcp.tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema,
  }));
  const goal = `${INVOICES.task.goal.replace('{{password}}', demoPassword())} Start at ${bench.sandbox.url}/portal`;
  const turns = calls.map(({ name, input }) => () => ({ name, input }));
  return conversation(turns, async () => {
    const messages = [{ role: 'user', content: goal }];
    const ask = () => new Anthropic().messages.create({ model: MODEL, max_tokens: 4096, tools, messages });
    for (const { result } of calls) {
      const { content } = await ask();
      const answer = { type: 'tool_result', tool_use_id: content[0].id, content: result };
      messages.push({ role: 'assistant', content }, { role: 'user', content: [answer] });
    }
    await ask();
  });
}

export async function* measureText(bench) {
  const ours = (spec, turns) =>
    conversation(turns, () => passingTrial(spec, { model: `anthropic:${MODEL}`, screenshots: false }, bench));

  const work = 'Text sent over the invoice flow';
  if (mcpVersion()) {
    const [invoices, peer] = [await ours(INVOICES, INVOICE_TURNS), await mcpConversation(bench)];
    yield beside(work, invoices.sent, 'Playwright MCP', peer.sent, { atMost: 0.5 });
    yield beside('Its last request alone', invoices.last, 'Playwright MCP', peer.last, { atMost: 0.5 });
  } else yield skipped(work, NO_MCP);

  const collected = (count) => ours(loadSpec(ledgerEval(count, bench).file), LEDGER_TURNS);
  const [small, large] = [await collected(500), await collected(5000)];
  yield beside("The model's output for 5,000 rows", large.output, '500 rows', small.output, { atMost: 1 });
  yield beside('Text sent for 5,000 rows', large.sent, '500 rows', small.sent);
}
