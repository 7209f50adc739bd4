// Reads a control again after an action, although the page may have drawn it anew or moved on.
import { wasReplaced } from '../../browser/bridge.ts';
import type { Refusal } from '../../browser/in-page/input.ts';
import { pickMatch, search, type Found, type PageContext } from '../../browser/locate.ts';

/** Returns undefined if the element or its document has gone. */
export async function unlessGone<T>(reading: Promise<T | Refusal>): Promise<T | undefined> {
  try {
    const answer = await reading;
    return answer && typeof answer === 'object' && 'refused' in answer ? undefined : (answer as T);
  } catch (error) {
    if (wasReplaced(error)) return undefined;
    throw error;
  }
}

/** Finds the control that has taken this one's place in the same document. */
async function findAgain(context: PageContext, found: Found): Promise<Found | undefined> {
  const match = pickMatch((await search(context, found.durable)).matches, found.durable);
  return match?.ref.document === found.ref.document ? { ...found, ref: match.ref } : undefined;
}

/** Returns undefined if the control has gone and nothing has taken its place. */
export async function readBack<T>(
  context: PageContext,
  found: Found,
  read: (found: Found) => Promise<T | Refusal>,
): Promise<T | undefined> {
  const answer = await unlessGone(read(found));
  if (answer !== undefined) return answer;
  const again = await findAgain(context, found);
  return again && unlessGone(read(again));
}

export const GONE_SINCE = 'It has since left the page.';
