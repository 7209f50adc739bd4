// Confirms a field's text when the field loses the focus, if that could not be tried when the text was typed.
import { callIn } from '../../browser/bridge.ts';
import type { Found, PageContext } from '../../browser/locate.ts';
import type { Session } from '../../browser/session.ts';
import { unlessGone } from './read-back.ts';

/** Throws if the field should not hold this text. */
type Judge = (held: string) => Promise<unknown>;

const watched = new WeakMap<Session, { field: Found; judge: Judge }>();

/** Fails the step that took the focus from the watched field, if the field then changed what was typed. */
export async function confirmLeftField({ session }: PageContext): Promise<void> {
  const watch = watched.get(session);
  if (!watch || session.dialog) return;
  const { frame, ref } = watch.field;
  const left = frame.isDetached() ? undefined : await unlessGone(callIn(frame, 'afterLeaving', ref));
  if (left === false) return;
  watched.delete(session);
  if (left?.changedTo !== undefined) await watch.judge(left.changedTo);
}

export async function watchLeaving(context: PageContext, field: Found, judge: Judge): Promise<void> {
  await confirmLeftField(context);
  await unlessGone(callIn(field.frame, 'watchLeaving', field.ref));
  watched.set(context.session, { field, judge });
}
