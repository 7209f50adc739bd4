// The session, as `collect` sees it.
import type { ActResult } from '../contract/observation.ts';
import { act } from './act.ts';
import type { CollectHost } from './collect/host.ts';
import { Trouble } from './deadline.ts';
import { locate, pick, search, targetWords, type Scene } from './locate.ts';
import { screenshot } from './pictures.ts';
import type { Session } from './session.ts';
import { settle } from './settle.ts';
import type { View } from './view.ts';

const PAGER = /^\W*((go to )?next( page)?|older( \w+)?|(load|show) more)\W*$/i;

export function collectHost(session: Session, view: View): CollectHost {
  const { task, journal, guards, deadlines, limits } = session;
  const reading = <T>(what: string, work: (scene: Scene) => Promise<T>): Promise<T> =>
    deadlines.within(what, limits.readSeconds, (signal) => work({ session, view, signal }));
  // Nothing more can be read behind a dialog, so to `collect` it is a failure.
  const unblocked = (result: ActResult): ActResult => (session.dialog ? { failure: 'target', ...result } : result);

  return {
    task,
    journal,
    guards,
    page: () => session.page,
    async frames() {
      const frames = session.page.frames();
      return frames.length === 1
        ? frames
        : (await reading('Reading the page', ({ signal }) => view.read(signal))).frames;
    },
    read: (what, work) => reading(what, () => work()),
    settle: () =>
      deadlines.within('Waiting for the page', limits.actionSeconds, (signal) => settle(session, signal, true)),
    async durable(target) {
      if (typeof target !== 'number') return { target };
      try {
        return { target: (await reading('Finding the control', (scene) => locate(scene, target))).durable };
      } catch (error) {
        if (error instanceof Trouble && error.failure === 'target')
          return { failure: 'target', message: error.message };
        throw error;
      }
    },
    async follow(target) {
      const found = await reading('Finding the control', (scene) => search(scene, target));
      // A pager above and below the table is one pager.
      const alike = found.matches.length === 2 && found.matches[0]?.name === found.matches[1]?.name;
      const match = pick(found, alike ? { nth: 1, ...target } : target);
      const ambiguous = !match && found.matches.length > 1 && target.nth === undefined;
      if (!ambiguous && (!match || match.disabled)) return 'absent';
      return unblocked(
        await act(
          session,
          view,
          { action: 'click', target },
          match && { ...match, durable: target, words: targetWords(target) },
        ),
      );
    },
    async pager() {
      const { matches } = await reading('Finding the control', (scene) => search(scene, { name: '*' }));
      const match = matches.find(({ name, disabled }) => !disabled && PAGER.test(name));
      return match && targetWords({ role: match.role, name: match.name });
    },
    open: async (url) => unblocked(await act(session, view, { action: 'navigate', url })),
    witness: () => reading('Reading the page', ({ signal }) => view.witness(signal)),
    screenshot: (name) => screenshot(session, name, true),
  };
}
