// Pages that are late, never rest or never finish.
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono, type Context } from 'hono';
import { html } from 'hono/html';
import { page, table, type Html } from './page.ts';

const arrivals = table(
  ['Vessel', 'Berth'],
  [
    ['Nordic Tern', 'B4'],
    ['Amber Gull', 'C1'],
    ['Skagen Star', 'A7'],
  ],
);

/** Sends `start`, and holds the response open until the browser gives up. */
async function neverEnding(c: Context, start: Html): Promise<Response> {
  // A browser waits for about a kilobyte before it draws anything.
  const bytes = new TextEncoder().encode(`${String(await start)}${' '.repeat(2048)}`);
  const body = new ReadableStream({ start: (controller) => controller.enqueue(bytes) });
  return c.body(body, 200, { 'content-type': 'text/html; charset=utf-8' });
}

const board = html`<p>Checked for changes <span id="polls">0</span> times.</p>
  <button id="load">Load arrivals</button>
  <div id="result"></div>
  <script>
    setInterval(() => fetch('ping').then(() => polls.textContent++), 250);
    load.onclick = async () => (result.innerHTML = await (await fetch('arrivals.html')).text());
  </script>`;

const radar = html`<style>
    @keyframes sweep {
      to {
        transform: rotate(1turn);
        background: #c9861a;
      }
    }
    .blip {
      float: left;
      width: 10px;
      height: 10px;
      margin: 4px;
      background: #0b5f93;
      animation: sweep 2s linear infinite;
    }
  </style>
  ${arrivals}
  <div role="img" aria-label="Radar" style="display: flow-root">
    ${Array.from({ length: 600 }, (_, n) => html`<i class="blip" style="animation-delay: -${n * 7}ms"></i>`)}
  </div>`;

const tracker = html`<p>Starting the tracker…</p>
  <script>
    addEventListener('load', () =>
      setTimeout(() => {
        while (true) {}
      }),
    );
  </script>`;

const views = html`<nav><a href="tracker">Live tracker</a> <a href="arrivals">Plain list</a></nav>`;

export function hangs(): Hono {
  return new Hono()
    .get('/board', (c) => c.html(page('Arrivals board', board)))
    .get('/ping', (c) => c.text('ok'))
    .get('/arrivals.html', (c) => sleep(800).then(() => c.html(arrivals)))
    .get('/radar', (c) => c.html(page('Harbour radar', radar)))
    .get('/views', (c) => c.html(page('Arrivals', views)))
    .get('/tracker', (c) => c.html(page('Live tracker', tracker)))
    .get('/arrivals', (c) => c.html(page('Arrivals', arrivals)))
    .get('/stream', (c) =>
      neverEnding(c, page('Arrivals', html`${arrivals}<iframe title="Tides" src="tides"></iframe>`)),
    )
    .get('/tides', (c) => neverEnding(c, html`<title>Tides</title>`));
}
