// The viewer's HTTP server: one page, its health check, and the routes behind the token.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { hasKey } from '../../agent/planners/index.ts';
import { needsToken, sameSite } from './access.ts';
import type { Launcher } from './launcher.ts';
import { routes } from './routes.ts';
import { Trials } from './trials.ts';

export interface ViewerOptions {
  /** The folders of the runs to show, newest first. */
  runs: () => string[];
  /** Without one, the viewer only watches. */
  launcher?: Launcher;
  port?: number;
  host?: string;
}

const FILES = {
  '/': ['index.html', 'text/html'],
  '/viewer.js': ['main.bundle.js', 'text/javascript'],
  '/viewer.css': ['viewer.css', 'text/css'],
};
const LAST_EVENTS_MS = 1000;

function createApp({ runs, launcher }: ViewerOptions, host: string, token: string): Hono {
  const app = new Hono();
  const trials = new Trials(runs);
  const own = ["'self'"];
  const contentSecurityPolicy = { defaultSrc: own, imgSrc: [...own, 'blob:', 'data:'], frameAncestors: ["'none'"] };
  app.use(sameSite(host), secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }));
  for (const [path, [file, type]] of Object.entries(FILES))
    app.get(path, (c) =>
      c.body(readFileSync(new URL(`page/${file}`, import.meta.url), 'utf8'), 200, {
        'content-type': `${type}; charset=utf-8`,
      }),
    );

  app.get('/api/health', (c) => {
    const activeRuns = launcher?.activeRuns ?? trials.list().filter(({ outcome }) => outcome === 'running').length;
    return c.json({ activeRuns, maxConcurrent: launcher?.maxRuns ?? 1, hasKey: hasKey() });
  });
  app.use('/api/*', needsToken(token));
  app.route('/api', routes(trials, launcher));
  app.onError((error, c) => {
    const expected = error instanceof HTTPException ? error.status : error instanceof HarnessError && 400;
    if (!expected) console.error(error);
    return c.json({ error: error.message }, expected || 500);
  });
  return app;
}

export async function startViewer(options: ViewerOptions): Promise<{ url: string; close(): Promise<void> }> {
  const { port = 0, host = '127.0.0.1' } = options;
  const token = randomBytes(24).toString('base64url');
  const listener = getRequestListener(createApp(options, host, token).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new HarnessError(
      `The viewer cannot listen on ${host}:${port}: ${messageOf(error)}. Choose another with --port or --host.`,
    );
  });
  return {
    // In the fragment, the token reaches no log and no other site.
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      const closed = once(server.close(), 'close');
      await Promise.race([closed, sleep(LAST_EVENTS_MS, undefined, { ref: false })]);
      server.closeAllConnections();
    },
  };
}
