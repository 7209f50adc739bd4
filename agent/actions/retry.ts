// Loads a page once more if its load failed in a way that often passes. A load that sent a form is never repeated.
import { setTimeout as pause } from 'node:timers/promises';
import type { Page, Request } from 'playwright';
import type { PageContext } from '../browser/locate.ts';
import { settle } from '../browser/settle.ts';
import { goTo, load } from './navigate.ts';
import { withoutFragment } from '../values/url.ts';

const DEFAULT_WAIT_MS = 250;
const GATEWAY_ERRORS = [502, 503, 504];
const BROKEN_CONNECTION = /ERR_(CONNECTION_(RESET|CLOSED)|EMPTY_RESPONSE|NETWORK_CHANGED)/;

function isLoadOf(page: Page, request: Request): boolean {
  try {
    return request.frame() === page.mainFrame();
  } catch {
    // The request was for a new tab that never appeared.
    return false;
  }
}

/** Returns what went wrong and how long to wait, or undefined if another try would not help. */
function findFault(request: Request): { fault: string; ms: number } | undefined {
  const response = request.existingResponse();
  const reason = request.failure()?.errorText ?? '';
  if (!response)
    return BROKEN_CONNECTION.test(reason) ? { fault: `failed with ${reason}`, ms: DEFAULT_WAIT_MS } : undefined;

  const status = response.status();
  const fault = `answered HTTP ${status}`;
  if (status !== 429 && !GATEWAY_ERRORS.includes(status)) return undefined;
  const header = response.headers()['retry-after']?.trim() ?? '';
  const asked = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  if (!Number.isNaN(asked)) return { fault, ms: Math.max(0, asked) };
  return status === 429 ? undefined : { fault, ms: DEFAULT_WAIT_MS };
}

/** A reload keeps the address's fragment and the tab's history, so it is used wherever the tab shows the failure. */
async function loadAgain(context: PageContext, request: Request): Promise<void> {
  const { session, signal } = context;
  const { page } = session;
  const showsFailure = () => page.url().startsWith('chrome-error:') || withoutFragment(page.url()) === request.url();
  if (showsFailure()) await load(context, () => page.reload({ waitUntil: 'commit', timeout: 0, signal }));
  else await goTo(context, request.url());
  await settle(session, signal);
}

/** Tries again only if the wait fits before `end`. Returns a sentence for the planner. */
export async function retryFailedLoad(context: PageContext, end: number): Promise<string | undefined> {
  const { session, signal } = context;
  const request = session.loads.splice(0).findLast((each) => isLoadOf(session.page, each));
  const found = request?.method() === 'GET' ? findFault(request) : undefined;
  if (!request || !found) return undefined;
  const seconds = +(found.ms / 1000).toFixed(1);
  if (found.ms > (end - performance.now()) * 0.8)
    return `The site asks for a wait of ${seconds} s, which is more than an action may take.`;
  const message = `${session.quote(request.url())} ${found.fault}, and was tried again after ${seconds} s.`;
  session.reportRecovery(message);
  await pause(found.ms, undefined, { signal });
  await loadAgain(context, request);
  session.loads.length = 0;
  return message;
}
