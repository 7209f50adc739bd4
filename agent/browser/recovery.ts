// Gets a working page back after a load that never answers, a script that never ends, a crash or a dead browser.
import type { Page } from 'playwright';
import type { TrackedRequest } from './requests.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';
import type { Tab } from './tab.ts';

const RELAUNCH_SECONDS = 60;

async function isResponsive({ deadlines, timings }: Session, { page }: Tab): Promise<boolean> {
  return (await deadlines.attempt(timings.probeSeconds, () => page.evaluate('true'))) === true;
}

async function stopLoading({ deadlines, timings, tab }: Session): Promise<void> {
  await deadlines.attempt(timings.probeSeconds, async () => (await tab.cdp)?.send('Page.stopLoading'));
  tab.navigation = undefined;
}

async function openNewPage(session: Session, old: Tab): Promise<{ page: Page; relaunched: boolean } | undefined> {
  const { deadlines, options, signIn } = session;
  const page = await deadlines.attempt(session.limits.readSeconds + 5, () => old.page.context().newPage());
  old.page.close().catch(() => {});
  if (page) return { page, relaunched: false };
  const { reopen } = options;
  if (!reopen) return undefined;
  for (const tab of session.tabs) session.drop(tab);
  // A failure here is allowed to throw, because a browser that will not start is a harness error.
  const reopened = await deadlines.within('Starting a new browser', RELAUNCH_SECONDS, () => reopen(signIn));
  return { page: reopened, relaunched: true };
}

async function replaceTab(session: Session, cause: string): Promise<string> {
  const old = session.tab;
  session.drop(old);
  const fresh = await openNewPage(session, old);
  if (!fresh) return session.reportRecovery('The browser has gone, and this one cannot be started again.');
  session.activate(session.adopt(fresh.page));

  const shouldReload = old.url.startsWith('http') && !session.crashedUrls.has(old.url);
  session.crashedUrls.add(old.url);
  const reloaded = await session.deadlines.attempt(session.limits.actionSeconds, async (signal) => {
    if (fresh.relaunched) await session.prepare();
    if (!shouldReload) return false;
    await fresh.page.goto(old.url, { waitUntil: 'commit', timeout: 0, signal });
    await settle(session, signal);
    return true;
  });
  if (shouldReload && !reloaded) await stopLoading(session);
  const what = fresh.relaunched ? 'The browser died and was started again' : `${cause} and was replaced`;
  const where = reloaded
    ? `${session.quote(old.url)} was opened again; anything typed there is lost`
    : 'The tab is now blank';
  return session.reportRecovery(`${what}, keeping the sign-in. ${where}.`);
}

/** True if a page asks again for data that it has just failed to read. See in-page/activity/retry.ts. */
export function isSecondTry({ request, kind }: TrackedRequest, earlier: TrackedRequest[]): boolean {
  if (kind !== 'data' || request.method() !== 'GET') return false;
  const last = earlier.findLast((each) => each.request.url() === request.url());
  if (last?.response) return [429, 503].includes(last.response.status());
  return last?.request.failure()?.errorText.includes('ERR_CONNECTION') ?? false;
}

/** Returns a message that says what was done, or undefined if the page needed nothing. */
export async function recover(session: Session): Promise<string | undefined> {
  const { tab, deadlines, timings } = session;
  const stalledUrl = !tab.dead && tab.navigation?.url();
  if (stalledUrl) await stopLoading(session);
  if (!tab.dead && (session.dialog || (await isResponsive(session, tab))))
    return stalledUrl ? `${session.quote(stalledUrl)} did not answer, so loading it was stopped.` : undefined;
  // A dialog may have opened, or another tab may have become active, while the page was being probed.
  if ((session.dialog && !tab.dead) || session.tab !== tab) return undefined;
  if (tab.dead) return replaceTab(session, tab.crashed ? 'The page crashed' : 'The page was closed');

  // Ending the script keeps the page as it stands, and reloading would only run the same script again.
  await deadlines.attempt(timings.probeSeconds, async () => (await tab.cdp)?.send('Runtime.terminateExecution'));
  if (await isResponsive(session, tab))
    return session.reportRecovery('The page was stuck in a script, which was ended. Parts of it may not work.');
  return replaceTab(session, 'The page stopped responding');
}
