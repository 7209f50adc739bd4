// Controls that are not the browser's own, and things that lie over them.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { page } from './page.ts';

const SAILINGS: Record<string, string[][]> = {
  Bergen: [['Fjord Runner', '2026-05-04', '18']],
  Oslo: [
    ['Nordic Tern', '2026-05-02', '31'],
    ['Skagen Star', '2026-05-06', '7'],
    ['Baltic Wren', '2026-05-11', '54'],
  ],
  Tallinn: [['Amber Gull', '2026-05-09', '12']],
};

const sailings = html`<p id="label">Destination</p>
  <div id="box" class="control" role="combobox" tabindex="0" aria-labelledby="label" aria-expanded="false">
    Choose a port
  </div>
  <div id="list" class="panel" role="listbox" hidden>
    ${Object.keys(SAILINGS).map((port) => html`<div role="option">${port}</div>`)}
  </div>
  <div id="grid" role="grid" aria-label="Sailings" style="margin-top: 16px"></div>
  <script>
    const open = (yes) => ((list.hidden = !yes), (box.ariaExpanded = yes));
    const line = (role, cells) =>
      '<div role="row" class="line' +
      (role === 'gridcell' ? '">' : ' head">') +
      cells.map((cell) => '<div role="' + role + '">' + cell + '</div>').join('') +
      '</div>';
    box.onclick = () => open(list.hidden);
    list.onclick = async ({ target }) => {
      if (target.role !== 'option') return;
      box.textContent = target.textContent;
      open(false);
      const rows = await (await fetch('sailings.json?port=' + target.textContent)).json();
      grid.innerHTML =
        line('columnheader', ['Vessel', 'Departs', 'Free slots']) + rows.map((row) => line('gridcell', row)).join('');
    };
  </script>`;

const tariffs = html`<p>Rates by lane. The quote for your account is at the foot of the page.</p>
  <div style="height: 4000px; background: repeating-linear-gradient(#fff 0 39px, #eef3f6 39px 40px)"></div>
  <div id="opener" class="panel" style="margin-bottom: -32px; cursor: pointer">Get my quote</div>
  <dialog id="modal" aria-label="Your quote">
    <h2>Your quote</h2>
    <p id="result">Quotes are valid for 14 days.</p>
    <button id="calculate">Calculate</button>
  </dialog>
  <div
    id="banner"
    role="region"
    aria-label="Cookies"
    style="position: fixed; inset: auto 0 0; padding: 48px 32px; background: #17232e; color: #fff"
  >
    We use cookies to remember your depot. <button onclick="banner.remove()">Only necessary cookies</button>
  </div>
  <script>
    document.getElementById('opener').addEventListener('click', () => modal.showModal());
    calculate.onclick = async () => (result.textContent = await (await fetch('quote.txt')).text());
  </script>`;

export function widgets(): Hono {
  return new Hono()
    .get('/sailings', (c) => c.html(page('Sailings', sailings)))
    .get('/sailings.json', (c) => c.json(SAILINGS[c.req.query('port') ?? ''] ?? []))
    .get('/tariffs', (c) => c.html(page('Tariffs', tariffs)))
    .get('/quote.txt', (c) => c.text('Quoted price: €1,284.50'));
}
