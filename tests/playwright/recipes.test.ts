// The files in docs/recipes.md, run as one project against a small app.
import { join } from 'node:path';
import { playwright, root, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';
import { readText } from '../report/project.ts';

function shop() {
  const customers = [];
  let cartIsFull = false;
  const guarded = (page) => (request, response, body) =>
    request.headers.cookie === 'user=qa' ? page(request, body) : void response.writeHead(401).end('Sign in');
  const routes = {
    '/customers/new': () => '<form method=post action=/customers><label>Name <input name=name></label><button>Save',
    '/customers': (_request, body) => `Saved ${customers.push(new URLSearchParams(body).get('name'))}`,
    '/api/customers': () => JSON.stringify(customers),
    '/search': ({ url }) => {
      const price = { '/search?q=Tea': '$12.50', '/search?q=Jam': '$4.00' }[url];
      const table = `<table><tr><th>Item<th>Price<tr><td>Found<td>${price}</table>`;
      return price ? table : '<form><label>Search <input name=q></label></form>';
    },
    '/stock': () =>
      "<body><script>fetch('/api/stock').then((r) => r.json()).then(({ left }) => document.body.append(left ? 'In stock' : 'Sold out'))</script>",
    '/api/stock': () => '{ "left": 5 }',
    '/cart': ({ method }) => {
      if (method === 'POST') cartIsFull = false;
      return cartIsFull ? '<form method=post><button>Remove all' : 'The cart is empty';
    },
  };
  return {
    ...Object.fromEntries(Object.entries(routes).map(([path, page]) => [path, guarded(page)])),
    '/test/fill-cart': () => String((cartIsFull = true)),
    '/login': (_request, response, body) => {
      if (body !== 'p=open-sesame') return '<form method=post><label>Password <input name=p></label><button>Sign in';
      response.setHeader('set-cookie', 'user=qa');
      return 'Signed in';
    },
  };
}

test('the recipes run as written, with one sign-in @slow', async ({ serve }) => {
  const app = await serve(shop());
  const blocks = readText(join(root, 'docs/recipes.md')).matchAll(/^```\w+ title="(.*)"\n([^]*?)^```/gm);
  const files = Object.fromEntries([...blocks].map(([, name, text]) => [name, text]));
  files['playwright.config.ts'] = files['playwright.config.ts'].replace(
    'use:',
    "build: { external: ['**/dist/**'] }, $&",
  );
  const cwd = writeProject(test.info().outputPath(), files);
  const env = { APP_URL: app.url, APP_PASSWORD: 'open-sesame' };
  const run = await playwright(['test', '--workers=1', '--reporter=line'], { cwd, env });
  expect(run.output).toMatch(/\b7 passed/);
  expect(run.code).toBe(0);
  expect(app.requests.filter(({ method, url }) => method === 'POST' && url === '/login')).toHaveLength(1);
});
