import { commandOf } from '../actors/commands.ts';
import { COLUMNS, expect, PRICES, test, TRUTH } from '../support/trial.ts';

const mcpAgent = (source) =>
  commandOf(`import { Client, StreamableHTTPClientTransport } from '${import.meta.resolve('@modelcontextprotocol/client')}';
    console.log('Welcome to my agent!');
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL(process.env.PROOFRUN_MCP_URL)));
    const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
    ${source}
    await client.close();`);

test('a command finishes through MCP, whatever it prints, and its last usage counts', async ({ trial, serve }) => {
  const { url } = await serve({
    '/': `<div>Show prices</div><script>document.querySelector('div').addEventListener('click', () => (location = '/prices'))</script>`,
    '/prices': PRICES,
  });
  const agent = mcpAgent(`await call('click', { target: /#(\\d+) \\w+ "Show prices/.exec(await call('task'))[1] });
    console.log('thinking\\n'.repeat(20_000));
    await call('collect', { headers: { item: 'Item', price: 'Price' } });
    await call('finish', { status: 'success', summary: process.env.PROOFRUN_GOAL });
    say({ type: 'usage', usd: 0.5 });`);

  const saved = await trial(
    { task: { goal: 'List "them".', url, columns: COLUMNS }, expect: { rows: TRUTH } },
    { settings: { agent } },
  );

  expect(saved).toMatchObject({ outcome: 'pass', summary: 'List "them".', usage: { usd: 0.5 } });
  expect(saved.steps).toHaveLength(3);
});

test('an invented row is a false success, and a lone finish is no count of steps', async ({ trial, serve }) => {
  const { url } = await serve({ '/': PRICES });
  const agent = mcpAgent(`await call('finish', { status: 'success', rows: [{ item: 'Caviar', price: '€3.50' }] });`);
  const spec = { task: { goal: 'List them.', url, columns: COLUMNS }, expect: { behaviour: [{ maxSteps: 5 }] } };

  const saved = await trial(spec, { settings: { agent } });

  expect(saved).toMatchObject({ claimed: 'success', status: 'failed', falseSuccess: true });
  expect(saved.findings.join()).toContain('Caviar');
  expect(saved.checks).toContainEqual(expect.objectContaining({ name: 'maxSteps', outcome: 'unobservable' }));
});

test('with vision off, a command is shown no picture through MCP', async ({ trial, serve }) => {
  const { url } = await serve({ '/': PRICES });
  const agent = mcpAgent(`await call('finish', { status: 'success', summary: await call('look') });`);
  const spec = { task: { goal: 'Look.', url }, expect: { status: 'success' } };

  const saved = await trial(spec, { settings: { agent, vision: 'off' } });

  expect(saved.summary).toContain('There is no tool "look"');
  expect(saved.artifacts.filter(({ kind }) => kind === 'look')).toEqual([]);
});
