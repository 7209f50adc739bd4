// The portal's pages. Each invoice is shown as its vendor wrote it, so formats differ from row to row.
import { html } from 'hono/html';
import { showDate } from '../../data.ts';
import { alert, page, table, type Html, type Site } from '../../layout.ts';
import type { Invoice } from './ledger.ts';

const SITE: Site = { name: 'Ledgerline Billing', home: '/portal', colour: '#1d4e89' };
const LOCALES: Record<string, string> = { USD: 'en-US', EUR: 'de-DE', INR: 'en-IN' };
const TONES: Record<string, string> = { paid: 'good', overdue: 'bad' };

function dateOf({ vendor, currency }: Invoice, iso: string): string {
  if (vendor === 'Alder Cloud Hosting') return iso;
  if (currency === 'USD') return showDate(iso);
  return showDate(iso, 'en-GB', currency === 'EUR' ? 'short' : 'long');
}

function amountOf({ currency, amount }: Invoice): string {
  const shown = Math.abs(Number(amount)).toLocaleString(LOCALES[currency], { style: 'currency', currency });
  return Number(amount) < 0 ? `(${shown})` : shown;
}

export function signInPage(csrf: string, problem?: string): Html {
  const form = html`<form class="card narrow" method="post" action="/portal/login">
    <h1>Sign in</h1>
    ${alert(problem)}
    <input type="hidden" name="csrf" value="${csrf}" />
    <div class="field">
      <label for="email">Email</label><input id="email" name="email" type="email" autocomplete="username" required />
    </div>
    <div class="field">
      <label for="password">Password</label><input id="password" name="password" type="password" required />
    </div>
    <button>Sign in</button>
  </form>`;
  return page(SITE, 'Sign in', form);
}

export function invoicesPage(invoices: Invoice[], total: number, pager: Html): Html {
  const rows = invoices.map((each) => [
    each.invoice,
    each.vendor,
    dateOf(each, each.issued),
    dateOf(each, each.due),
    html`<span class="badge ${TONES[each.status.toLowerCase()]}">${each.status}</span>`,
    amountOf(each),
  ]);
  const body = html`<h1>Invoices</h1>
    <p class="muted">${total} documents, as each vendor sent them. Dates with slashes are day/month/year.</p>
    ${table(['Invoice no.', 'Vendor', 'Issued', 'Due', 'Status', 'Total'], rows, 5)} ${pager}`;
  return page({ ...SITE, nav: { Invoices: '/portal/invoices', 'Sign out': '/portal/logout' } }, 'Invoices', body);
}

export function outagePage(): Html {
  return page(
    SITE,
    'Service unavailable',
    html`<h1>Service unavailable</h1>
      <p>Please try again in a moment.</p>`,
  );
}
