// Offers a trial's tools as an MCP server. Only this folder imports the SDK, and it is loaded on demand.
import { createRequire } from 'node:module';
import { McpServer, type ContentBlock, type Tool } from '@modelcontextprotocol/server';
import { isPicture, joinText, type Part } from '../../agent/contract/part.ts';
import type { Toolbox } from '../../agent/planners/remote.ts';

const { version } = createRequire(import.meta.url)('proofrun/package.json') as { version: string };
const INSTRUCTIONS = 'These tools drive a web browser for one task. Call task first, and end with finish.';
const USAGE_KEY = 'proofrun/usage';

function toContent(parts: Part[]): ContentBlock[] {
  const pictures = parts.filter(isPicture);
  return [
    { type: 'text', text: joinText(parts) },
    ...pictures.map(({ base64, mediaType }) => ({ type: 'image' as const, data: base64, mimeType: mediaType })),
  ];
}

/** The handlers are set directly, so that a bad call is repaired or refused, and recorded, just as a model's is. */
export function createServer(toolbox: Toolbox): McpServer {
  const mcp = new McpServer({ name: 'proofrun', version }, { instructions: INSTRUCTIONS });
  const tools = toolbox.tools.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters }) as Tool);
  mcp.server.registerCapabilities({ tools: {} });
  mcp.server.setRequestHandler('tools/list', () => ({ tools }));
  mcp.server.setRequestHandler('tools/call', async ({ params: { name, arguments: input, _meta: meta } }) => {
    const { parts, failed } = await toolbox.call({ name, input, usage: meta?.[USAGE_KEY] });
    return { content: toContent(parts), isError: failed };
  });
  return mcp;
}
