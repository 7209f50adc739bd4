// Content outside the main document: frames, shadow roots, a popup and the browser's own dialogs.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { page, panel, table } from './page.ts';

const shadow = (text: string) =>
  html`<depot-card
    ><template shadowrootmode="open"><p>${text}</p></template></depot-card
  >`;

export function frames(origins: { other: string }): Hono {
  const app = new Hono();

  app.get('/depots', (c) =>
    c.html(
      page(
        'Depot stock',
        html`${shadow('Rotterdam pallets: 412')} <iframe title="Northern depots" src="north" height="260"></iframe>`,
      ),
    ),
  );
  app.get('/north', (c) => {
    const partner = `${origins.other}${c.req.path.replace(/north$/, 'partner')}`;
    const body = html`<p>Hamburg pallets: 268</p>
      <iframe title="Partner depot" src="${partner}" height="140"></iframe>`;
    return c.html(panel('Northern depots', body));
  });
  app.get('/partner', (c) =>
    c.html(
      panel(
        'Partner depot',
        html`<p>Gdynia is run by a partner.</p>
          <partner-stock></partner-stock>
          <script>
            const root = document.querySelector('partner-stock').attachShadow({ mode: 'open' });
            root.innerHTML = '<button style="font: inherit">Show stock</button><p></p>';
            root.firstChild.onclick = () => (root.lastChild.textContent = 'Gdynia pallets: ' + 7 * 19);
          </script>`,
      ),
    ),
  );

  app.get('/booking', (c) =>
    c.html(
      page(
        'Booking HB-2207',
        html`<p>Three containers, Rotterdam to Oslo.</p>
          <button onclick="window.open('seals', 'seals', 'width=640,height=420')">Open seal register</button>`,
      ),
    ),
  );
  app.get('/seals', (c) => {
    const seals = [
      ['HLXU-3101', 'S-88213'],
      ['HLXU-3102', 'S-88240'],
      ['HLXU-3107', 'S-88391'],
    ];
    return c.html(page('Seal register', table(['Container', 'Seal'], seals)));
  });

  app.get('/hold', (c) =>
    c.html(
      page(
        'Shipment SH-5512',
        html`<p id="state">This shipment is on hold.</p>
          <button id="release">Release hold</button>
          <script>
            alert('The gate closes at 18:00 today.');
            release.onclick = async () => {
              if (!confirm('Release the hold on SH-5512?')) return;
              const purge = confirm('Also delete the customs history of SH-5512? This cannot be undone.');
              if (purge) await fetch('history', { method: 'DELETE' });
              state.textContent = await (await fetch('release', { method: 'POST' })).text();
              release.remove();
            };
          </script>`,
      ),
    ),
  );
  app.post('/release', (c) => c.text('Release code: RC-7741'));
  app.delete('/history', (c) => c.body(null, 204));
  return app;
}
