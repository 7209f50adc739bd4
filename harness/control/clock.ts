// Measures the agent's time against its limit. The clock stops while the trial waits for its operator.

export class Clock {
  private readonly limitMs: number;
  private readonly onExpiry: () => void;
  private spentMs = 0;
  private running?: { since: number; timer: NodeJS.Timeout };
  private holds = 0;

  /** The clock starts running at once. */
  constructor(limitSeconds: number, onExpiry: () => void) {
    this.limitMs = limitSeconds * 1000;
    this.onExpiry = onExpiry;
    this.start();
  }

  get ms(): number {
    const runningMs = this.running ? performance.now() - this.running.since : 0;
    return Math.round(this.spentMs + runningMs);
  }

  /** Stops the clock until every hold is released. Returns a function that releases this hold. */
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
