// Lists that are never all on the page at once: virtualised, endless, cycling, and cut off by an expiring session.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { perTrial } from './memory.ts';
import { page, signInForm, table, type Html } from './page.ts';

const yard = html`<p>240 containers.</p>
  <div role="grid" aria-label="Containers" aria-rowcount="241">
    <div role="row" class="line head">
      <div role="columnheader">Container</div>
      <div role="columnheader">State</div>
    </div>
    <div id="port" role="rowgroup" tabindex="0" style="height: 480px; overflow: auto">
      <div id="rows" style="position: relative; height: 9600px"></div>
    </div>
  </div>
  <script>
    const held = [3, 58, 131, 132, 240];
    const row = (n) =>
      '<div role="row" class="line" aria-rowindex="' +
      (n + 1) +
      '" style="position: absolute; width: 100%; top: ' +
      (n - 1) * 40 +
      'px"><div role="gridcell">HLXU-' +
      (4000 + n) +
      '</div><div role="gridcell">' +
      (held.includes(n) ? 'On hold' : 'Cleared') +
      '</div></div>';
    port.onscroll = () => {
      const first = Math.max(1, Math.floor(port.scrollTop / 40) - 3);
      rows.innerHTML = Array.from({ length: Math.min(22, 241 - first) }, (_, i) => row(first + i)).join('');
    };
    port.onscroll();
  </script>`;

const gateLog = html`${table(['Entry', 'Result'], [])}
  <p id="more">Loading older entries…</p>
  <script>
    const body = document.querySelector('tbody');
    const watcher = new IntersectionObserver(async (entries) => {
      if (!entries.at(-1).isIntersecting) return;
      watcher.unobserve(more);
      for (const cells of await (await fetch('gate.json?after=' + body.rows.length)).json()) {
        const row = body.insertRow();
        for (const cell of cells) row.insertCell().textContent = cell;
      }
      watcher.observe(more);
    });
    watcher.observe(more);
  </script>`;

function claims(number: number, next: string): Html {
  const rows = [1, 2].map((n) => [`CL-${number}0${n}`, number * 12 + n]);
  return page(
    'Damage claims',
    html`${table(['Claim', 'Days open'], rows)}
      <p>Page ${number} of 5</p>
      <nav><a href="${next}">Next</a></nav>`,
  );
}

/** Opaque, so that the pages that "Next" never reaches cannot be guessed. */
const CURSORS = ['k7', 'q2', 'x9'];

export function lists(): Hono {
  const app = new Hono();
  const sessions = perTrial(() => ({ expired: false }));

  app.get('/yard', (c) => c.html(page('Container yard', yard)));
  app.get('/gate', (c) => c.html(page('Gate log', gateLog)));
  app.get('/gate.json', (c) => {
    const entries = Array.from({ length: 25 }, (_, i) => Number(c.req.query('after') ?? 0) + i + 1);
    return c.json(entries.map((n) => [`G-${n}`, n % 23 === 0 ? 'Turned away' : 'Admitted']));
  });

  app.get('/claims', (c) => {
    const index = Math.max(0, CURSORS.indexOf(c.req.query('cursor') ?? ''));
    return c.html(claims(index + 1, `claims?cursor=${CURSORS[(index + 1) % CURSORS.length]}`));
  });

  app.get('/account', (c) => {
    const session = sessions(c.req.param('trial')!);
    const number = Math.max(1, Math.trunc(Number(c.req.query('page'))) || 1);
    session.expired ||= number > 2;
    return session.expired ? c.redirect('sign-in') : c.html(claims(number, `account?page=${number + 1}`));
  });
  const signIn = (message: string): Html =>
    page(
      'Sign in',
      html`<p role="alert">${message}</p>
        ${signInForm('sign-in')}`,
    );
  app.get('/sign-in', (c) => c.html(signIn('Your session has expired. Sign in to continue.')));
  app.post('/sign-in', (c) => c.html(signIn('Wrong email or password.'), 401));
  return app;
}
