// Drives a trial with the official MCP client.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { cleanEnv, root } from '../support/cli.ts';

/** Starts `proofrun mcp`. `heard` gathers every reply, and `faults` anything on stdout that is not the protocol. */
export async function connect(args, env) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(root, 'dist/harness/cli/main.js'), 'mcp', ...args],
    env: cleanEnv(env),
    stderr: 'pipe',
  });
  const client = new Client({ name: 'test', version: '1' });
  const session = { client, heard: '', stderr: '', faults: [] };
  transport.stderr.on('data', (chunk) => (session.stderr += chunk));
  client.onerror = (error) => session.faults.push(error);
  const exited = new Promise((resolve) => (client.onclose = resolve));
  await client.connect(transport);
  async function call(name, input = {}, meta) {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta: meta });
    session.heard += JSON.stringify(content);
    return { text: content[0].text, isError };
  }
  return Object.assign(session, { call, exited });
}

export const numberOf = (control, { text }) => Number(new RegExp(`#(\\d+) ${control}`).exec(text)[1]);
