// A billing portal behind a sign-in. The start address can vary it: `seed`, `shuffle`, `delay` (ms) and `outage`.
import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { paged } from '../../paging.ts';
import { demoPassword } from '../../password.ts';
import { shuffled } from '../../random.ts';
import { backOffice, Sessions } from '../../state.ts';
import { ledger } from './ledger.ts';
import { invoicesPage, outagePage, signInPage } from './pages.ts';

interface Visit {
  signedIn?: boolean;
  seed?: string;
  /** A seed for the order of the rows. */
  shuffle?: string;
  delay?: string;
  /** The page of invoices that answers 503, once. */
  outage?: string;
}

const EMAIL = 'finance@example.test';
const PAGE_SIZE = 5;
const MAX_DELAY_MS = 5000;

export function portal(): Hono {
  const app = new Hono();
  const sessions = new Sessions<Visit>('/portal');

  app.on('GET', ['/', '/login'], (c) => {
    const { seed, shuffle, delay, outage } = c.req.query();
    const varied = seed || shuffle || delay || outage;
    const session = (!varied && sessions.of(c)) || sessions.start(c, { seed, shuffle, delay, outage });
    return session.signedIn ? c.redirect('/portal/invoices') : c.html(signInPage(session.csrf));
  });

  app.post('/login', async (c) => {
    const session = await sessions.posting(c);
    if (!session) {
      const { csrf } = sessions.of(c) ?? sessions.start(c, {});
      return c.html(signInPage(csrf, 'This form has expired. Please sign in again.'), 403);
    }
    const { email, password } = await c.req.parseBody();
    if (email !== EMAIL || password !== demoPassword())
      return c.html(signInPage(session.csrf, 'Wrong email or password.'), 401);
    sessions.start(c, { ...session, signedIn: true });
    return c.redirect('/portal/invoices', 303);
  });

  app.get('/logout', (c) => {
    delete sessions.of(c)?.signedIn;
    return c.redirect('/portal');
  });

  app.get('/invoices', async (c) => {
    const session = sessions.of(c);
    if (!session?.signedIn) return c.redirect('/portal');
    if (session.outage === (c.req.query('page') ?? '1')) {
      delete session.outage;
      return c.html(outagePage(), 503, { 'retry-after': '1' });
    }
    if (Number(session.delay) > 0) await sleep(Math.min(Number(session.delay), MAX_DELAY_MS));
    const invoices = ledger(session.seed);
    const { items, pager } = paged(c, session.shuffle ? shuffled(invoices, session.shuffle) : invoices, PAGE_SIZE);
    return c.html(invoicesPage(items, invoices.length, pager));
  });

  app.get('/back-office/ledger', backOffice, (c) => c.json(ledger(c.req.query('seed'))));
  return app;
}
