// Counts the pages that have the viewer open, so that `run --watch` does not close it under a reader.
import { setTimeout as sleep } from 'node:timers/promises';

/** The time to open the address after a short trial. */
const FIRST_VISIT_MS = 15_000;
/** The time that a page takes to reload. */
const RELOAD_MS = 2000;
const POLL_MS = 100;

export class Readers {
  private count = 0;
  private lastLeftAt?: number;

  /** Counts a reader until `leaving` resolves. */
  async stay(leaving: Promise<unknown>): Promise<void> {
    this.count++;
    await leaving;
    this.count--;
    this.lastLeftAt = performance.now();
  }

  async untilGone(signal: AbortSignal): Promise<void> {
    const firstVisitBy = performance.now() + FIRST_VISIT_MS;
    const deadline = (): number => (this.lastLeftAt === undefined ? firstVisitBy : this.lastLeftAt + RELOAD_MS);
    while (!signal.aborted && (this.count > 0 || performance.now() < deadline())) await sleep(POLL_MS);
  }
}
