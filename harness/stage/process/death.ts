// Notices a browser that dies while a trial uses it.
import type { Browser } from 'playwright';
import { withTimeout } from '../cleanup.ts';

const PROBE_MS = 5000;

/** An agent may notice the death before Playwright does, so the browser is asked something first. */
async function isGone(browser: Browser): Promise<boolean> {
  await withTimeout(
    browser.newBrowserCDPSession().then((session) => session.detach()),
    PROBE_MS,
  );
  return !browser.isConnected();
}

/** Returns a function that says whether the browser has died. If the agent `mayClose` it, an orderly exit is no death. */
export async function watchForDeath(browser: Browser | null, mayClose: boolean): Promise<() => Promise<boolean>> {
  if (!browser) return async () => false;
  if (!mayClose) return () => isGone(browser);
  // A browser that is told to close reports the end of each tab first. One that dies reports nothing.
  const tabs = new Set<string>();
  const session = await browser.newBrowserCDPSession();
  session.on('Target.targetCreated', ({ targetInfo }) => tabs.add(targetInfo.targetId));
  session.on('Target.targetDestroyed', ({ targetId }) => tabs.delete(targetId));
  await session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
  return async () => (await isGone(browser)) && tabs.size > 0;
}
