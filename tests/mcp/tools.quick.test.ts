import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test as base } from '@playwright/test';
import { RemoteControl } from '#agent/planners/remote';
import { toolsFor } from '#agent/planners/tools';
import { listenForMcp } from '#harness/mcp/http';

const task = { goal: 'Look.', columns: { item: 'text' } };
const turn = (more) => ({ stepsLeft: 9, observation: { text: 'A page', notices: [] }, messages: [], ...more });

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  mcp: async ({}, use) => {
    const control = new RemoteControl(task);
    const endpoint = await listenForMcp(control, console.error);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL(endpoint.url)));
    const planner = control.planner(task, String);
    await use({ client, url: endpoint.url, next: (more) => planner.next(turn(more), new AbortController().signal) });
    await client.close();
    endpoint.close();
  },
});

test("the tools are task and a model's own, with the same arguments", async ({ mcp }) => {
  const [first, ...actions] = (await mcp.client.listTools()).tools;

  expect(first.name).toBe('task');
  expect(actions).toEqual(
    toolsFor({ ...task, vision: 'ask' }).map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters })),
  );
});

test("a turn's picture arrives as image content", async ({ mcp }) => {
  const reply = mcp.client.callTool({ name: 'back' });
  await mcp.next();
  void mcp.next({ pictures: [{ type: 'picture', mediaType: 'image/png', base64: 'AAAA', width: 1, height: 1 }] });

  expect((await reply).content).toMatchObject([
    { type: 'text' },
    { type: 'image', mimeType: 'image/png', data: 'AAAA' },
  ]);
});

test('a bad call becomes an invalid plan, which costs a step', async ({ mcp }) => {
  const reply = mcp.client.callTool({ name: 'finish', arguments: { status: 'success', confidence: 90 } });
  const { invalid } = await mcp.next();
  void mcp.next({ result: { failure: 'invalid', message: invalid } });

  expect(await reply).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('finish.confidence') }],
  });
});

test('an action that is sent while another runs is refused, because its numbers may be stale', async ({ mcp }) => {
  const first = mcp.client.callTool({ name: 'click', arguments: { target: 1 } });
  await mcp.next();
  const second = await mcp.client.callTool({ name: 'click', arguments: { target: 2 } });
  void mcp.next();

  expect(second).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('Not run') }] });
  expect((await first).isError).toBe(false);
});

test('the server answers neither at another path nor to a web page', async ({ mcp }) => {
  const elsewhere = await fetch(new URL('/mcp', mcp.url), { method: 'POST' });
  const fromPage = await fetch(mcp.url, { method: 'POST', headers: { origin: 'http://127.0.0.1' } });

  expect([elsewhere.status, fromPage.status]).toEqual([404, 403]);
});
