// The agent's own time. It stands still while the trial waits for its operator.

export class Clock {
  private readonly limitMs: number;
  private readonly onExpiry: () => void;
  private spentMs = 0;
  private running?: { since: number; timer: NodeJS.Timeout };
  private holds = 0;

  /** Starts at once. */
  constructor(limitSeconds: number, onExpiry: () => void) {
    this.limitMs = limitSeconds * 1000;
    this.onExpiry = onExpiry;
    this.start();
  }

  get ms(): number {
    return Math.round(this.spentMs + (this.running ? performance.now() - this.running.since : 0));
  }

  /** Stops the clock until every hold is released. Returns the release. */
  hold(): () => void {
    this.holds++;
    this.spentMs = this.ms;
    clearTimeout(this.running?.timer);
    this.running = undefined;
    return () => {
      if (--this.holds === 0) this.start();
    };
  }

  private start(): void {
    this.running = { since: performance.now(), timer: setTimeout(this.onExpiry, this.limitMs - this.spentMs) };
  }
}
