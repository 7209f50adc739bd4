// Runs any action by its definition: finds its targets, does it, lets the page settle, and says what came of it.
import { locate } from '../browser/locate.ts';
import { stepPicture } from '../browser/pictures.ts';
import { recover } from '../browser/recovery.ts';
import type { Session } from '../browser/session.ts';
import { settle } from '../browser/settle.ts';
import type { ActResult } from '../contract/observation.ts';
import type { Acted, ActionContext, FoundTargets } from './define.ts';
import { describeAction } from './describe.ts';
import { definitionFor, givenTargets, type Action } from './index.ts';
import { recoverFrom, withLines, withLoad, withRefusals } from './results.ts';
import { retryFailedLoad } from './retry.ts';
import { confirmLeftField } from './widgets/leaving.ts';
import { reopenList } from './widgets/open-list.ts';

async function findTargets(context: ActionContext, action: Action): Promise<FoundTargets> {
  const found: FoundTargets = {};
  for (const { key, value, anyElement, foundByAction } of givenTargets(action))
    if (!foundByAction) found[key] = await locate(context, value, anyElement);
  return found;
}

/** The action with each target in its durable form. It is undefined while an element number has not been resolved. */
function durableForm(action: Action, found: FoundTargets): Action | undefined {
  const targets = givenTargets(action).map(({ key, value }) => [key, found[key]?.durable ?? value] as const);
  if (targets.some(([, target]) => typeof target === 'number')) return undefined;
  return { ...action, ...Object.fromEntries(targets) };
}

const confirmed = async (acted: Acted): Promise<ActResult> => ('confirm' in acted ? acted.confirm() : acted);

/** Runs an action under one deadline and lets the page settle. A caller that has found the targets passes them in. */
export async function runAndSettle(outer: ActionContext, action: Action, known?: FoundTargets): Promise<ActResult> {
  const { session, view } = outer;
  const definition = definitionFor(action);
  const seconds = session.limits.actionSeconds + (definition.extraSeconds?.(session.limits) ?? 0);
  const end = performance.now() + seconds * 1000;
  let found: FoundTargets = {};

  const result = await session.deadlines
    .within(`The action (${describeAction(action, view.observed)})`, seconds, async (signal) => {
      const context = { ...outer, signal };
      const { response, failure, url } = session.tab;
      await reopenList(context, action, givenTargets(action)[0]?.value);
      found = known ?? (await findTargets(context, action));
      const acted = await definition.run(context, action, found);
      await settle(session, signal, definition.scrolls);
      const done = await confirmed(acted);
      await confirmLeftField(context);
      const retried = await retryFailedLoad(context, end);
      return withLines(withLoad(session, done, { response, failure, url }), retried);
    })
    .catch((error: unknown) => recoverFrom(session, error));
  const durable = durableForm(result.durable ?? action, found);
  return { ...withRefusals(session, result), ...(durable && { durable }) };
}

async function runWithoutSettling(context: ActionContext, action: Action): Promise<ActResult> {
  const { session } = context;
  try {
    const found = await session.deadlines.within('Finding the control', session.limits.readSeconds, (signal) =>
      findTargets({ ...context, signal }, action),
    );
    const result = await confirmed(await definitionFor(action).run(context, action, found));
    return result.failure ? result : { ...result, durable: result.durable ?? durableForm(action, found) };
  } catch (error) {
    return recoverFrom(session, error);
  }
}

async function dismissDialog(session: Session): Promise<string | undefined> {
  const { dialog } = session;
  if (!dialog) return undefined;
  session.dialog = undefined;
  await session.deadlines.attempt(session.limits.actionSeconds, () => dialog.dismiss());
  return `The dialog "${session.quote(dialog.message())}" was dismissed, because it had not been answered.`;
}

/** Closes the dialogs that the playbook knows. Returns a result only if that fails. */
async function closeKnownDialogs(session: Session): Promise<ActResult | undefined> {
  if (!session.dismiss) return undefined;
  try {
    await session.deadlines.within('Closing a dialog', session.limits.actionSeconds, session.dismiss);
    return undefined;
  } catch (error) {
    return { failure: 'target', ...(await recoverFrom(session, error)) };
  }
}

/** Replaces a page that died while the planner was thinking, and returns a sentence that says so. */
export async function replaceDeadPage(session: Session): Promise<string | undefined> {
  return session.tab.dead ? recover(session) : undefined;
}

export async function runAction(context: ActionContext, action: Action): Promise<ActResult> {
  const { session } = context;
  const definition = definitionFor(action);
  const { needsPage = true, settles = true } = definition;
  if (!needsPage) return confirmed(await definition.run(context, action, {}));

  const replaced = await replaceDeadPage(session);
  if (session.tab.dead) return { failure: 'crashed', message: replaced ?? 'The browser has gone.' };
  const dismissed = definition.answersDialog ? undefined : await dismissDialog(session);
  const stuck = definition.answersDialog ? undefined : await closeKnownDialogs(session);
  if (stuck) return withLines(stuck, replaced, dismissed);
  if (settles && action.action !== 'wait') session.recentRequests.length = 0;
  const result = await (settles ? runAndSettle(context, action) : runWithoutSettling(context, action));
  const wantsPicture = session.options.stepPictures && (definition.takesPicture?.(action) ?? settles);
  if (wantsPicture && !session.dialog && !session.tab.dead) await stepPicture(session);
  return withLines(result, replaced, dismissed);
}
