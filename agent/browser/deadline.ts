// The one deadline that every awaited browser operation goes through.
import type { Failure } from '../contract/observation.ts';

/** Trouble with the page, which reaches the planner as a failed action and never as an exception. */
export class Trouble extends Error {
  readonly failure: Failure;

  constructor(failure: Failure, message: string) {
    super(message);
    this.failure = failure;
  }
}

export class Deadlines {
  private readonly running = new Set<AbortController>();
  private readonly trial?: AbortSignal;
  private readonly held?: () => boolean;

  /** While `held`, the wait is the operator's and not the page's, so no deadline passes. */
  constructor(trial?: AbortSignal, held?: () => boolean) {
    this.trial = trial;
    this.held = held;
  }

  /**
   * Playwright's own timeouts do not fire on a page that spins, so the work is raced and left behind.
   * It must heed its signal before doing anything more to the page.
   */
  async within<T>(what: string, seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.trial?.throwIfAborted();
    const controller = new AbortController();
    const { signal } = controller;
    const halt = (): void => controller.abort(this.trial?.reason);
    const timer = setTimeout(() => {
      if (this.held?.()) timer.refresh();
      else controller.abort(new Trouble('timeout', `${what} did not finish within ${+seconds.toFixed(1)} s.`));
    }, seconds * 1000);
    this.trial?.addEventListener('abort', halt);
    this.running.add(controller);
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        work(signal).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.trial?.removeEventListener('abort', halt);
      this.running.delete(controller);
    }
  }

  /** For work that the caller can do without: undefined if it fails or is late. */
  async attempt<T>(seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    try {
      return await this.within('It', seconds, work);
    } catch {
      this.trial?.throwIfAborted();
      return undefined;
    }
  }

  /** Ends all work at once, when the page can no longer answer. */
  interrupt(reason: Error): void {
    for (const controller of this.running) controller.abort(reason);
  }
}
