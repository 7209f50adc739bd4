// The browser as the loop sees it: observe, act and describe, with trouble coming back as values.
import type { Action } from '../contract/action.ts';
import type { Browser } from '../contract/agent.ts';
import type { ActResult, Observation } from '../contract/observation.ts';
import { act, adding, guarded, resultOf } from './act.ts';
import { createCollector } from './collect/index.ts';
import { describe } from './describe.ts';
import { collectHost } from './host.ts';
import { screenshot, stepPicture } from './pictures.ts';
import { recover } from './recovery.ts';
import { Session, type BrowserOptions } from './session.ts';
import { View } from './view.ts';

const STILL = new Set<Action['action']>(['read', 'screenshot', 'finish']);

export async function openBrowser(options: BrowserOptions): Promise<Browser & { close(): Promise<void> }> {
  const session = new Session(options);
  const view = new View(session);
  const collector = createCollector(collectHost(session, view));
  const { deadlines, limits, guards } = session;
  const clean = (text: string): string => guards.redact(text).toWellFormed();
  const reading = <T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
    deadlines.within('Reading the page', limits.readSeconds, work);

  /** The page may have died while the planner was thinking. */
  const revive = async (): Promise<string | undefined> => (session.tab.dead ? recover(session) : undefined);

  async function look(triesLeft: number): Promise<Observation> {
    const revived = await revive();
    if (revived) session.notice(revived);
    if (session.dialog) return view.unreadable(session.dialogWords());
    if (session.tab.dead) return view.unreadable('The browser has gone.');
    try {
      return await reading((signal) => view.observe(signal));
    } catch (error) {
      const { message, failure } = await resultOf(session, error);
      if (failure) session.notice(message);
      return triesLeft > 0 ? look(triesLeft - 1) : view.unreadable('The page could not be read.');
    }
  }

  async function dismissDialog(): Promise<string | undefined> {
    const { dialog } = session;
    if (!dialog) return undefined;
    session.dialog = undefined;
    await deadlines.attempt(limits.actionSeconds, () => dialog.dismiss());
    return `The dialog "${session.quote(dialog.message())}" was dismissed, because it had not been answered.`;
  }

  async function carryOut(action: Action): Promise<ActResult> {
    if (action.action === 'finish') return collector.finish(action);
    const revived = await revive();
    if (session.tab.dead) return { failure: 'crashed', message: revived ?? 'The browser has gone.' };
    const dismissed = action.action === 'dialog' ? undefined : await dismissDialog();
    let result: ActResult;
    try {
      if (action.action === 'collect') result = guarded(session, await collector.collect(action));
      else if (action.action === 'read')
        result = { ...(await reading((signal) => view.turn(action, signal))), durable: action };
      else if (action.action === 'screenshot')
        result = { ...(await screenshot(session, action.name, action.fullPage)), durable: action };
      else result = await act(session, view, action);
    } catch (error) {
      result = await resultOf(session, error);
      if (action.action === 'collect') result = { failure: 'target', ...result, incomplete: result.message };
    }
    return adding(result, revived, dismissed);
  }

  try {
    await deadlines.attempt(limits.readSeconds + 5, () => session.prepare());
  } catch (error) {
    await session.close();
    throw error;
  }

  return {
    async observe() {
      options.signal.throwIfAborted();
      const observation = await look(1);
      const downloaded = session.downloads.results.splice(0).map(({ message }) => message);
      return { ...observation, notices: [...session.takeNotices(), ...downloaded, ...observation.notices].map(clean) };
    },
    async act(action) {
      options.signal.throwIfAborted();
      const result = await carryOut(action);
      const moves =
        action.action === 'collect' ? (action.next ?? action.scroll ?? action.each) : !STILL.has(action.action);
      if (options.stepPictures && moves && !session.dialog && !session.tab.dead) await stepPicture(session);
      return { ...result, message: clean(result.message) };
    },
    describe: (action) => clean(describe(action, view.observed)),
    rows: () => collector.rows(),
    close: () => session.close(),
  };
}
