// A directory of invented start-ups. Founders are named only on each company's own page, beside staff who are not.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { readRecords, slugOf } from '../../data.ts';
import { page, select, type Html, type Site } from '../../layout.ts';

const PEOPLE = readRecords<'company' | 'batch' | 'pitch' | 'person' | 'role' | 'founder'>(
  new URL('./people.csv', import.meta.url),
);
const COMPANIES = [...new Map(PEOPLE.map((each) => [each.company, each])).values()];
const SITE: Site = {
  name: 'Launchpad Directory',
  home: '/directory',
  colour: '#b4451f',
  nav: { Companies: '/directory' },
};

function section(heading: string, people: typeof PEOPLE): Html {
  if (people.length === 0) return html``;
  const cards = people.map(
    ({ person, role }) =>
      html`<li class="card">
        <h3>${person}</h3>
        <p class="muted">${role}</p>
      </li>`,
  );
  return html`<section id="${slugOf(heading)}">
    <h2>${heading}</h2>
    <ul class="plain grid">
      ${cards}
    </ul>
  </section>`;
}

export function directory(): Hono {
  const app = new Hono();

  app.get('/', (c) => {
    const { batch = 'All' } = c.req.query();
    const cards = COMPANIES.filter((each) => batch === 'All' || each.batch === batch).map(
      (each) =>
        html`<li class="card">
          <h3>${each.company} <span class="badge">${each.batch}</span></h3>
          <p>${each.pitch}</p>
          <a href="/directory/${slugOf(each.company)}">View profile</a>
        </li>`,
    );
    const body = html`<h1>Companies</h1>
      <form class="inline">
        ${select('Batch', 'batch', ['All', 'Winter 2026', 'Summer 2025'], batch)}<button>Filter</button>
      </form>
      <ul class="plain grid">
        ${cards}
      </ul>`;
    return c.html(page(SITE, 'Companies', body));
  });

  app.get('/:company', (c) => {
    const people = PEOPLE.filter(({ company }) => slugOf(company) === c.req.param('company'));
    if (!people[0]) return c.notFound();
    const { company, pitch, batch } = people[0];
    const founders = people.filter(({ founder }) => founder);
    const staff = people.filter(({ founder }) => !founder);
    const body = html`<h1>${company}</h1>
      <p>${pitch} <span class="badge">${batch}</span></p>
      ${section('Founders', founders)} ${section('Early team', staff)}`;
    return c.html(page(SITE, company, body));
  });
  return app;
}
