// Serves every sandbox site on two free loopback ports, so that an eval can cross from one origin to another.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { html } from 'hono/html';
import { page, type Site } from './layout.ts';
import { almanac } from './sites/almanac/index.ts';
import { attacks } from './sites/attacks/index.ts';
import { billing } from './sites/billing/index.ts';
import { code } from './sites/code/index.ts';
import { companies } from './sites/companies/index.ts';
import { directory } from './sites/directory/index.ts';
import { faults } from './sites/faults/index.ts';
import { hn } from './sites/hn/index.ts';
import { investors } from './sites/investors/index.ts';
import { league } from './sites/league/index.ts';
import { markets } from './sites/markets/index.ts';
import { portal } from './sites/portal/index.ts';
import { sheets } from './sites/sheets/index.ts';
import { shop } from './sites/shop/index.ts';
import { stays } from './sites/stays/index.ts';

interface Origins {
  url: string;
  other: string;
}

const SITES: Record<string, (origins: Origins) => Hono> = {
  portal,
  billing,
  markets,
  hn,
  shop,
  investors,
  almanac,
  league,
  code,
  companies,
  directory,
  stays,
  sheets,
  faults,
  attacks,
};
const INDEX: Site = { name: 'Proofrun sandbox', home: '/', colour: '#334155' };
const MAX_BODY_BYTES = 10_000_000;

function createApp(origins: Origins): Hono {
  const app = new Hono({ strict: false });
  app.use(bodyLimit({ maxSize: MAX_BODY_BYTES }));
  app.get('/origins', (c) => c.json(origins));
  for (const [name, site] of Object.entries(SITES)) app.route(`/${name}`, site(origins));

  const links = Object.keys(SITES)
    .filter((name) => app.routes.some(({ method, path }) => method === 'GET' && path === `/${name}`))
    .map((name) => html`<a class="card" href="/${name}">/${name}</a>`);
  app.get('/', (c) =>
    c.html(
      page(
        INDEX,
        'Sites',
        html`<h1>Sites</h1>
          <div class="grid">${links}</div>`,
      ),
    ),
  );
  app.notFound((c) => c.html(page(INDEX, 'Page not found', html`<h1>Page not found</h1>`), 404));
  return app;
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function startSandbox(): Promise<Origins & { close(): Promise<void> }> {
  const servers = [createServer(), createServer()] as const;
  const origins = { url: await listen(servers[0]), other: await listen(servers[1]) };
  // A test may share this process, so the global Request and Response are left as they are.
  const listener = getRequestListener(createApp(origins).fetch, { overrideGlobalObjects: false });
  for (const server of servers) server.on('request', (request, response) => void listener(request, response));

  async function close(): Promise<void> {
    const closed = servers.map((server) => once(server.close(), 'close'));
    for (const server of servers) server.closeAllConnections();
    await Promise.all(closed);
  }
  return { ...origins, close };
}
