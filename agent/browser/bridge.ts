// Calls the in-page script in a frame, and installs it there when it is missing.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ElementHandle, Frame, JSHandle } from 'playwright';
import { messageOf } from '../contract/errors.ts';
import type { Api } from './page/api.ts';

const KEY = `_${randomUUID().slice(0, 8)}`;
let source: string | undefined;

function installer(): string {
  source ??= readFileSync(new URL('./page/api.bundle.js', import.meta.url), 'utf8');
  return `if (!globalThis.${KEY}) ((proofrunKey) => {${source}\n})('${KEY}');`;
}

/** Runs before a page's own scripts, so that their timers, requests and handlers are known. */
export function initScript(): string {
  return `${installer()} ${KEY}.watchActivity();`;
}

type Call = [key: string, method: string, args: unknown[]];
type Scope = Record<string, Record<string, (...args: unknown[]) => unknown> | undefined>;
type Answer<M extends keyof Api> = Awaited<ReturnType<Api[M]>>;

async function invoke([key, method, args]: Call): Promise<{ value: unknown } | undefined> {
  const api = (globalThis as unknown as Scope)[key];
  return api && { value: await api[method]?.(...args) };
}

export async function callIn<M extends keyof Api>(
  frame: Frame,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<Answer<M>> {
  for (;;) {
    const answer = await frame.evaluate(invoke, [KEY, method, args] as Call);
    if (answer) return answer.value as Answer<M>;
    await frame.evaluate(`{ ${installer()} } undefined`);
  }
}

/** The same through a handle, so that the arguments can reach the handle's document and no later one. */
export function callThrough<M extends keyof Api>(
  handle: JSHandle,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<Answer<M>> {
  const call = (_: unknown, [key, name, given]: Call): unknown =>
    (globalThis as unknown as Scope)[key]?.[name]?.(...given);
  return handle.evaluate(call, [KEY, method, args] as Call) as Promise<Answer<M>>;
}

export async function elementFrom<M extends keyof Api>(
  frame: Frame,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<ElementHandle | null> {
  const call = ([key, name, given]: Call): unknown => (globalThis as unknown as Scope)[key]?.[name]?.(...given);
  return (await frame.evaluateHandle(call, [KEY, method, args] as Call)).asElement();
}

/** The document went away under the call, which is worth making again. */
export function wasReplaced(error: unknown): boolean {
  return /context was destroyed|Cannot find context|[Ff]rame (was|got|has been) detached|navigated or closed|was collected/.test(
    messageOf(error),
  );
}

export async function despiteNavigation<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (!wasReplaced(error)) throw error;
    }
  }
}
