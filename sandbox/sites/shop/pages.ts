// The shop's pages: the catalogue, the order form and the account's orders.
import { html } from 'hono/html';
import { alert, page, select, table, type Html, type Site } from '../../layout.ts';
import { COLOURS, DELIVERIES, orderTotal, PRODUCTS, type Order, type Product } from './order.ts';

const SITE: Site = {
  name: 'Quill & Quire',
  home: '/shop',
  colour: '#7a3b69',
  nav: { Notebooks: '/shop', 'My orders': '/shop/orders' },
};

export function cataloguePage(): Html {
  const cards = PRODUCTS.map(
    ({ sku, name, price, about }) =>
      html`<li class="card">
        <h2>${name}</h2>
        <p class="muted">${about}</p>
        <p><b>${price}</b></p>
        <a href="/shop/products/${sku}">Order</a>
      </li>`,
  );
  return page(
    SITE,
    'Notebooks',
    html`<h1>Notebooks</h1>
      <ul class="plain grid">
        ${cards}
      </ul>`,
  );
}

export function orderFormPage(product: Product, csrf: string, form: Partial<Order> = {}, problem?: string): Html {
  const input = (label: string, name: keyof Order, type = 'text', initial = ''): Html =>
    html`<div class="field">
      <label for="${name}">${label}</label>
      <input id="${name}" name="${name}" type="${type}" value="${form[name] ?? initial}" />
    </div>`;
  const deliveries = DELIVERIES.map((delivery) => {
    const checked = delivery === (form.delivery ?? 'Standard') ? 'checked' : '';
    return html`<label><input type="radio" name="delivery" value="${delivery}" ${checked} /> ${delivery}</label> `;
  });
  const body = html`<form class="card narrow" method="post" action="/shop/orders">
    <h1>${product.name}</h1>
    <p class="muted">${product.price} each, charged to your account.</p>
    ${alert(problem)}
    <input type="hidden" name="csrf" value="${csrf}" /><input type="hidden" name="sku" value="${product.sku}" />
    ${select('Colour', 'colour', COLOURS, form.colour)} ${input('Quantity', 'quantity', 'number', '1')}
    ${input('Recipient', 'recipient')} ${input('Address', 'address')}
    <fieldset style="margin-bottom: 12px; border: 0; padding: 0">
      <legend>Delivery</legend>
      ${deliveries}
    </fieldset>
    <button>Place order</button>
  </form>`;
  return page(SITE, product.name, body);
}

export function ordersPage(orders: Order[], placed: boolean): Html {
  const rows = orders.map((order, index) => [`QQ-${5001 + index}`, ...Object.values(order), orderTotal(order)]);
  const headers = ['Order', 'Product', 'Colour', 'Quantity', 'Recipient', 'Address', 'Delivery', 'Total'];
  const title = placed && rows.length > 0 ? 'Thank you, your order is placed' : 'My orders';
  const list = rows.length > 0 ? table(headers, rows) : html`<p>You have no orders yet.</p>`;
  return page(
    SITE,
    title,
    html`<h1>${title}</h1>
      ${list}`,
  );
}
