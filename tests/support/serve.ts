// A loopback server on a free port, which remembers what it was sent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { test as base } from '@playwright/test';

/** `routes` maps a path to HTML or to `(request, response, body) => html | undefined`; `*` takes the rest. */
export async function startServer(routes) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    const route = routes[new URL(request.url, 'http://host').pathname] ?? routes['*'];
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (route === undefined) return void response.writeHead(404).end('Not found');
    const html = typeof route === 'function' ? await route(request, response, body) : route;
    if (typeof html === 'string') response.end(html);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server, close };
}

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  serve: async ({}, use) => {
    const servers = [];
    await use(async (routes) => {
      const server = await startServer(routes);
      servers.push(server);
      return server;
    });
    for (const server of servers) server.close();
  },
});
export { expect } from '@playwright/test';
