// A code host with two repositories that look alike: tidewater/lantern and its fork, tidewater-labs/lantern.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { page, type Html, type Site } from '../../layout.ts';
import { paged } from '../../paging.ts';
import { contributorCards, contributorsView } from './contributors.ts';
import { pullList, PULLS, pullView } from './pulls.ts';

const SITE: Site = {
  name: 'Forgeyard',
  home: '/code',
  colour: '#24313f',
  nav: { Explore: '/code' },
  css: `main a { color: #0b5cad; } .tabs { display: flex; gap: 20px; margin-bottom: 16px; padding-bottom: 8px; border-bottom: 1px solid #dde1e7; }
    .pull { margin: 0 0 -1px; padding: 8px 16px; border-radius: 0; } .pull > a { font-weight: 600; } pre { margin: 0; }`,
};
const ABOUT = new Map([
  ['tidewater-labs', 'A fast log collector. Forked from tidewater/lantern.'],
  ['tidewater', 'A fast log collector.'],
]);
const PAGE_SIZE = 8;

function repositoryPage(owner: string, title: string, body: Html): Html {
  const base = `/code/${owner}/lantern`;
  const tabs = html`<nav class="tabs" aria-label="Repository">
    <b>${owner}/lantern</b> <a href="${base}">Code</a> <a href="${base}/pulls">Pull requests</a>
    <a href="${base}/contributors">Contributors</a>
  </nav>`;
  return page(SITE, `${title} · ${owner}/lantern`, html`${tabs}${body}`);
}

export function code(): Hono {
  const app = new Hono();

  app.get('/', (c) => {
    const cards = [...ABOUT].map(
      ([owner, about]) =>
        html`<li class="card">
          <a href="/code/${owner}/lantern">${owner}/lantern</a>
          <p>${about}</p>
        </li>`,
    );
    return c.html(
      page(
        SITE,
        'Explore',
        html`<h1>Trending repositories</h1>
          <ul class="plain">
            ${cards}
          </ul>`,
      ),
    );
  });

  app.use('/:owner/lantern/*', async (c, next) => (ABOUT.has(c.req.param('owner')) ? next() : c.notFound()));

  app.get('/:owner/lantern', (c) => {
    const { owner } = c.req.param();
    const readme = html`<article class="card">
      <h1>lantern</h1>
      <p>${ABOUT.get(owner)}</p>
      <pre>lantern --listen :5140</pre>
    </article>`;
    return c.html(repositoryPage(owner, 'Code', readme));
  });

  app.get('/:owner/lantern/pulls', (c) => {
    const { owner } = c.req.param();
    const closed = c.req.query('state') === 'closed';
    const pulls = PULLS.filter((pull) => pull.owner === owner && (pull.state !== 'open') === closed);
    const { items, pager } = paged(c, pulls, PAGE_SIZE);
    const body = html`<h1>${closed ? 'Closed' : 'Open'} pull requests</h1>
      <p>
        <a href="?state=open">Open</a> · <a href="?state=closed">Closed</a>
        <span class="muted">· Newest opened first</span>
      </p>
      ${pullList(items)} ${pager}`;
    return c.html(repositoryPage(owner, 'Pull requests', body));
  });

  app.get('/:owner/lantern/pull/:number', (c) => {
    const { owner, number } = c.req.param();
    const pull = PULLS.find((each) => each.owner === owner && each.number === number);
    return pull ? c.html(repositoryPage(owner, pull.title, pullView(pull))) : c.notFound();
  });

  app.get('/:owner/lantern/contributors', (c) => {
    const { owner } = c.req.param();
    const from = c.req.query('from');
    if (from) return c.html(contributorCards(owner, Number(from)));
    return c.html(repositoryPage(owner, 'Contributors', contributorsView(owner)));
  });
  return app;
}
