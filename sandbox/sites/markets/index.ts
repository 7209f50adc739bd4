// A stock site: income statements with a trailing-twelve-months decoy column, under a chart that never stops moving.
import { Hono } from 'hono';
import { html, raw } from 'hono/html';
import { readRecords, showDate } from '../../data.ts';
import { page, table, type Html, type Site } from '../../layout.ts';

type Line = 'revenue' | 'netIncome' | 'basicEps' | 'dilutedEps';

const COMPANIES = new Map([
  ['AAPL', 'Apple'],
  ['MSFT', 'Microsoft'],
]);
const STATEMENTS = readRecords<'ticker' | 'period' | 'ended' | Line>(new URL('./statements.csv', import.meta.url));
const SITE: Site = {
  name: 'Tickerboard',
  home: '/markets',
  colour: '#0f5f4b',
  nav: { Companies: '/markets' },
  footer: 'Fiscal-year figures are as the companies reported them. The TTM column and the chart are sample data.',
};

const CHART = raw(`<svg role="img" aria-label="Sample price chart" viewBox="0 0 600 90">
  <polyline fill="none" stroke="var(--brand)" stroke-width="1.5" />
</svg>
<script>
  (function draw(time) {
    const height = (x) => 45 + 24 * Math.sin(x / 70 + time / 900) + 9 * Math.sin(x / 11 + time / 350);
    const points = Array.from({ length: 101 }, (_, index) => index * 6 + ',' + height(index * 6));
    document.querySelector('polyline').setAttribute('points', points.join(' '));
    requestAnimationFrame(draw);
  })(0);
</script>`);

function statement(ticker: string): Html {
  const periods = STATEMENTS.filter((each) => each.ticker === ticker);
  const line = (label: string, key: Line, minimumFractionDigits = 0): string[] => [
    label,
    ...periods.map((period) => Number(period[key]).toLocaleString('en-US', { minimumFractionDigits })),
  ];
  const rows = [
    ['Period ended', ...periods.map(({ ended }) => showDate(ended))],
    line('Revenue', 'revenue'),
    line('Net income', 'netIncome'),
    line('EPS (basic)', 'basicEps', 2),
    line('EPS (diluted)', 'dilutedEps', 2),
  ];
  return table(['Line item', ...periods.map(({ period }) => period)], rows, 1);
}

export function markets(): Hono {
  const app = new Hono();

  app.get('/', (c) => {
    const rows = [...COMPANIES].map(([ticker, name]) => [html`<a href="/markets/${ticker}">${name}</a>`, ticker]);
    return c.html(
      page(
        SITE,
        'Companies',
        html`<h1>Companies</h1>
          ${table(['Company', 'Ticker'], rows)}`,
      ),
    );
  });

  app.get('/:ticker', (c) => {
    const { ticker } = c.req.param();
    const name = COMPANIES.get(ticker);
    if (!name) return c.notFound();
    const body = html`<h1>${name}</h1>
      <div class="card">
        <p class="muted">NASDAQ: ${ticker} · price chart (sample data)</p>
        ${CHART}
      </div>
      <h2>Income statement</h2>
      <p class="muted">In millions of US dollars, except per share. TTM is the trailing twelve months.</p>
      ${statement(ticker)}`;
    return c.html(page(SITE, `${name} financials`, body));
  });
  return app;
}
