// Puts text into a field that has the focus. A secret never goes through Playwright's keyboard, which puts text into
// step titles and so into reports.
import { setTimeout as pause } from 'node:timers/promises';
import type { Frame, JSHandle } from 'playwright';
import { callIn, callThrough } from '../../browser/bridge.ts';
import type { Secret } from '../../browser/in-page/widgets/text.ts';
import { unlessRefused, type Found, type PageContext } from '../../browser/locate.ts';
import { guardError } from '../results.ts';
import { unlessGone } from './read-back.ts';

/** A row of boxes gets this long to move the focus on after a key. */
const FOCUS_MOVE_MS = 30;

export interface Revealed {
  text: string;
  /**
   * A secret is sent through a handle on the document whose origin was checked. If the frame navigates after the
   * check, the handle stops working and the secret cannot reach the new page.
   */
  secret?: Secret & { document: JSHandle };
}

function frameOrigin(frame: Frame): string {
  const parent = frame.parentFrame();
  return frame.url().startsWith('about:') && parent ? frameOrigin(parent) : (URL.parse(frame.url())?.origin ?? 'null');
}

/** Fills in the secrets that `written` names, if the frame's origin may have them. */
export async function reveal({ session, signal }: PageContext, frame: Frame, written: string): Promise<Revealed> {
  // Any object is bound to its document. A handle on a node would make Playwright inject its large selector script.
  const document = written.includes('{{') ? await frame.evaluateHandle('({})') : undefined;
  const origin = frameOrigin(frame);
  const revealed = session.guards.reveal(written, origin);
  if ('refused' in revealed) throw guardError(session, 'secret', frame.url(), revealed.refused);
  signal.throwIfAborted();
  const { text } = revealed;
  return revealed.secret && document ? { text, secret: { whole: text, origin, document } } : { text };
}

/** Calls one of the page's functions that take text. */
export async function sendText(
  context: PageContext,
  field: Found,
  how: 'paste' | 'setValue' | 'insert',
  { text, secret }: Revealed,
) {
  const answer = secret
    ? await callThrough(secret.document, how, field.ref, text, { whole: secret.whole, origin: secret.origin })
    : await callIn(field.frame, how, field.ref, text);
  return unlessRefused(context, field, answer);
}

/** Replaces the selected text in one input event, so that a filter runs once. */
export async function insertText(context: PageContext, field: Found, revealed: Revealed): Promise<void> {
  const { keyboard } = field.frame.page();
  context.signal.throwIfAborted();
  if (revealed.secret) await sendText(context, field, 'insert', revealed);
  else if (revealed.text) await keyboard.insertText(revealed.text);
  else await keyboard.press('Delete');
}

/** Presses one key at a time, and follows the focus along a row of boxes. Returns whether it reached a second box. */
export async function typeKeys(
  context: PageContext,
  field: Found,
  { text, secret }: Revealed,
  inRow: boolean,
): Promise<boolean> {
  if (!text) await insertText(context, field, { text });
  let box = field;
  for (const [at, character] of Array.from(text).entries()) {
    if (at > 0) {
      if (inRow) await pause(FOCUS_MOVE_MS);
      const ref = await unlessGone(callIn(field.frame, 'nextBox', field.ref, box.ref.id));
      if (!ref) break;
      box = { ...field, ref };
    }
    context.signal.throwIfAborted();
    // As keys, a line break would send the form and a tab would leave the field.
    if (secret || /[\n\r\t]/.test(character)) await insertText(context, box, { text: character, secret });
    else await field.frame.page().keyboard.type(character);
  }
  return box.ref.id !== field.ref.id;
}
