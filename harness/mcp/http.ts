// Listens on loopback for a command agent's MCP requests. The SDK is loaded by the first one, as most agents send none.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Toolbox } from '../../agent/planners/remote.ts';
import type { httpHandler } from './http-handler.ts';

export interface McpEndpoint {
  /** The path is random, so only a program that is told the address can use it. */
  url: string;
  wasUsed: () => boolean;
  close(): void;
}

export async function listenForMcp(toolbox: Toolbox, onError: (error: unknown) => void): Promise<McpEndpoint> {
  const path = `/${randomBytes(24).toString('hex')}/mcp`;
  let handler: Promise<ReturnType<typeof httpHandler>> | undefined;
  const server = createServer((request, response) => {
    if (request.url !== path && request.url !== `${path}/`) return void response.writeHead(404).end();
    handler ??= import('./http-handler.ts').then((loaded) => loaded.httpHandler(toolbox));
    handler.then((handle) => handle(request, response)).catch(onError);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    wasUsed: () => handler !== undefined,
    close: () => server.close().closeAllConnections(),
  };
}
