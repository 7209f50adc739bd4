// What a stage must undo, last first. No step can stop the rest, by failing or by hanging.
import { setTimeout as delay } from 'node:timers/promises';

const STEP_MS = 10_000;

/** The work's result, or nothing if it fails or is late. */
export async function orGiveUp<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  const done = new AbortController();
  return Promise.race([work, delay(ms, undefined, { signal: done.signal })])
    .catch(() => undefined)
    .finally(() => done.abort());
}

export class Cleanup {
  private readonly steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.steps.push(step);
  }

  async run(): Promise<void> {
    for (const step of this.steps.splice(0).reverse()) await orGiveUp(Promise.resolve().then(step), STEP_MS);
  }
}
