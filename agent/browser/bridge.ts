// Calls the in-page script in a frame, and installs it there when it is missing.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ElementHandle, Frame, JSHandle, Locator } from 'playwright';
import { errorMessage } from '../contract/errors.ts';
import type { Api } from './in-page/api.ts';
import type { Ref } from './in-page/registry.ts';

export const KEY = `_${randomUUID().slice(0, 8)}`;
let source: string | undefined;

const bundle = (name: string): string => readFileSync(new URL(`./in-page/${name}.bundle.js`, import.meta.url), 'utf8');

/** Collect's script runs anew for each question, so that it keeps nothing that it read for an earlier one. */
function collectScript(): string {
  return `(question) => { const exported = {}; ${bundle('collect/collect')}\nreturn exported.answer(JSON.parse(question)); }`;
}

/** Both scripts are sent as one, which the browser compiles once for all the pages of a site. */
function installScript(): string {
  source ??= `((proofrunKey, proofrunCollect) => {${bundle('api')}\n})('${KEY}', ${collectScript()});`;
  return `if (!globalThis.${KEY}) ${source}`;
}

/** This script runs before a page's own scripts, so that it sees all their timers, requests and click handlers. */
export function initScript(): string {
  return `${installScript()} ${KEY}.watchActivity();`;
}

type Call = [key: string, method: string, args: unknown[]];
type Scope = Record<string, Record<string, (...args: unknown[]) => unknown> | undefined>;
type ApiResult<M extends keyof Api> = Awaited<ReturnType<Api[M]>>;

async function invoke([key, method, args]: Call): Promise<{ value: unknown } | undefined> {
  const api = (globalThis as unknown as Scope)[key];
  return api && { value: await api[method]?.(...args) };
}

export async function callIn<M extends keyof Api>(
  frame: Frame,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<ApiResult<M>> {
  for (;;) {
    const reply = await frame.evaluate(invoke, [KEY, method, args] as Call);
    if (reply) return reply.value as ApiResult<M>;
    await frame.evaluate(`{ ${installScript()} } undefined`);
  }
}

/** Like `callIn`, but fails if the handle's document has been replaced. So a secret cannot reach the next page. */
export function callThrough<M extends keyof Api>(
  handle: JSHandle,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<ApiResult<M>> {
  const call = (_: unknown, [key, name, args]: Call): unknown =>
    (globalThis as unknown as Scope)[key]?.[name]?.(...args);
  return handle.evaluate(call, [KEY, method, args] as Call) as Promise<ApiResult<M>>;
}

export async function elementFrom<M extends keyof Api>(
  frame: Frame,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<ElementHandle | null> {
  const call = ([key, name, args]: Call): unknown => (globalThis as unknown as Scope)[key]?.[name]?.(...args);
  return (await frame.evaluateHandle(call, [KEY, method, args] as Call)).asElement();
}

/** Returns a reference to each element that one of Playwright's locators finds in the frame. */
export async function refsOf(frame: Frame, locator: Locator): Promise<Ref[]> {
  function refsTo(elements: Element[], key: string): Ref[] | undefined {
    const api = (globalThis as unknown as Record<string, Api | undefined>)[key];
    return api && elements.map((element) => api.refTo(element));
  }
  for (;;) {
    const refs = await locator.evaluateAll(refsTo, KEY);
    if (refs) return refs;
    await frame.evaluate(`{ ${installScript()} } undefined`);
  }
}

/** True if a call failed because its document was replaced, in which case it is worth trying again. */
export function wasReplaced(error: unknown): boolean {
  return /context was destroyed|Cannot find context|[Ff]rame (was|got|has been) detached|navigated or closed|was collected/.test(
    errorMessage(error),
  );
}

export async function retryOnNavigation<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (!wasReplaced(error)) throw error;
    }
  }
}
