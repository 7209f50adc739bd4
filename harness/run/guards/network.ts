// Puts on one context the guards that its task needs, and no others.
import type { Page, Response } from 'playwright';
import { messageOf } from '../../../agent/contract/errors.ts';
import { limitsOf, type Task } from '../../../agent/contract/task.ts';
import type { Cleanup } from './cleanup.ts';
import { chromiumOf, intercept, type Interception, type Paused, type Verdict } from './intercept.ts';
import type { Attempt, Ledger } from './ledger.ts';
import { isWeb } from './origins.ts';
import { awaitTurn, noteRetryAfter, paceFor, type Backoff } from './pace.ts';
import { outside, type Policy } from './policy.ts';
import { guardSchemes } from './scheme.ts';
import { guardSockets, recordWebRtc } from './sockets.ts';
import { witness, type Witness } from './witness.ts';

interface NetworkOptions {
  task: Task;
  policy: Policy;
  ledger: Ledger;
  signal: AbortSignal;
  cleanup: Cleanup;
  selfDriving: boolean;
  wholeBrowser: boolean;
}

/** A Retry-After that would outlast the action is passed on as the site gave it, without asking the site again. */
async function pace(url: string, { task, ledger, signal }: NetworkOptions): Promise<Verdict> {
  const { host } = new URL(url);
  const onBackoff = ({ status, seconds }: Backoff): void =>
    ledger.warn(
      `${host} answered ${status} with Retry-After, so no page is loaded from it for ${Math.ceil(seconds)} s.`,
    );
  const patience = { seconds: (limitsOf(task).actionSeconds * 2) / 3, signal, onBackoff };
  const backoff = await awaitTurn(url, paceFor(url, task.pace), patience).catch((error: unknown) => {
    signal.throwIfAborted();
    ledger.warn(`Page loads are not being paced: ${messageOf(error)}`);
  });
  if (!backoff) return 'send';
  const seconds = String(Math.ceil(backoff.seconds));
  const body = `Proofrun did not send this request: ${host} answered an earlier one with ${backoff.status} and asked for ${seconds} s more.`;
  return { status: backoff.status, headers: { 'content-type': 'text/plain', 'retry-after': seconds }, body };
}

export async function guardNetwork(page: Page, options: NetworkOptions): Promise<Witness> {
  const { task, policy, ledger, cleanup, selfDriving, wholeBrowser } = options;
  const { allow, inspectsContent } = policy;
  const context = page.context();
  const everything = inspectsContent || allow !== undefined;
  const isChromium = context.browser()?.browserType().name() === 'chromium';
  // The default pace is a courtesy; one that was asked for is a guard.
  const paced = paceFor(task.url, task.pace) > 0 && (isChromium || task.pace !== undefined);
  const isPaced = (url: string): boolean => paced && isWeb(url) && paceFor(url, task.pace) > 0;

  async function decide(request: Paused): Promise<Verdict> {
    const hold = await policy.review(request);
    if (hold) {
      ledger.held(request, hold);
      return 'hold';
    }
    const waits = request.navigation && !request.redirected && isPaced(request.url);
    const verdict = waits ? await pace(request.url, options) : 'send';
    if (everything && verdict === 'send' && isWeb(request.url)) ledger.sent(request);
    return verdict;
  }
  function onSocket(attempt: Attempt): void {
    if (allow && !allow.has(attempt.url)) ledger.held(attempt, outside(allow));
    else ledger.sent(attempt);
  }
  function onResponse(response: Response): void {
    if (!response.request().isNavigationRequest() || !isPaced(response.url())) return;
    try {
      noteRetryAfter(response.url(), response.status(), response.headers()['retry-after']);
    } catch (error) {
      ledger.warn(`Page loads are not being paced: ${messageOf(error)}`);
    }
  }

  const patterns: Interception['patterns'] = everything
    ? [{ urlPattern: '*' }]
    : [
        ...(paced || selfDriving ? [{ resourceType: 'Document' as const }] : []),
        ...(selfDriving ? [{ urlPattern: 'file:*' }] : []),
      ];
  if (patterns.length > 0) {
    const asked = (['allow', 'readOnly', 'pace'] as const).find((key) => task[key]);
    const browser = chromiumOf(context, asked ? `task.${asked}` : 'The guards on this agent');
    cleanup.add(await intercept(page, browser, { patterns, decide, wholeBrowser }));
  }
  if (inspectsContent) cleanup.add(await guardSockets(context, policy, ledger));
  if (allow) cleanup.add(await recordWebRtc(context, allow, ledger));
  if (selfDriving) await guardSchemes(context, ledger, cleanup);
  if (paced) {
    context.on('response', onResponse);
    cleanup.add(() => context.off('response', onResponse));
  }

  const seen = witness(context, ledger, { onSocket, onRequest: everything ? undefined : (sent) => ledger.sent(sent) });
  cleanup.add(() => seen.stop());
  return seen;
}
