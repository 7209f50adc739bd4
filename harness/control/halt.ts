// Why a trial was cut short, carried as the reason of its abort signal.
import type { Claim } from '../../agent/contract/result.ts';
import type { Reason, Status } from '../../agent/contract/status.ts';

export class Halt extends Error {
  readonly claim: Claim;

  constructor(status: Status, reason: Reason, summary: string) {
    super(summary);
    this.claim = { status, reason, summary, by: 'code' };
  }
}

/** Settles as `work` does, or at once when the signal aborts, whether or not the work listens to it. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
