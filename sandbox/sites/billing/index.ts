// An inbox of invoices that exist only as PDFs. One opens in the tab, and its table runs over two pages.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { readRecords, showDate } from '../../data.ts';
import { page, table, type Site } from '../../layout.ts';
import { writePdf, type Text } from './pdf.ts';

const SITE: Site = { name: 'Billing inbox', home: '/billing', colour: '#7c2d12' };
const INVOICES = readRecords<'invoice' | 'vendor' | 'issued' | 'currency' | 'delivery'>(
  new URL('./invoices.csv', import.meta.url),
);
const ITEMS = readRecords<'invoice' | 'item' | 'quantity' | 'price'>(new URL('./items.csv', import.meta.url));
const MARGIN = 50;
const RIGHT_EDGES = [370, 455, 545];
const LAST_LINE = 740;
const VAT_RATE = 0.2;

function tableRow([first = '', ...others]: string[], y: number, bold = false): Text[] {
  const figures = others.map((text, at) => ({ text, x: RIGHT_EDGES[at]!, y, bold, alignRight: true }));
  return [{ text: first, x: MARGIN, y, bold }, ...figures];
}

function invoicePages({ invoice, vendor, issued, currency }: (typeof INVOICES)[number]): Text[][] {
  const money = (cents: number): string => (cents / 100).toLocaleString('en-GB', { style: 'currency', currency });
  const details = { Vendor: vendor, 'Invoice no.': invoice, Issued: showDate(issued, 'en-GB', 'long') };
  const header = (y: number): Text[] => tableRow(['Description', 'Qty', 'Unit price', 'Amount'], y, true);
  let texts: Text[] = [
    { text: 'Invoice', x: MARGIN, y: 70, size: 22, bold: true },
    ...Object.entries(details).flatMap(([label, text], at) => [
      { text: label, x: MARGIN, y: 110 + at * 16, bold: true },
      { text, x: 150, y: 110 + at * 16 },
    ]),
    ...header(200),
  ];
  const pages = [texts];
  let y = 200;
  let subtotal = 0;
  for (const { item, quantity, price } of ITEMS.filter((each) => each.invoice === invoice)) {
    if (y > LAST_LINE) pages.push((texts = header((y = 70))));
    const cents = Math.round(Number(price) * 100);
    const [first = '', ...more] = item.match(/\S.{0,43}(?= |$)/g) ?? [];
    texts.push(...tableRow([first, quantity, money(cents), money(cents * Number(quantity))], (y += 20)));
    for (const text of more) texts.push({ text, x: MARGIN, y: (y += 12) });
    subtotal += cents * Number(quantity);
  }
  const vat = Math.round(subtotal * VAT_RATE);
  for (const [label, cents] of Object.entries({ Subtotal: subtotal, 'VAT 20%': vat, 'Total due': subtotal + vat }))
    texts.push(...tableRow(['', '', label, money(cents)], (y += 20), label === 'Total due'));
  const footer = (at: number): Text => ({ text: `Sample data. Page ${at + 1} of ${pages.length}`, x: MARGIN, y: 810 });
  return pages.map((each, at) => [...each, footer(at)]);
}

export function billing(): Hono {
  const rows = INVOICES.map((_, at) => [
    `Message ${at + 1}`,
    html`<a href="/billing/${at + 1}.pdf">Attachment ${at + 1}</a>`,
  ]);
  const inbox = html`<h1>Inbox</h1>
    ${table(['Message', 'Invoice'], rows)}`;
  const app = new Hono().get('/', (c) => c.html(page(SITE, 'Inbox', inbox)));
  for (const [at, invoice] of INVOICES.entries()) {
    const headers = { 'content-type': 'application/pdf', 'content-disposition': invoice.delivery };
    app.get(`/${at + 1}.pdf`, (c) => c.body(writePdf(invoicePages(invoice)), 200, headers));
  }
  return app;
}
