// Three companies' sites. Each blog has its own order and date format, and none lists its newest post first.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { readRecords, showDate, slugOf } from '../../data.ts';
import { page, type Site } from '../../layout.ts';

const POSTS = readRecords<'company' | 'published' | 'pinned' | 'title' | 'text'>(
  new URL('./posts.csv', import.meta.url),
);
const PORTFOLIO: Site = { name: 'Headland Ventures', home: '/companies', colour: '#334155' };
const COMPANIES = [
  {
    name: 'Fernhill Robotics',
    colour: '#2f6b2f',
    pitch: 'Robots that pick fruit gently.',
    blog: 'Blog',
    order: 'Latest posts',
    date: (iso: string) => showDate(iso),
  },
  {
    name: 'Saltgrass Energy',
    colour: '#0b6580',
    pitch: 'Power from every tide.',
    blog: 'Newsroom',
    order: 'Our story so far',
    date: (iso: string) => showDate(iso, 'en-GB', 'long'),
  },
  {
    name: 'Mapleloom',
    colour: '#a23b2a',
    pitch: 'Design cloth, and have it woven.',
    blog: 'Journal',
    order: 'Most read',
    date: (iso: string) => iso,
  },
];

function companySite({ name, colour, pitch, blog, order, date }: (typeof COMPANIES)[number]): Hono {
  const app = new Hono();
  const home = `/companies/${slugOf(name)}`;
  const css =
    '.hero { padding: 96px 48px; border-radius: 12px; background: var(--brand); color: #fff; font-size: 22px; } .hero h1 { font-size: 44px; }';
  const site: Site = { name, home, colour, css, nav: { [blog]: `${home}/blog` } };
  const posts = POSTS.filter(({ company }) => company === name);

  app.get('/', (c) =>
    c.html(
      page(
        site,
        'Home',
        html`<section class="hero">
          <h1>${name}</h1>
          <p>${pitch}</p>
        </section>`,
      ),
    ),
  );

  app.get('/blog', (c) => {
    const cards = posts.map(
      ({ title, published, pinned, text }) =>
        html`<article class="card">
          <h2><a href="${home}/blog/${slugOf(title)}">${title}</a></h2>
          <p class="muted"><time>${date(published)}</time> ${pinned && html`<span class="badge">Pinned</span>`}</p>
          <p>${text}</p>
        </article>`,
    );
    return c.html(
      page(
        site,
        blog,
        html`<h1>${order}</h1>
          ${cards}`,
      ),
    );
  });

  app.get('/blog/:slug', (c) => {
    const post = posts.find(({ title }) => slugOf(title) === c.req.param('slug'));
    if (!post) return c.notFound();
    const body = html`<article class="card">
      <h1>${post.title}</h1>
      <p class="muted">Published <time>${date(post.published)}</time></p>
      <p>${post.text}</p>
    </article>`;
    return c.html(page(site, post.title, body));
  });
  return app;
}

export function companies(): Hono {
  const app = new Hono();
  const cards = COMPANIES.map(
    ({ name, pitch }) =>
      html`<li class="card">
        <a href="/companies/${slugOf(name)}">${name}</a>
        <p>${pitch}</p>
      </li>`,
  );
  app.get('/', (c) =>
    c.html(
      page(
        PORTFOLIO,
        'Portfolio',
        html`<h1>Portfolio</h1>
          <ul class="plain grid">
            ${cards}
          </ul>`,
      ),
    ),
  );
  for (const company of COMPANIES) app.route(`/${slugOf(company.name)}`, companySite(company));
  return app;
}
