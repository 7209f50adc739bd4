// Enforces `task.allow`. A middleware holds what can be intercepted, and the proxy in filter.ts stops the rest.
import { randomUUID } from 'node:crypto';
import type { BrowserContext } from 'playwright';
import type { Cleanup } from '../cleanup.ts';
import type { Hold, Middleware } from '../middleware.ts';
import type { Origins } from '../origins.ts';
import type { Attempt, StageLog } from '../recorders/log.ts';
import type { Filter } from './filter.ts';

// The browser calls its vendor's services by itself. The filter stops those calls, but they are not the agent's doing.
// A page's own requests to these hosts are intercepted, so they are still recorded.
const BROWSER_SERVICES = /(^|\.)(google|googleapis|gstatic|gvt1|microsoft|bing)\.com$/;
const RECORD_DELAY_MS = 1000;

export const outsideAllow = (allow: Origins): Hold => ({ guard: 'allow', why: `the task allows only ${allow.text}` });

export function allowGuard(allow: Origins): Middleware {
  return async ({ url }, next) => (allow.has(url) ? next() : { kind: 'hold', ...outsideAllow(allow) });
}

/**
 * Limits the filter to `allow` for one trial, and logs each refused request after a short delay.
 * The returned function logs the waiting refusals at once.
 */
export function restrictFilter(filter: Filter, allow: Origins, log: StageLog, cleanup: Cleanup): () => void {
  const backlog = new Map<string, Attempt>();
  let timer: NodeJS.Timeout | undefined;

  function recordBacklog(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const attempt of backlog.values()) if (!log.hasHeld(attempt.url)) log.held(attempt, outsideAllow(allow));
    backlog.clear();
  }
  // Recording waits, because the filter sees only a host and the page usually reports the full address soon after.
  function onRefused(attempt: Attempt): void {
    if (BROWSER_SERVICES.test(new URL(attempt.url).hostname)) return;
    backlog.set(attempt.url, attempt);
    timer ??= setTimeout(recordBacklog, RECORD_DELAY_MS);
  }

  cleanup.add(() => clearTimeout(timer));
  cleanup.add(filter.restrict({ allow, onRefused }));
  return recordBacklog;
}

/** Runs in the page. It reports the servers that each new WebRTC connection names. */
function reportIceServers(binding: string): void {
  if (typeof RTCPeerConnection === 'undefined') return;
  window.RTCPeerConnection = new Proxy(RTCPeerConnection, {
    construct(target, args: [RTCConfiguration?], newTarget) {
      const report = Reflect.get(window, binding) as ((urls: string[]) => Promise<void>) | undefined;
      report?.((args[0]?.iceServers ?? []).flatMap(({ urls }) => urls)).catch(() => undefined);
      return Reflect.construct(target, args, newTarget) as RTCPeerConnection;
    },
  });
}

/** A browser flag makes Chromium drop WebRTC's UDP packets silently, so only the page can tell us of an attempt. */
export async function recordWebRtc(context: BrowserContext, allow: Origins, log: StageLog, cleanup: Cleanup) {
  function onIceServers(urls: unknown): void {
    if (!Array.isArray(urls)) return;
    for (const url of urls.slice(0, 20).map(String)) {
      const [, hostname = '', port = '3478'] = /^\w+:(\[.*]|[^:?]*)(?::(\d+))?/.exec(url) ?? [];
      if (!allow.hasEndpoint(hostname, Number(port))) log.held({ method: 'CONNECT', url }, outsideAllow(allow));
    }
  }
  const binding = `__proofrun${randomUUID().slice(0, 8)}`;
  const added = await Promise.all([
    context.exposeFunction(binding, onIceServers),
    context.addInitScript(reportIceServers, binding),
  ]);
  cleanup.add(() => Promise.all(added.map((each) => each.dispose())));
}
