// Waits until the page has done what an action set off, and no longer.
import { callIn, wasReplaced } from './bridge.ts';
import { askFrame } from './frames.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

const LONGEST_MS = 5000;
/** For a load that the page announced to start. */
const START_MS = 1000;

async function quiet(session: Session, tab: Tab, ms: number, scrolled: boolean, extraMs: number): Promise<void> {
  const main = tab.page.mainFrame();
  const others = tab.page.frames().filter((frame) => frame !== main);
  const [{ unanswered, storage }] = await Promise.all([
    callIn(main, 'quiet', ms, scrolled, extraMs),
    ...others.map((frame) =>
      askFrame(frame, session.deadlines, ms / 1000 + 1, () => callIn(frame, 'quiet', ms, false)),
    ),
  ]);
  if (unanswered.length > 0)
    session.notice(
      `The page is still waiting for ${session.quote([...new Set(unanswered)].join(', '))}. Use wait if something is missing.`,
    );
  const { signIn } = session;
  if (storage) signIn.origins = [...signIn.origins.filter(({ origin }) => origin !== storage.origin), storage];
}

export async function settle(session: Session, signal: AbortSignal, scrolled = false): Promise<void> {
  const half = (session.limits.actionSeconds * 1000) / 2;
  const longest = Math.min(LONGEST_MS, half);
  let end = performance.now() + longest;
  const left = (): number => Math.max(0, end - performance.now());
  for (;;) {
    const { tab } = session;
    const until = (condition: () => boolean, ms?: number): Promise<boolean> =>
      session.until(() => condition() || session.tab !== tab, signal, ms);

    if (!(await until(() => !tab.leaving, START_MS))) tab.leaving = false;
    if (!(await until(() => !tab.opening, left()))) tab.opening = false;
    // The wait for a page's own load is bounded by the action's deadline alone, and is not charged to what follows.
    const before = performance.now();
    await until(() => !tab.navigation);
    end += Math.min(performance.now() - before, longest);
    if (session.tab !== tab) continue;

    try {
      await quiet(session, tab, left(), scrolled, half - longest);
    } catch (error) {
      signal.throwIfAborted();
      if (wasReplaced(error) || session.tab !== tab) continue;
      throw error;
    }
    const loading = tab.parts.size > 0;
    if (!(await until(() => tab.parts.size === 0 || !!tab.navigation, left()))) tab.parts.clear();
    const moving = loading || tab.leaving || tab.opening || tab.navigation || session.tab !== tab;
    if (!moving || (left() === 0 && !tab.navigation)) break;
  }
  await session.until(() => session.downloads.pending === 0, signal, left());
}
