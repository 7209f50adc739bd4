// Gets a working page back after a load that never answers, a script that never ends, a crash or a dead browser.
import type { Page } from 'playwright';
import type { Session } from './session.ts';
import { settle } from './settle.ts';
import type { Tab } from './tab.ts';

const PROBE_SECONDS = 1.5;
const RELAUNCH_SECONDS = 60;
/** Addresses that have taken a page down, for each session. */
const fatal = new WeakMap<Session, Set<string>>();

function tell(session: Session, message: string): string {
  session.recovering(message);
  return message;
}

async function answers(session: Session, { page }: Tab): Promise<boolean> {
  return (await session.deadlines.attempt(PROBE_SECONDS, () => page.evaluate('true'))) === true;
}

async function newPage(session: Session, old: Tab): Promise<{ page: Page; relaunched: boolean } | undefined> {
  const { deadlines, options, signIn } = session;
  const page = await deadlines.attempt(session.limits.readSeconds + 5, () => old.page.context().newPage());
  old.page.close().catch(() => {});
  if (page) return { page, relaunched: false };
  // Not `attempt`: a browser that will not start is the harness's error.
  const { reopen } = options;
  if (!reopen) return undefined;
  for (const tab of session.tabs) session.drop(tab);
  return {
    page: await deadlines.within('Starting a new browser', RELAUNCH_SECONDS, () => reopen(signIn)),
    relaunched: true,
  };
}

async function replace(session: Session, cause: string): Promise<string> {
  const old = session.tab;
  session.drop(old);
  const fresh = await newPage(session, old);
  if (!fresh) return tell(session, 'The browser has gone, and this one cannot be started again.');
  session.activate(session.adopt(fresh.page));
  const what = fresh.relaunched ? 'The browser died and was started again' : `${cause} and was replaced`;

  const struck = fatal.get(session) ?? new Set();
  const again = old.url.startsWith('http') && !struck.has(old.url);
  fatal.set(session, struck.add(old.url));
  const reloaded = await session.deadlines.attempt(session.limits.actionSeconds, async (signal) => {
    if (fresh.relaunched) await session.prepare();
    if (!again) return false;
    await fresh.page.goto(old.url, { waitUntil: 'commit', timeout: 0, signal });
    await settle(session, signal);
    return true;
  });
  const where = reloaded
    ? `${session.quote(old.url)} was opened again; anything typed there is lost`
    : 'The tab is now blank';
  if (!reloaded && again) await stopLoading(session);
  return tell(session, `${what}, keeping the sign-in. ${where}.`);
}

async function stopLoading(session: Session): Promise<void> {
  const { tab } = session;
  await session.deadlines.attempt(PROBE_SECONDS, async () => (await tab.cdp)?.send('Page.stopLoading'));
  tab.navigation = undefined;
}

/** Says what was done, or nothing if the page is well. */
export async function recover(session: Session): Promise<string | undefined> {
  const { tab, deadlines } = session;
  const stalled = !tab.dead && tab.navigation?.url();
  if (stalled) await stopLoading(session);
  if (!tab.dead && (session.dialog || (await answers(session, tab))))
    return stalled ? `${session.quote(stalled)} did not answer, so loading it was stopped.` : undefined;
  if (session.dialog && !tab.dead) return undefined;
  if (session.tab !== tab) return undefined;
  if (tab.dead) return replace(session, tab.crashed ? 'The page crashed' : 'The page was closed');

  // Ending the script keeps the page as it stands, and reloading would only run the same script again.
  await deadlines.attempt(PROBE_SECONDS, async () => (await tab.cdp)?.send('Runtime.terminateExecution'));
  if (await answers(session, tab))
    return tell(session, 'The page was stuck in a script, which was ended. Parts of it may not work.');
  return replace(session, 'The page stopped responding');
}
