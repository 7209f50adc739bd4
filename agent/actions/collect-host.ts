// Gives the collector what it needs from the browser session.
import type { Frame, Page } from 'playwright';
import { callIn, refsOf } from '../browser/bridge.ts';
import { ActionError } from '../browser/deadline.ts';
import { describeTarget, locate, pickMatch, search, type PageContext } from '../browser/locate.ts';
import { screenshot } from '../browser/pictures.ts';
import type { LocatedMatch } from '../browser/search.ts';
import type { Session } from '../browser/session.ts';
import { settle } from '../browser/settle.ts';
import type { View } from '../browser/view.ts';
import type { ActResult } from '../contract/observation.ts';
import type { DurableTarget } from '../contract/target.ts';
import type { ElementPath } from '../extract/messages.ts';
import { PAGER_LABEL } from '../extract/paging.ts';
import type { PdfFrame } from './collect/pdf-frame.ts';
import type { FoundTargets } from './define.ts';
import type { Action } from './index.ts';

export type CollectHost = ReturnType<typeof collectHost>;
export type ReadableFrame = Frame | PdfFrame;
type RunAction = (action: Action, found?: FoundTargets) => Promise<ActResult>;

/** Runs in the page. */
function elementAt(path: ElementPath): ParentNode | null | undefined {
  const child = (at: ParentNode | null | undefined, index: number) =>
    index < 0 ? (at as Element).shadowRoot : at?.children[index];
  return path.reduce(child, document);
}

export function collectHost(session: Session, view: View, runAction: RunAction) {
  const { task, journal, guards, deadlines, limits } = session;
  const withReadDeadline = <T>(what: string, work: (context: PageContext) => Promise<T>): Promise<T> =>
    deadlines.within(what, limits.readSeconds, (signal) => work({ session, view, signal }));
  const findControls = (target: DurableTarget) =>
    withReadDeadline('Finding the control', async (context) => {
      await session.dismiss?.(context.signal);
      return search(context, target);
    });
  async function move(action: Action, found?: FoundTargets): Promise<ActResult> {
    const result = await runAction(action, found);
    // The page cannot be read while a dialog is open, so `collect` counts an open dialog as a failure.
    if (session.dialog) return { failure: 'target', ...result };
    const { dismiss } = session;
    if (dismiss && !result.failure) await withReadDeadline('Closing a dialog', ({ signal }) => dismiss(signal));
    return result;
  }

  /** The control that `follow` clicked last. */
  let followed: { target: DurableTarget; match: LocatedMatch } | undefined;

  /** A search reads the whole page, which is slow after every "Load more". So the last control is asked first. */
  async function findAgain(target: DurableTarget): Promise<LocatedMatch[] | undefined> {
    const dependsOnOthers = (target.row ?? target.nth ?? target.css) !== undefined;
    if (followed?.target !== target || dependsOnOthers) return undefined;
    const { match } = followed;
    const { frame, ref, role, name } = match;
    const isSame = await deadlines.attempt(limits.readSeconds, () =>
      callIn(frame, 'isStillUsable', ref, { role, name }, task.hiddenText ?? false),
    );
    return isSame === true ? [match] : undefined;
  }

  return {
    task,
    journal,
    guards,
    exactMatching: (): boolean => session.exactMatching,
    isVersion1: (): boolean => session.isVersion1,
    looseMatches: session.looseMatches,
    page: (): Page => session.page,
    /** The address of the document that is read. */
    url: (): string => session.page.url(),
    /** The PDF that the tab displays, or that its page downloaded last. */
    pdf: () => withReadDeadline('Reading the PDF', ({ signal }) => view.findPdf(signal)),
    /** True if the address that was opened last gave a file to download. */
    openedFile: (): boolean => session.downloads.latest?.isOpened ?? false,
    /** Lists the active tab's visible, readable frames, with the main frame first. */
    async frames(): Promise<ReadableFrame[]> {
      const frames = session.page.frames();
      if (frames.length === 1) return frames;
      return (await withReadDeadline('Reading the page', ({ signal }) => view.read(signal))).frames;
    },
    /** Do not catch the errors of a read: the session reports them. */
    read: withReadDeadline,
    settle: () =>
      deadlines.within('Waiting for the page', limits.actionSeconds, (signal) => settle(session, signal, true)),
    /** Turns an element number into a target that a playbook can store, or fails and says what was found instead. */
    async durable(elementNumber: number): Promise<{ target: DurableTarget } | ActResult> {
      try {
        const found = await withReadDeadline('Finding the control', (context) => locate(context, elementNumber));
        return { target: found.durable };
      } catch (error) {
        if (!(error instanceof ActionError) || error.failure !== 'target') throw error;
        return { failure: 'target', message: error.message };
      }
    },
    /** Clicks a control and waits for the page. Returns `absent` if it is missing or disabled, as on the last page. */
    async follow(target: DurableTarget, growsInPlace = false): Promise<ActResult | 'absent'> {
      const matches = (growsInPlace && (await findAgain(target))) || (await findControls(target)).matches;
      // Many tables have the same pager above and below them, and either one will do.
      const isRepeated = matches.length === 2 && matches[0]?.name === matches[1]?.name;
      const match = pickMatch(matches, isRepeated ? { nth: 1, ...target } : target);
      const isAmbiguous = !match && matches.length > 1 && target.nth === undefined;
      if (!isAmbiguous && (!match || match.disabled)) return 'absent';
      followed = match && { target, match };
      // An ambiguous target is left to the click, whose failure lists the matches.
      const found = match && { target: { ...match, durable: target, description: describeTarget(target) } };
      return move({ action: 'click', target }, found);
    },
    /** Clicks an element that collect's script has found, and waits for the page. `target` names it in messages. */
    async clickAt(frame: ReadableFrame, path: ElementPath, target: DurableTarget): Promise<ActResult> {
      if (!('evaluateHandle' in frame)) return { failure: 'target', message: 'A PDF has no controls.' };
      const ref = await withReadDeadline('Finding the control', async () => {
        const element = (await frame.evaluateHandle(elementAt, path)).asElement();
        return element && (await refsOf(frame, element))[0];
      });
      if (!ref) return { failure: 'target', message: `The ${describeTarget(target)} is no longer on the page.` };
      const found = { target: { frame, ref, durable: target, description: describeTarget(target) } };
      return move({ action: 'click', target }, found);
    },
    /** Finds an enabled control that leads to more rows, such as "Next". */
    async pager(): Promise<DurableTarget | undefined> {
      const { matches } = await withReadDeadline('Finding the control', (context) => search(context, { name: '*' }));
      const match = matches.find(({ name, disabled }) => !disabled && PAGER_LABEL.test(name));
      return match && { role: match.role, name: match.name };
    },
    open: (url: string) => move({ action: 'navigate', url }),
    /** Saves the page's text as evidence, and reports its HTTP status, unanswered requests and any wall. */
    saveEvidence: () => withReadDeadline('Reading the page', ({ signal }) => view.checkPage(signal)),
    screenshot: (name: string) => screenshot(session, name, true),
  };
}
