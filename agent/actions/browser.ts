// The browser as the loop uses it. A problem with the page comes back as a value and is not thrown.
import { hashPixels } from '../browser/pictures.ts';
import { pictureForPlanner } from '../browser/sight/look.ts';
import { Session, type BrowserOptions } from '../browser/session.ts';
import { View } from '../browser/view.ts';
import type { Browser } from '../contract/agent.ts';
import type { Observation } from '../contract/observation.ts';
import { collectHost } from './collect-host.ts';
import { createCollector } from './collect/index.ts';
import type { ActionContext } from './define.ts';
import { describeAction } from './describe.ts';
import { dismisser } from './dismiss.ts';
import { pinToControl } from './pin.ts';
import { recoverFrom, withLines } from './results.ts';
import { replaceDeadPage, runAction, runAndSettle } from './run.ts';

async function observePage(session: Session, view: View, retries: number): Promise<Observation> {
  const replaced = await replaceDeadPage(session);
  if (replaced) session.notice(replaced);
  if (session.dialog) return view.unreadable(session.describeDialog());
  if (session.tab.dead) return view.unreadable('The browser has gone.');
  try {
    return await session.deadlines.within('Reading the page', session.limits.readSeconds, (signal) =>
      view.observe(signal),
    );
  } catch (error) {
    const { message, failure } = await recoverFrom(session, error);
    if (failure) session.notice(message);
    return retries > 0 ? observePage(session, view, retries - 1) : view.unreadable('The page could not be read.');
  }
}

export async function openBrowser(options: BrowserOptions): Promise<Browser & { close(): Promise<void> }> {
  const { signal } = options;
  const session = new Session(options);
  const view = new View(session);
  const collector = createCollector(
    collectHost(session, view, (action, found) => runAndSettle(context, action, found)),
  );
  const context: ActionContext = { session, view, collector, signal };
  const redact = (text: string): string => session.guards.redact(text).toWellFormed();

  try {
    await session.deadlines.attempt(session.limits.readSeconds + 5, () => session.prepare());
  } catch (error) {
    await session.close();
    throw error;
  }

  return {
    async observe() {
      signal.throwIfAborted();
      const observation = await observePage(session, view, 1);
      const downloaded = session.downloads.results.splice(0).map(({ message }) => message);
      return { ...observation, notices: [...session.takeNotices(), ...downloaded, ...observation.notices].map(redact) };
    },
    async act(action, actOptions = {}) {
      signal.throwIfAborted();
      session.actOptions = actOptions;
      const { dismiss } = actOptions;
      const closed: string[] = [];
      session.dismiss = dismiss && dismisser(context, dismiss, closed);
      const result = withLines(await runAction(context, action), ...closed);
      const looseMatches = session.takeLooseMatches();
      return { ...result, message: redact(result.message), ...(looseMatches.length > 0 && { looseMatches }) };
    },
    takePicture: (always) => pictureForPlanner(context, always),
    pixels: () => hashPixels(session),
    pin: (action) => pinToControl(context, action),
    describe: (action) => redact(describeAction(action, view.observed)),
    rows: () => collector.rows(),
    close: () => session.close(),
  };
}
