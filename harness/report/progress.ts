// Says how far a long run has come, and how much time it has left.
const EVERY_MS = 30_000;

function roughly(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (minutes < 1) return 'under a minute';
  return minutes < 120 ? `about ${minutes} min` : `about ${(minutes / 60).toFixed(1)} h`;
}

export class Progress {
  private readonly total: number;
  private readonly startedAt: number;
  private shownAt: number;
  private done = 0;
  private ran = 0;
  private failed = 0;

  constructor(total: number, now: number) {
    this.total = total;
    this.startedAt = this.shownAt = now;
  }

  /** Returns a line if one is due. A test that was skipped or saved earlier took no time, so it does not set the pace. */
  add({ ran, failed }: { ran: boolean; failed: boolean }, now: number): string | undefined {
    this.done++;
    if (ran) this.ran++;
    if (failed) this.failed++;
    const remaining = this.total - this.done;
    if (!ran || remaining === 0 || now - this.shownAt < EVERY_MS) return undefined;
    this.shownAt = now;
    const left = ((now - this.startedAt) / this.ran) * remaining;
    return `${this.done} of ${this.total} done, ${this.failed} failed, ${roughly(left)} left`;
  }
}
