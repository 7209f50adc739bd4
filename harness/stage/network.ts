// Lists the middleware that a task needs, and sends a browser context's traffic through it.
import type { BrowserContext } from 'playwright';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Capabilities } from '../../agent/contract/events.ts';
import type { Task } from '../../agent/contract/task.ts';
import type { Cleanup } from './cleanup.ts';
import { allowGuard, recordWebRtc } from './guards/allow.ts';
import { operatorGuard, readOnlyGuard, secretsGuard, type AdmitWrite } from './guards/content.ts';
import { paceFor, paceGuard } from './guards/pace.ts';
import { blockBrowserPages, schemeGuard } from './guards/scheme.ts';
import { interceptRequests, interceptSockets, type Traffic } from './intercept.ts';
import { compose, type Middleware } from './middleware.ts';
import type { Origins } from './origins.ts';
import type { StageLog } from './recorders/log.ts';
import { holdRecorder, listenForRequests, listenForSockets, requestRecorder } from './recorders/requests.ts';
import type { Secrets } from './secrets.ts';

export interface GuardOptions {
  task: Task;
  secrets: Secrets;
  signal: AbortSignal;
  capabilities: Capabilities;
  /** Give this only when the operator may hold writes, because it makes the stage intercept every request. */
  admitWrite?: AdmitWrite;
}

interface NetworkOptions extends GuardOptions {
  allow?: Origins;
  /** The middleware of the trial's condition. */
  condition?: Middleware;
  log: StageLog;
  cleanup: Cleanup;
  /** True when the whole browser belongs to the trial, including any context that the agent makes. */
  wholeBrowser: boolean;
}

interface ChainEntry {
  middleware: Middleware;
  /** The traffic to intercept for this middleware. It also sees whatever is intercepted for the others. */
  needs: Traffic[];
}

/** The chain, in order. A middleware that the task does not call for is left out, so that it costs nothing. */
function listMiddleware(options: NetworkOptions, isChromium: boolean): ChainEntry[] {
  const { task, capabilities, secrets, allow, admitWrite, signal, log, condition } = options;
  const agentHoldsSecrets = capabilities.ownLoop && Object.keys(secrets.values).length > 0;
  // Other browsers cannot be paced. They go without the default pace, but refuse a task that sets one.
  const isPaced = paceFor(task.url, task.pace) > 0 && (isChromium || task.pace !== undefined);

  const entries: (ChainEntry | false | undefined)[] = [
    { middleware: schemeGuard, needs: capabilities.ownLoop ? ['documents', 'files'] : [] },
    allow && { middleware: allowGuard(allow), needs: ['requests'] },
    agentHoldsSecrets && { middleware: secretsGuard(secrets), needs: ['requests', 'sockets'] },
    task.readOnly && { middleware: readOnlyGuard(task), needs: ['requests', 'sockets'] },
    admitWrite && { middleware: operatorGuard(admitWrite, secrets), needs: ['requests', 'sockets'] },
    isPaced && { middleware: paceGuard(task, log, signal), needs: ['documents'] },
    condition && { middleware: condition, needs: ['requests'] },
  ];
  return entries.filter((entry) => typeof entry === 'object');
}

function needsChromiumError({ task, condition }: NetworkOptions): HarnessError {
  if (condition)
    return new HarnessError('This condition works only in Chromium, Chrome or Edge. Run this eval in one of them.');
  const option = (['allow', 'readOnly', 'pace'] as const).find((key) => task[key]);
  const guards = option ? `task.${option}` : 'The guards on this agent';
  return new HarnessError(`${guards} can be enforced only in Chromium, Chrome or Edge. Run this eval in one of them.`);
}

/** Guards and records a context's traffic, until `cleanup` runs. */
export async function guardNetwork(context: BrowserContext, options: NetworkOptions): Promise<void> {
  const { capabilities, allow, log, cleanup, wholeBrowser } = options;
  const browser = context.browser();
  const isChromium = browser?.browserType().name() === 'chromium';
  const entries = listMiddleware(options, isChromium);
  const traffic = new Set(entries.flatMap(({ needs }) => needs));

  // The recorder ends the chain when the chain sees every request. Otherwise Playwright's events report them for free.
  const chain = entries.map(({ middleware }) => middleware);
  if (traffic.has('requests')) chain.push(requestRecorder(context, log, cleanup));
  else listenForRequests(context, log, cleanup);
  const middleware = compose([holdRecorder(log), ...chain]);

  if (traffic.size > 0) {
    if (!isChromium) throw needsChromiumError(options);
    cleanup.add(await interceptRequests(context, browser, { traffic, middleware, wholeBrowser }));
  }
  if (traffic.has('sockets')) cleanup.add(await interceptSockets(context, middleware));
  listenForSockets(context, allow, log, cleanup);

  // WebRTC and the browser's own pages send no request that could be intercepted.
  if (allow) await recordWebRtc(context, allow, log, cleanup);
  if (capabilities.ownLoop) await blockBrowserPages(context, log, cleanup);
}
