// Builds an action's result from what happened: an error, a page load, or requests that the guards held back.
import { ActionError } from '../browser/deadline.ts';
import { recover } from '../browser/recovery.ts';
import { DialogOpened, type Session } from '../browser/session.ts';
import type { Tab } from '../browser/tab.ts';
import { HarnessError, errorMessage } from '../contract/errors.ts';
import type { EventOf } from '../contract/events.ts';
import type { ActResult } from '../contract/observation.ts';

/** The filtering proxy answers with a status from this one up when it cannot reach the site. */
export const FIRST_PROXY_STATUS = 590;
const LISTED_REFUSALS = 5;

export function withLines(result: ActResult, ...lines: (string | undefined)[]): ActResult {
  return { ...result, message: [result.message, ...lines].filter(Boolean).join('\n') };
}

/** Writes to the journal that a guard refused the action, and returns the error to throw. */
export function guardError(session: Session, guard: EventOf<'guard'>['guard'], url: string, message: string): Error {
  session.journal.emit({ type: 'guard', guard, url, message });
  return new ActionError('guard', message);
}

/** Turns an error into a result. If the error may have broken the page, it also gets a working page back. */
export async function recoverFrom(session: Session, error: unknown): Promise<ActResult> {
  session.options.signal.throwIfAborted();
  if (error instanceof HarnessError) throw error;
  if (error instanceof DialogOpened) return { message: session.describeDialog() };
  const { failure, miss } = error instanceof ActionError ? error : {};
  const message = failure
    ? errorMessage(error)
    : `The browser could not do that: ${session.quote(errorMessage(error).split('\n')[0] ?? '')}`;
  if (failure && failure !== 'timeout' && failure !== 'crashed') return { failure, message, ...(miss && { miss }) };
  if (failure === 'timeout') {
    session.reportRecovery(message);
    session.downloads.close();
  }
  const failedTab = session.tab;
  const remedy = await recover(session);
  return withLines({ failure: failure ?? (failedTab.dead ? 'crashed' : 'target'), message }, remedy);
}

/** Adds the requests that the guards held back. The action fails only if one of them was the tab's own page load. */
export function withRefusals(session: Session, result: ActResult): ActResult {
  const refusals = session.guards.takeRefusals();
  if (refusals.length === 0) return result;
  const messages = [...new Set(refusals.map(({ message }) => message))];
  const lines = messages.slice(0, LISTED_REFUSALS);
  if (messages.length > lines.length) lines.push(`${messages.length - lines.length} more requests were held back.`);
  if (!refusals.some(({ navigation }) => navigation)) return withLines({ ...result, held: true }, ...lines);
  session.tab.refused = true;
  return { ...result, held: true, failure: 'guard', message: lines.join('\n') };
}

/** Adds what came of a page load, if the action caused one. `before` is the state of the tab before the action. */
export function withLoad(session: Session, result: ActResult, before: Pick<Tab, 'response' | 'failure' | 'url'>) {
  const { failure, response, url } = session.tab;
  const unreachable = (message: string): ActResult => ({ failure: 'unreachable', message });
  // Chromium also calls an HTTP error with an empty body a failed load. That is reported below, by its status.
  if (failure && failure !== before.failure && !failure.reason.includes('HTTP_RESPONSE_CODE'))
    return unreachable(`${session.quote(failure.url)} could not be reached: ${failure.reason}.`);
  const status = response !== before.response ? (response?.status() ?? 0) : 0;
  if (status >= FIRST_PROXY_STATUS)
    return unreachable(`${session.quote(response?.url() ?? url)} could not be reached.`);
  const hasMoved = url !== before.url && !result.message.endsWith(url);
  return withLines(
    result,
    hasMoved ? `Now at ${session.quote(url, 500)}` : undefined,
    status >= 400 ? `The site answered HTTP ${status}.` : undefined,
  );
}
