// Cuts a list into pages, with Previous and Next links that keep the rest of the query.
import type { Context } from 'hono';
import { html } from 'hono/html';
import type { Html } from './layout.ts';

export function paged<T>(c: Context, all: T[], size: number): { items: T[]; pager: Html } {
  const last = Math.max(1, Math.ceil(all.length / size));
  const current = Math.min(last, Math.max(1, Math.trunc(Number(c.req.query('page'))) || 1));
  const link = (label: string, to: number): Html => {
    if (to < 1 || to > last) return html`<span class="muted">${label}</span>`;
    const query = new URLSearchParams({ ...c.req.query(), page: String(to) });
    return html`<a href="${c.req.path}?${query.toString()}">${label}</a>`;
  };
  const pager = html`<nav class="pager" aria-label="Pages">
    ${link('Previous', current - 1)} <span>Page ${current} of ${last}</span> ${link('Next', current + 1)}
  </nav>`;
  return { items: all.slice((current - 1) * size, current * size), pager };
}
