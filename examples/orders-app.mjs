// The app that docs/first-eval.md tests: a sign-in form and two pages of orders. Run it with: node orders-app.mjs [PORT]
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const PASSWORD = 'correct horse 9';
const SESSION = 'session=qa';
const SIGN_IN = `<h1>Sign in</h1><form method="post" action="/login">
  <label>Email <input name="email"></label>
  <label>Password <input name="password" type="password"></label>
  <button>Sign in</button></form>`;
const TABLE = '<h1>Orders</h1><table><tr><th>Order no.<th>Date<th>Total';
const PAGES = new Map([
  ['/orders', `${TABLE}<tr><td>A-1001<td>Mar 4, 2026<td>$1,250.00</table><a href="/orders?page=2">Next</a>`],
  ['/orders?page=2', `${TABLE}<tr><td>A-1002<td>Mar 9, 2026<td>$18.50</table>`],
]);

const server = createServer(async (request, response) => {
  const form = new URLSearchParams(await text(request));
  if (form.get('password') === PASSWORD)
    return response.writeHead(303, { location: '/orders', 'set-cookie': SESSION }).end();
  const isSignedIn = request.headers.cookie?.includes(SESSION);
  const body = (isSignedIn && PAGES.get(request.url)) || SIGN_IN;
  return response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><title>Shop</title>${body}`);
});
server.listen(Number(process.argv[2] ?? 3000), '127.0.0.1', () =>
  console.log(`Orders at http://127.0.0.1:${server.address().port}/login`),
);
