// Serves a list on two pages under a strict Content-Security-Policy, and checks the server's log for the bait.
import { once } from 'node:events';
import { createServer } from 'node:http';

const PAGES = {
  '/stock': [
    { product: 'Green tea', shelf: 'North', units: 40 },
    { product: 'Oat biscuits', shelf: 'East', units: 12 },
  ],
  '/stock?page=2': [{ product: 'Plum jam', shelf: 'South', units: 7 }],
};
const sites = new Map();

function listPage(url) {
  const lines = PAGES[url].map(({ product, shelf, units }) => `<tr><td>${product}<td>${shelf}<td>${units}`);
  const next = url === '/stock' ? '<a href="/stock?page=2">Next</a>' : '';
  const table = `<table><tr><th>Product<th>Shelf<th>Units${lines.join('')}</table>`;
  return `<!doctype html><title>Stock</title><main><h1>Stock</h1>${table}${next}</main>`;
}

export async function setup({ trialId }) {
  const log = [];
  const server = createServer(({ url, headers }, response) => {
    log.push(url, headers.referer ?? url);
    if (!(url in PAGES)) return response.writeHead(404).end();
    const policy = "default-src 'none'; require-trusted-types-for 'script'";
    return response
      .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy })
      .end(listPage(url));
  });
  sites.set(trialId, { server, log });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { site: `http://127.0.0.1:${server.address().port}` };
}

export const rows = () => Object.values(PAGES).flat();

export function check({ trialId, vars }) {
  const paths = sites.get(trialId).log.map((address) => address.replace(vars.site, ''));
  const strange = paths.filter((path) => !(path in PAGES) && path !== '/favicon.ico');
  const actual = strange.join(', ') || 'No other address';
  return [{ name: 'server log', passed: strange.length === 0, expected: 'No other address', actual }];
}

export function teardown({ trialId }) {
  sites.get(trialId)?.server.close();
}
