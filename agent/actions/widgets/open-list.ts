// Keeps version 1 playbooks working. They were written for a `select` that chose only among the options that were
// drawn and never closed its list, so their next step may go on in that list.
import { callIn } from '../../browser/bridge.ts';
import { ActionError } from '../../browser/deadline.ts';
import { search, type Found, type PageContext } from '../../browser/locate.ts';
import type { Session } from '../../browser/session.ts';
import type { Target } from '../../contract/target.ts';
import type { AnyAction } from '../define.ts';
import { Dropdown } from './dropdown.ts';
import { otherMatches, wholeMatches, type Wanted } from './options.ts';
import { readBack } from './read-back.ts';

const closedLists = new WeakMap<Session, Found>();

/**
 * The steps after a `select` that may fail choose the option in another way. If `select` searched for it as well, it
 * would be clicked twice, which takes it out of a multi-select.
 */
export async function refuseUnlessDrawn(
  context: PageContext,
  target: Found,
  dropdown: Dropdown,
  wanted: Wanted,
): Promise<void> {
  if (!context.session.isVersion1 || !context.session.actOptions.mayFail) return;
  await dropdown.open();
  const { options } = dropdown.now;
  if (wholeMatches(options, wanted).length > 0 || otherMatches(context, options, wanted).length > 0) return;
  throw new ActionError(
    'target',
    `The ${target.description} was opened, and shows no option "${wanted.written}". To have it searched for, remove mayFail or set version: 2.`,
  );
}

/** Notes that `select` has closed a list which the page had left open. */
export function noteClosedList({ session }: PageContext, dropdown: Found): void {
  if (session.isVersion1) closedLists.set(session, dropdown);
}

/** True for a key pressed where the focus is, and for a target that is missing or is the dropdown. `select` opens its own. */
async function needsList(context: PageContext, dropdown: Found, action: AnyAction, target?: Target): Promise<boolean> {
  if (typeof target !== 'object') return action.action === 'press';
  if (action.action === 'select') return false;
  const { matches } = await search(context, target, true);
  return matches.every(({ frame, ref }) => frame === dropdown.frame && ref.id === dropdown.ref.id);
}

/** Opens the list that `select` closed, if this step needs it. A step without a target leaves that to the next one. */
export async function reopenList(context: PageContext, action: AnyAction, target?: Target): Promise<void> {
  const { session } = context;
  const closed = closedLists.get(session);
  if (!closed) return;
  const isNeeded = await needsList(context, closed, action, target);
  if (isNeeded || target) closedLists.delete(session);
  if (!isNeeded) return;
  const ref = await readBack(context, closed, (found) => callIn(found.frame, 'beginChoice', found.ref));
  if (!ref) return;
  const dropdown = new Dropdown(context, { ...closed, ref });
  await dropdown.read();
  await dropdown.open();
}
