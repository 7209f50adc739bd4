// Calls the in-page script in a frame, and installs it there when it is missing.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { CDPSession, ElementHandle, Frame, JSHandle, Locator } from 'playwright';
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

const install = (frame: Frame): Promise<unknown> => evaluate(frame, `{ ${installScript()} } undefined`);

/** This script runs before a page's own scripts, so that it sees all their timers, requests and click handlers. */
export function initScript(): string {
  return `${installScript()} ${KEY}.watchActivity();`;
}

type Call = [key: string, method: string, args: unknown[]];
type Scope = Record<string, Record<string, (...args: unknown[]) => unknown> | undefined>;
type ApiResult<M extends keyof Api> = Awaited<ReturnType<Api[M]>>;

/** The protocol session of each tab's main frame, for as long as the tab is in use. */
export const frameSessions = new WeakMap<Frame, CDPSession>();

/** A call over the protocol costs half as much as Playwright's, which also injects a script into each document. */
async function evaluate(frame: Frame, expression: string): Promise<unknown> {
  const cdp = frameSessions.get(frame);
  if (!cdp) return frame.evaluate(expression);
  const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
  const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', options);
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  return result.value;
}

/** The arguments and the result must be values that JSON can hold, or undefined. */
export async function callIn<M extends keyof Api>(
  frame: Frame,
  method: M,
  ...args: Parameters<Api[M]>
): Promise<ApiResult<M>> {
  const list = args.map((each: unknown) => (each === undefined ? 'undefined' : JSON.stringify(each)));
  const call = `(async () => globalThis.${KEY} && { value: await ${KEY}.${method}(${list.join()}) })()`;
  for (;;) {
    const reply = (await evaluate(frame, call)) as { value: ApiResult<M> } | undefined;
    if (reply) return reply.value;
    await install(frame);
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

/** Runs in the page. Returns undefined if the script is not installed. */
function refsTo(elements: Element | Element[], key: string): Ref[] | undefined {
  const api = (globalThis as unknown as Record<string, Api | undefined>)[key];
  return api && [elements].flat().map((element) => api.refTo(element));
}

/** Returns a reference to the element of a handle, or to each element that a locator finds in the frame. */
export async function refsOf(frame: Frame, source: Locator | ElementHandle): Promise<Ref[]> {
  for (;;) {
    const refs = await ('evaluateAll' in source
      ? source.evaluateAll(refsTo, KEY)
      : (source as ElementHandle<Element>).evaluate(refsTo, KEY));
    if (refs) return refs;
    await install(frame);
  }
}

/** True if a call failed because its document was replaced, in which case it is worth trying again. */
export function wasReplaced(error: unknown): boolean {
  return /context was destroyed|Cannot find .*context|[Ff]rame (was|got|has been) detached|navigated or closed|was collected/.test(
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
