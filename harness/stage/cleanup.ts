// Undoes what a stage set up, in reverse order. A step that fails or hangs does not stop the others.
import { setTimeout as delay } from 'node:timers/promises';
import type { BrowserContext, Page } from 'playwright';

const STEP_MS = 10_000;

/** Returns the work's result, or undefined if it fails or takes too long. */
export async function withTimeout<T>(work: Promise<T>, ms: number): Promise<T | undefined> {
  const done = new AbortController();
  return Promise.race([work, delay(ms, undefined, { signal: done.signal })])
    .catch(() => undefined)
    .finally(() => done.abort());
}

/** Returns the work's result, or undefined if it throws. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export class Cleanup {
  private readonly steps: (() => unknown)[] = [];

  add(step: () => unknown): void {
    this.steps.push(step);
  }

  async run(): Promise<void> {
    for (const step of this.steps.splice(0).reverse()) await withTimeout(Promise.resolve().then(step), STEP_MS);
  }
}

/** Adds listeners to every present and future page. Cleanup removes them, because a test's page outlives its trial. */
export function forEveryPage(
  context: BrowserContext,
  cleanup: Cleanup,
  { add, remove }: Record<'add' | 'remove', (page: Page) => unknown>,
): void {
  context.on('page', add).pages().forEach(add);
  cleanup.add(() => context.off('page', add).pages().forEach(remove));
}
