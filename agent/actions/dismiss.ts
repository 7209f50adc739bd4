// Closes the dialogs that a playbook lists under `dismiss`, whenever one appears.
import { ActionError } from '../browser/deadline.ts';
import { describeTarget, pickMatch, search, type Found, type PageContext } from '../browser/locate.ts';
import { settle } from '../browser/settle.ts';
import type { Dismissal } from '../contract/playbook.ts';
import { clickOn } from './mouse.ts';
import { pageShows } from './wait.ts';

/** Returns the control that closes the dialog, if the dialog is open. */
async function closingControl(context: PageContext, { text, click }: Dismissal): Promise<Found | undefined> {
  const { matches } = await search(context, click);
  if (matches.length === 0 || (text !== undefined && !(await pageShows(context, text)))) return undefined;
  const description = describeTarget(click);
  const match = pickMatch(matches, click);
  if (!match && click.nth === undefined)
    throw new ActionError(
      'target',
      `Under dismiss, ${description} is ambiguous: ${matches.length} match. Add row or nth.`,
    );
  return match && { frame: match.frame, ref: match.ref, durable: click, description };
}

/** Returns false if the control cannot be clicked now, as when another dialog covers it. */
async function tryToClick(context: PageContext, control: Found): Promise<boolean> {
  try {
    await clickOn(context, control);
    return true;
  } catch (error) {
    if (error instanceof ActionError && error.failure === 'target') return false;
    throw error;
  }
}

async function closeOne(context: PageContext, dismissals: Dismissal[]): Promise<string | undefined> {
  for (const dismissal of dismissals) {
    const control = await closingControl(context, dismissal);
    if (!control || !(await tryToClick(context, control))) continue;
    await settle(context.session, context.signal);
    const after = await closingControl(context, dismissal);
    if (after?.ref.id === control.ref.id && after.ref.document === control.ref.document)
      throw new ActionError('target', `Under dismiss, ${control.description} was clicked, but it is still there.`);
    return `Closed a dialog with ${control.description}.`;
  }
  return undefined;
}

/** Returns the function for `session.dismiss`. It adds a sentence to `closed` for each dialog that it closes. */
export function dismisser({ session, view }: PageContext, dismissals: Dismissal[], closed: string[]) {
  // A click that has to wait asks for dialogs to be closed, and the click on a dialog must not do so in its turn.
  let isClosing = false;
  return async (signal: AbortSignal): Promise<boolean> => {
    if (isClosing) return false;
    isClosing = true;
    const before = closed.length;
    try {
      for (let line; (line = await closeOne({ session, view, signal }, dismissals));)
        closed.push(session.reportRecovery(line));
    } finally {
      isClosing = false;
    }
    return closed.length > before;
  };
}
