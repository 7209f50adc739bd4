// Puts a time limit on every browser operation that is awaited.
import type { Failure, Miss } from '../contract/observation.ts';

/** A problem with the page. It reaches the planner as a failed action and never as an exception. */
export class ActionError extends Error {
  readonly failure: Failure;
  readonly miss?: Miss;

  constructor(failure: Failure, message: string, miss?: Miss) {
    super(message);
    this.failure = failure;
    this.miss = miss;
  }
}

export class Deadlines {
  private readonly running = new Set<AbortController>();
  private readonly trial?: AbortSignal;
  private readonly held?: () => boolean;

  /** `held` returns true while a request waits for the operator's approval. No deadline passes during that time. */
  constructor(trial?: AbortSignal, held?: () => boolean) {
    this.trial = trial;
    this.held = held;
  }

  /**
   * Playwright's own timeouts do not fire on a page that spins, so the work is raced and left behind.
   * The work must therefore check its signal before it does anything more to the page.
   */
  async within<T>(what: string, seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.trial?.throwIfAborted();
    const controller = new AbortController();
    const { signal } = controller;
    const abortWithTrial = (): void => controller.abort(this.trial?.reason);
    const timer = setTimeout(() => {
      if (this.held?.()) timer.refresh();
      else controller.abort(new ActionError('timeout', `${what} did not finish within ${+seconds.toFixed(1)} s.`));
    }, seconds * 1000);
    this.trial?.addEventListener('abort', abortWithTrial);
    this.running.add(controller);
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        work(signal).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.trial?.removeEventListener('abort', abortWithTrial);
      this.running.delete(controller);
    }
  }

  /** Runs work that the caller can do without. Returns undefined if it fails or is late. */
  async attempt<T>(seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    try {
      return await this.within('It', seconds, work);
    } catch {
      this.trial?.throwIfAborted();
      return undefined;
    }
  }

  /** Aborts all running work. It is called when the page can no longer answer, as after a crash. */
  interrupt(reason: Error): void {
    for (const controller of this.running) controller.abort(reason);
  }
}
