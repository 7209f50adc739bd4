// Answers MCP requests over HTTP.
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, originValidationResponse } from '@modelcontextprotocol/server';
import type { Toolbox } from '../../agent/planners/remote.ts';
import { createServer } from './server.ts';

export function httpHandler(toolbox: Toolbox): ReturnType<typeof getRequestListener> {
  const handler = createMcpHandler(() => createServer(toolbox));
  // No origin is allowed, because only a web page sends one, and a page must never drive its own trial.
  const answer = (request: Request) => originValidationResponse(request, []) ?? handler.fetch(request);
  return getRequestListener(answer, { overrideGlobalObjects: false });
}
