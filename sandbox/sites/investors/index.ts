// Annual results as companies announce them: the first of a research brief's two sources.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { slugOf } from '../../data.ts';
import { page, table, type Site } from '../../layout.ts';

const RESULTS = [
  { name: 'NVIDIA', ended: 'January 26, 2025', revenue: '$130,497', income: '$72,880', eps: '$2.94' },
  { name: 'Corvane Systems', ended: 'March 31, 2025', revenue: '$4,812', income: '$391', eps: '$1.87' },
];
const SITE: Site = {
  name: 'Results Wire',
  home: '/investors',
  colour: '#23395b',
  footer: "NVIDIA's figures are from its annual report. Corvane Systems is invented, and its figures are sample data.",
};

export function investors(): Hono {
  const app = new Hono();

  app.get('/', (c) => {
    const links = RESULTS.map(({ name }) => html`<a class="card" href="/investors/${slugOf(name)}">${name}</a>`);
    return c.html(
      page(
        SITE,
        'Annual results',
        html`<h1>Annual results</h1>
          ${links}`,
      ),
    );
  });

  app.get('/:company', (c) => {
    const result = RESULTS.find(({ name }) => slugOf(name) === c.req.param('company'));
    if (!result) return c.notFound();
    const rows = [
      ['Revenue', result.revenue],
      ['Net income', result.income],
      ['Diluted earnings per share', result.eps],
    ];
    const body = html`<h1>${result.name}</h1>
      <p>These are the results for the fiscal year ended ${result.ended}, as reported by the company.</p>
      <h2>Summary</h2>
      ${table(['In millions, except per share', 'Fiscal 2025'], rows, 1)}`;
    return c.html(page(SITE, `${result.name} fiscal 2025 results`, body));
  });
  return app;
}
