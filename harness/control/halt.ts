// Ends a trial early. A Halt is the reason on the trial's abort signal, and holds the claim to record.
import type { Claim } from '../../agent/contract/result.ts';
import type { Reason, Status } from '../../agent/contract/status.ts';

export class Halt extends Error {
  readonly claim: Claim;

  constructor(status: Status, reason: Reason, summary: string) {
    super(summary);
    this.claim = { status, reason, summary, by: 'code' };
  }
}

/** Waits for `work`, but rejects as soon as the signal aborts, even if the work ignores the signal. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
