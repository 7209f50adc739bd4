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
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { hasKey } from '../../agent/model/keys.ts';
import { requireToken, requireSameSite } from './access.ts';
import { Catalogue } from './catalogue.ts';
import type { Launcher } from './launcher.ts';
import { Readers } from './readers.ts';
import { routes } from './routes.ts';

interface ViewerOptions {
  /** The folders of the runs to show, newest first. */
  runs: () => string[];
  /** Without a launcher, the viewer shows trials but cannot start them. */
  launcher?: Launcher;
  port?: number;
  host?: string;
}

interface Viewer {
  url: string;
  /** Resolves when no page has the viewer open any more, or when none has opened it in time. */
  untilUnread(signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

const FILES = {
  '/': ['index.html', 'text/html'],
  '/viewer.js': ['main.bundle.js', 'text/javascript'],
  '/viewer.css': ['viewer.css', 'text/css'],
  '/trial.css': ['trial.css', 'text/css'],
  '/browse.css': ['browse.css', 'text/css'],
};
const CLOSE_GRACE_MS = 1000;

function createApp({ runs, launcher }: ViewerOptions, host: string, token: string, readers: Readers): Hono {
  const app = new Hono();
  const trials = new Catalogue(runs);
  const own = ["'self'"];
  const contentSecurityPolicy = { defaultSrc: own, imgSrc: [...own, 'blob:', 'data:'], frameAncestors: ["'none'"] };
  app.use(requireSameSite(host), secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }));
  for (const [path, [file, type]] of Object.entries(FILES)) {
    const headers = { 'content-type': `${type}; charset=utf-8` };
    app.get(path, (c) => c.body(readFileSync(new URL(`page/${file}`, import.meta.url), 'utf8'), 200, headers));
  }

  app.get('/api/health', async (c) => {
    const activeRuns =
      launcher?.activeRuns ?? (await trials.list(true)).filter(({ outcome }) => outcome === 'running').length;
    return c.json({ activeRuns, maxConcurrent: launcher?.options.maxRuns ?? 1, hasKey: hasKey() });
  });
  app.use('/api/*', requireToken(token));
  app.route('/api', routes(trials, readers, launcher));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (error instanceof HarnessError) return c.json({ error: error.message }, 400);
    console.error(error);
    return c.json({ error: error.message }, 500);
  });
  return app;
}

export async function startViewer(options: ViewerOptions): Promise<Viewer> {
  const { port = 0, host = '127.0.0.1' } = options;
  const token = randomBytes(24).toString('base64url');
  const readers = new Readers();
  const listener = getRequestListener(createApp(options, host, token, readers).fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new HarnessError(
      `The viewer cannot listen on ${host}:${port}: ${errorMessage(error)}. Choose another with --port or --host.`,
    );
  });
  return {
    // The token goes in the fragment, which browsers leave out of requests and Referer headers.
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/#token=${token}`,
    untilUnread: (signal) => readers.untilGone(signal),
    async close() {
      const closed = once(server.close(), 'close');
      // Open event streams get a moment to deliver their last events.
      await Promise.race([closed, sleep(CLOSE_GRACE_MS, undefined, { ref: false })]);
      server.closeAllConnections();
    },
  };
}
