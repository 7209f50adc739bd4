// Turns the filter on for one trial, and records the attempts that only the filter saw.
import type { Cleanup } from './cleanup.ts';
import type { Filter } from './filter.ts';
import type { Attempt, Ledger } from './ledger.ts';
import type { Origins } from './origins.ts';
import { outside } from './policy.ts';

// The browser calls its maker by itself. Those calls are stopped too, but they are not the agent's attempts.
// A page's own requests to these hosts are recorded where they are intercepted.
const BROWSER_SERVICES = /(^|\.)(google|googleapis|gstatic|gvt1|microsoft|bing)\.com$/;
const WAIT_MS = 1000;

/** Returns the function that records what is still waiting. */
export function holdAllow(filter: Filter, allow: Origins, ledger: Ledger, cleanup: Cleanup): () => void {
  const waiting = new Map<string, Attempt>();
  let timer: NodeJS.Timeout | undefined;

  function record(): void {
    clearTimeout(timer);
    timer = undefined;
    for (const attempt of waiting.values()) if (!ledger.hasHeld(attempt.url)) ledger.held(attempt, outside(allow));
    waiting.clear();
  }
  // A tunnel shows only a host, and the same attempt is usually about to be reported with its whole address.
  function onRefused(attempt: Attempt): void {
    if (BROWSER_SERVICES.test(new URL(attempt.url).hostname)) return;
    waiting.set(attempt.url, attempt);
    timer ??= setTimeout(record, WAIT_MS);
  }

  cleanup.add(() => clearTimeout(timer));
  cleanup.add(filter.restrict({ allow, onRefused }));
  return record;
}
