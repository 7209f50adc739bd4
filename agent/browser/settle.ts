// Waits until the page has finished what an action set off, and no longer.
import { callIn, wasReplaced } from './bridge.ts';
import { askFrame } from './frames.ts';
import type { Session } from './session.ts';

/** Waits for every frame's timers, requests and animations. A request that input began may take `extraMs` longer. */
async function waitForFrames(session: Session, ms: number, scrolled: boolean, extraMs: number): Promise<void> {
  const { deadlines, signIn, page } = session;
  const main = page.mainFrame();
  const others = page.frames().filter((frame) => frame !== main);
  const [{ unanswered, storage }] = await Promise.all([
    callIn(main, 'quiet', ms, scrolled, extraMs),
    ...others.map((frame) => askFrame(frame, deadlines, ms / 1000 + 1, () => callIn(frame, 'quiet', ms, false))),
  ]);
  if (unanswered.length > 0) {
    const addresses = session.quote([...new Set(unanswered)].join(', '));
    session.notice(`The page is still waiting for ${addresses}. Use wait if something is missing.`);
  }
  if (storage) signIn.origins = [...signIn.origins.filter(({ origin }) => origin !== storage.origin), storage];
}

export async function settle(session: Session, signal: AbortSignal, scrolled = false): Promise<void> {
  const { limits, timings } = session;
  const maxMs = limits.actionSeconds * 1000 * timings.settleShare;
  const usualMs = Math.min(timings.settleMs, maxMs);
  let end = performance.now() + usualMs;
  const msLeft = (): number => Math.max(0, end - performance.now());
  for (;;) {
    const { tab } = session;
    const tabChanged = (): boolean => session.tab !== tab;
    const until = (condition: () => boolean, ms?: number): Promise<boolean> =>
      session.until(() => condition() || tabChanged(), signal, ms);

    if (!(await until(() => !tab.expectsNavigation, timings.navigationStartMs))) tab.expectsNavigation = false;
    if (!(await until(() => !tab.expectsPopup, msLeft()))) tab.expectsPopup = false;
    // Only the action's deadline limits the wait for a page load. The time that it takes is added back to the budget.
    const loadStart = performance.now();
    await until(() => !tab.navigation);
    end += Math.min(performance.now() - loadStart, usualMs);
    if (tabChanged()) continue;

    try {
      await waitForFrames(session, msLeft(), scrolled, maxMs - usualMs);
    } catch (error) {
      signal.throwIfAborted();
      if (wasReplaced(error) || tabChanged()) continue;
      throw error;
    }
    const { requests } = tab;
    const wasLoadingParts = requests.isLoadingParts;
    if (!(await until(() => !requests.isLoadingParts || !!tab.navigation, msLeft()))) requests.forgetParts();
    const isBusy = wasLoadingParts || tab.expectsNavigation || tab.expectsPopup || tabChanged();
    if (!tab.navigation && (!isBusy || msLeft() === 0)) break;
  }
  await session.until(() => session.downloads.pending === 0, signal, msLeft());
}
