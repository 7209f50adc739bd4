// Serves MCP on stdin and stdout.
import { Writable } from 'node:stream';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Toolbox } from '../../agent/planners/remote.ts';
import { createServer } from './server.ts';

/** Returns the only way to write to stdout. All else that is written there, by a spec's module too, goes to stderr. */
export function takeStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _, done) => void write(chunk, done) });
}

/** Resolves when the connection ends: the client has gone, or has sent a message that is too large. */
export function serveOnStdio(toolbox: Toolbox, stdout: Writable): Promise<void> {
  return new Promise((resolve) => {
    class Transport extends StdioServerTransport {
      override close(): Promise<void> {
        resolve();
        return super.close();
      }
    }
    serveStdio(() => createServer(toolbox), {
      transport: new Transport(process.stdin, stdout),
      onerror: ({ message }) => console.error(`proofrun: MCP: ${message}`),
    });
  });
}
