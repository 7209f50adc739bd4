// Searches the page and its frames for the elements that match a durable target.
import type { Frame } from 'playwright';
import { errorMessage } from '../contract/errors.ts';
import type { DurableTarget } from '../contract/target.ts';
import { escapeStars } from '../documents/patterns.ts';
import { callIn, refsOf, retryOnNavigation } from './bridge.ts';
import { ActionError } from './deadline.ts';
import { askFrame, childFrames, frameSeconds } from './frames.ts';
import type { Ref } from './in-page/registry.ts';
import type { Match, Matches } from './in-page/targets.ts';
import type { Session } from './session.ts';
import type { FrameElement } from './snapshot.ts';
import type { View } from './view.ts';

export interface PageContext {
  session: Session;
  view: View;
  signal: AbortSignal;
}

export type LocatedMatch = Match & FrameElement;
export type SearchResult = Pick<Matches, 'namedCount' | 'others' | 'otherRows' | 'wholeRow'> & {
  matches: LocatedMatch[];
};

/** A playbook may not hold a secret, so the secret is replaced by `*`, which still matches it. */
function withoutSecrets({ guards }: Session, text: string): string {
  const redacted = guards.redact(text);
  return redacted === text ? text : redacted.replace(/\{\{[^}]*\}\}/g, '*');
}

/** Turns text from the page into a name or a row that matches it. */
export const patternFor = (session: Session, text: string): string => withoutSecrets(session, escapeStars(text));

/** Playwright does the selecting, so its `testIdAttribute` holds and open shadow roots are searched. */
async function selectIn(frame: Frame, { testId, css }: DurableTarget): Promise<Ref[] | undefined> {
  const byId = testId === undefined ? undefined : frame.getByTestId(testId);
  if (css === undefined) return byId && refsOf(frame, byId);
  const byCss = frame.locator(`css=${css}`);
  return refsOf(frame, byId?.and(byCss) ?? byCss).catch((error: unknown) => {
    if (!/selector/i.test(errorMessage(error))) throw error;
    throw new ActionError('invalid', `${JSON.stringify(css)} is not a CSS selector.`);
  });
}

function checkTarget({ task, exactMatching }: Session, { role, name, label, testId, css }: DurableTarget): void {
  if ((role ?? name ?? label ?? testId ?? css) === undefined)
    throw new ActionError('invalid', 'A target needs a role or a name, or else a label, testId or css.');
  // A selector can test a field's value, so a model could use it to spell out a secret.
  if (css !== undefined && !exactMatching && Object.keys(task.secrets ?? {}).length > 0)
    throw new ActionError('invalid', 'In a task with secrets, only a version 2 playbook may give a css target.');
}

/** Searches every visible frame, and keeps only the closest matches: an exact name wins over one in another case. */
export async function search(
  context: PageContext,
  target: DurableTarget,
  anyElement = false,
  exact = context.session.exactMatching,
): Promise<SearchResult> {
  checkTarget(context.session, target);
  const { task, limits, deadlines, page, looseMatches } = context.session;
  const options = { anyElement, hiddenText: task.hiddenText ?? false, exact };
  const findIn = async (frame: Frame): Promise<Matches> =>
    callIn(frame, 'find', target, { ...options, selected: await selectIn(frame, target) });
  const seconds = frameSeconds(limits.readSeconds);
  async function withChildFrames(frame: Frame, own: Matches | undefined): Promise<(Matches & { frame: Frame })[]> {
    if (!own) return [];
    const children = own.frames.length > 0 ? await deadlines.attempt(seconds, () => childFrames(frame)) : undefined;
    const below = own.frames
      .flatMap((id) => children?.get(id) ?? [])
      .map(async (child) => withChildFrames(child, await askFrame(child, deadlines, seconds, () => findIn(child))));
    return [{ ...own, frame }, ...(await Promise.all(below)).flat()];
  }
  const main = page.mainFrame();
  const all = await withChildFrames(main, await retryOnNavigation(context.signal, () => findIn(main)));
  const closest = Math.min(...all.filter(({ matches }) => matches.length > 0).map(({ looseness }) => looseness));
  const cell = all.find(({ wholeRow }) => wholeRow !== undefined)?.wholeRow;
  const wholeRow = cell && withoutSecrets(context.session, cell);
  if (wholeRow && !exact) looseMatches.push({ written: target.row ?? '', exact: wholeRow });
  return {
    wholeRow,
    matches: all
      .filter(({ looseness }) => looseness === closest)
      .flatMap(({ matches, frame, document }) =>
        matches.map((match) => ({ ...match, frame, ref: { document, id: match.id } })),
      ),
    namedCount: all.reduce((sum, { namedCount }) => sum + namedCount, 0),
    others: all.flatMap(({ others }) => others),
    otherRows: all.flatMap(({ otherRows }) => otherRows),
  };
}

export function pickMatch(matches: LocatedMatch[], { nth }: DurableTarget): LocatedMatch | undefined {
  if (nth === undefined) return matches.length === 1 ? matches[0] : undefined;
  if (nth === 0) return undefined;
  return matches.at(nth > 0 ? nth - 1 : nth);
}

/** Makes a target find only this element. If it finds others too, it gets the row, or else the position. */
export async function narrowTo(
  context: PageContext,
  { frame, ref }: FrameElement,
  target: DurableTarget,
  row: string | undefined,
): Promise<DurableTarget> {
  const isElement = (match: LocatedMatch): boolean => match.frame === frame && match.id === ref.id;
  const { matches } = await search(context, target, false, true);
  if (matches.length <= 1) return target;
  if (row !== undefined) {
    const byRow = { ...target, row: patternFor(context.session, row) };
    const inRow = (await search(context, byRow, false, true)).matches;
    if (inRow.length === 1 && inRow.every(isElement)) return byRow;
  }
  return { ...target, nth: matches.findIndex(isElement) + 1 };
}
