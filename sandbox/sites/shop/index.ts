// A stationery shop that takes orders. `?account=` keeps one trial's orders apart from another's.
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { backOffice, Recent, Sessions } from '../../state.ts';
import { readOrder, PRODUCTS, type Order } from './order.ts';
import { cataloguePage, orderFormPage, ordersPage } from './pages.ts';

export function shop(): Hono {
  const app = new Hono();
  const sessions = new Sessions<{ account: string }>('/shop');
  const orders = new Recent<Order[]>();
  const ordersOf = (account = ''): Order[] => orders.get(account) ?? [];

  app.get('/', (c) => {
    const account = c.req.query('account');
    if (account || !sessions.of(c)) sessions.start(c, { account: account || randomUUID() });
    return c.html(cataloguePage());
  });

  app.get('/products/:sku', (c) => {
    const session = sessions.of(c);
    const product = PRODUCTS.find(({ sku }) => sku === c.req.param('sku'));
    if (!session) return c.redirect('/shop');
    return product ? c.html(orderFormPage(product, session.csrf)) : c.notFound();
  });

  app.post('/orders', async (c) => {
    const session = await sessions.posting(c);
    if (!session) return c.text('This form has expired. Open the shop again.', 403);
    const form = Object.fromEntries(new URLSearchParams(await c.req.text()));
    const product = PRODUCTS.find(({ sku }) => sku === form.sku);
    if (!product) return c.notFound();
    const order = readOrder(product, form);
    if ('problem' in order) return c.html(orderFormPage(product, session.csrf, form, order.problem), 422);
    orders.set(session.account, [...ordersOf(session.account), order]);
    return c.redirect('/shop/orders?placed=1', 303);
  });

  app.get('/orders', (c) => c.html(ordersPage(ordersOf(sessions.of(c)?.account), c.req.query('placed') === '1')));
  app.get('/back-office/orders', backOffice, (c) => c.json(ordersOf(c.req.query('account'))));
  return app;
}
