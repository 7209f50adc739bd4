// A scripted client for `npm run test:agents`. It reads the hn page through Playwright MCP, and finishes through ours.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const { PLAYWRIGHT_MCP, PROOFRUN_CDP_URL, PROOFRUN_MCP_URL, READ_STORIES, AGENT_MODEL } = process.env;

async function connect(transport) {
  const client = new Client({ name: 'scripted', version: '1' });
  await client.connect(transport);
  return client;
}

const args = [PLAYWRIGHT_MCP, '--cdp-endpoint', PROOFRUN_CDP_URL, '--output-dir', '.cache/playwright-mcp/output'];
const playwright = await connect(new StdioClientTransport({ command: process.execPath, args }));
const proofrun = await connect(new StreamableHTTPClientTransport(new URL(PROOFRUN_MCP_URL)));

await playwright.callTool({ name: 'browser_snapshot', arguments: {} });
const read = await playwright.callTool({ name: 'browser_evaluate', arguments: { function: `() => ${READ_STORIES}` } });
const rows = JSON.parse(JSON.parse(/"ROWS.*END"/.exec(read.content[0].text)[0]).slice('ROWS'.length, -'END'.length));
if (AGENT_MODEL === 'inventor') rows[0].title = 'A story that was never on the page';
await proofrun.callTool({ name: 'finish', arguments: { status: 'success', summary: 'Five stories.', rows } });
await Promise.all([playwright.close(), proofrun.close()]);
