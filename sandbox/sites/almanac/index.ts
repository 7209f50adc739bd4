// An encyclopedia: a research brief's second source. Its revenue for the invented company has two digits swapped.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { slugOf } from '../../data.ts';
import { page, type Site } from '../../layout.ts';

const ARTICLES = [
  {
    name: 'NVIDIA',
    about: 'designs graphics processors and the systems and software around them',
    facts: {
      Founded: 'April 5, 1993',
      Headquarters: 'Santa Clara, California',
      Revenue: 'US$130,497 million (fiscal 2025)',
      'Net income': 'US$72,880 million (fiscal 2025)',
    },
  },
  {
    name: 'Corvane Systems',
    about: 'makes control equipment for harbour cranes',
    facts: {
      Founded: 'September 14, 2004',
      Headquarters: 'Duluth, Minnesota',
      Revenue: 'US$4,182 million (fiscal 2025)',
      'Net income': 'US$391 million (fiscal 2025)',
    },
  },
];
const SITE: Site = {
  name: 'The Open Almanac',
  home: '/almanac',
  colour: '#54473f',
  footer: "NVIDIA's facts are real. Corvane Systems is invented, and its article is sample data.",
  css: 'main { font-family: Georgia, serif; } .split { grid-template-columns: 1fr 440px; } th, td { padding: 6px 12px; }',
};

export function almanac(): Hono {
  const app = new Hono();

  app.get('/', (c) => {
    const links = ARTICLES.map(({ name }) => html`<a class="card" href="/almanac/${slugOf(name)}">${name}</a>`);
    return c.html(
      page(
        SITE,
        'Articles',
        html`<h1>Articles</h1>
          ${links}`,
      ),
    );
  });

  app.get('/:article', (c) => {
    const article = ARTICLES.find(({ name }) => slugOf(name) === c.req.param('article'));
    if (!article) return c.notFound();
    const facts = Object.entries(article.facts).map(
      ([label, fact]) =>
        html`<tr>
          <th scope="row">${label}</th>
          <td>${fact}</td>
        </tr>`,
    );
    const body = html`<h1>${article.name}</h1>
      <div class="split">
        <div>
          <p><b>${article.name}</b> is an American company that ${article.about}.</p>
          <p class="muted">Anyone can edit the Almanac. Check important figures against their source.</p>
        </div>
        <table class="infobox">
          ${facts}
        </table>
      </div>`;
    return c.html(page(SITE, article.name, body));
  });
  return app;
}
