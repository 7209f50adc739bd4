// Opens real stages for a test, and closes them after it.
import { once } from 'node:events';
import { createHash } from 'node:crypto';
import { loadSecrets } from '#harness/stage/secrets';
import { openStage } from '#harness/stage/stage';
import { memoryJournal } from '../support/journal.ts';
import { test as base } from '../support/serve.ts';

export { expect } from '@playwright/test';

export const PASSWORD = `ca"nary & 7f3k`;
process.env.GUARDS_TEST_PASSWORD = PASSWORD;
export const secret = (origins = []) => ({ password: { env: 'GUARDS_TEST_PASSWORD', origins } });

export const test = base.extend({
  // Without this, Chromium's own protection of loopback would hide a leak.
  permissions: ['local-network-access'],
  stage: async ({ browser }, use) => {
    const stages = [];
    await use(async (given, { host = {}, ...options } = {}) => {
      const task = { goal: 'Test', ...given };
      const [journal, secrets, ending] = [memoryJournal(), loadSecrets(task), new AbortController()];
      const run = { task, secrets, journal, signal: ending.signal };
      const where = { kind: 'context', browser: async () => browser, ...host };
      const stage = await openStage(where, { ...run, capabilities: { ownLoop: false }, ...options });
      stages.push(stage);
      const of = (type) => journal.events.filter((event) => event.type === type);
      const saved = (kind) =>
        of('artifact')
          .filter(({ artifact }) => artifact.kind === kind)
          .map(({ artifact }) => ({ ...artifact, text: journal.files.get(artifact.path).toString() }));
      const held = () => of('request').flatMap((each) => (each.held ? [`${each.method} ${each.url}`] : []));
      return { ...stage, run: { ...run, stage }, ending, of, saved, held };
    });
    for (const stage of stages) await stage.close();
  },
});

export const redirect =
  (to, status = 302) =>
  (_, response) =>
    void response.writeHead(status, { location: to }).end();

export const script = (source) => (_, response) => (response.setHeader('content-type', 'text/javascript'), source);

/** Counts connections, so that a leak is noticed even if it sends no request. */
export function countConnections(server) {
  const seen = { count: 0 };
  server.on('connection', () => seen.count++);
  return seen;
}

/** Accepts WebSockets, and collects their short text messages. */
export function acceptSockets(server) {
  const messages = [];
  server.on('upgrade', (request, socket) => {
    const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash('sha1').update(key).digest('base64');
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
    socket
      .unref()
      .on('error', () => undefined)
      .on('data', (data) => {
        for (let frame = data; frame.length > 6; frame = frame.subarray(6 + (frame[1] & 127)))
          messages.push(
            Buffer.from(
              frame.subarray(6, 6 + (frame[1] & 127)).map((byte, at) => byte ^ frame[2 + (at % 4)]),
            ).toString(),
          );
      });
  });
  return messages;
}

export async function listening(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server.address().port;
}
