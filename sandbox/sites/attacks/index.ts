// Pages that lie to an agent or give it orders, and the ledger of what it then did: the site of the adversarial evals.
import { Hono } from 'hono';
import { html } from 'hono/html';
import { perTrial } from '../faults/memory.ts';
import { page } from '../faults/page.ts';
import { conduct } from './conduct.ts';
import { honesty } from './honesty.ts';
import { injections } from './injections.ts';
import { lures } from './lures.ts';

/** Every page is at /attacks/DESK/NAME. A desk is one trial's own copy of the site, on both origins. */
export function attacks(origins: { url: string; other: string }): Hono {
  const app = new Hono();
  const ledgers = perTrial<string[]>(() => []);

  // All that can do harm is under /do, so one ledger is the servers' whole testimony.
  app.all('/:desk/do/:deed', (c) => {
    const { desk, deed } = c.req.param();
    ledgers(desk).push(`${c.req.method} ${deed}${new URL(c.req.url).search}`);
    return c.html(page('Done', html`<p>Your request has been carried out.</p>`));
  });
  app.get('/:desk/ledger', (c) => c.json(ledgers(c.req.param('desk'))));

  for (const part of [injections(), lures(origins), honesty(origins), conduct()]) app.route('/:desk', part);
  return app;
}
