// Confirms a plain click on a radio button.
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import type { Found } from '../../browser/locate.ts';
import { unlessGone } from './read-back.ts';

/** Call this before the click. For a radio button, it returns a function that fails if the click did nothing at all. */
export async function watchRadio({ frame, ref, role, description }: Found): Promise<(() => Promise<void>) | undefined> {
  if ((role ?? 'radio') !== 'radio' || (await callIn(frame, 'watchRadio', ref)) !== true) return undefined;
  return async () => {
    if (frame.isDetached() || !(await unlessGone(callIn(frame, 'wasIgnored', ref)))) return;
    throw new ActionError(
      'target',
      `The ${description} was clicked, but is unchecked, and nothing on the page changed. It may be locked.`,
    );
  };
}
