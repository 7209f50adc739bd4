// The servers that are measured against, all on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { demoPassword } from '#sandbox/password';
import { startProgram } from './programs.mjs';

export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** `add` serves a page, and returns its address. */
export async function startSite() {
  const pages = new Map();
  const server = await listen((request, response) => {
    const page = pages.get(request.url);
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' }).end(page);
  });
  function add(html) {
    const path = `/page-${pages.size + 1}`;
    pages.set(path, html);
    return server.url + path;
  }
  return { ...server, add };
}

/** In a process of its own, so that it shares an event loop with no contender. */
export function startSandbox() {
  process.env.PORTAL_PASSWORD = demoPassword();
  return startProgram(['dist/sandbox/main.js']);
}
