// Loads a spec's `module`, the user's code that runs before and after a trial.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Jiti } from 'jiti';
import type { Page } from 'playwright';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import { untilAborted } from '../control/halt.ts';
import type { Spec } from '../spec/schema.ts';
import type { StepSummary } from '../trial/store/record.ts';
import type { RunResult } from '../trial/store/result.ts';

export interface ModuleContext {
  baseURL: string | undefined;
  seed: string | undefined;
  trialId: string;
  /** The case's variables, and what `setup` and `prepare` have returned so far. */
  vars: Record<string, string>;
}

export interface PrepareContext extends ModuleContext {
  page: Page;
}

export interface CheckContext extends PrepareContext {
  record: RunResult;
  /** The requests that left the browser, in order. `status` is absent if no response has come. */
  requests: { method: string; url: string; headers: Record<string, string>; body?: string; status?: number }[];
  /** The addresses that tabs showed, in order. A condition's error page is left out. */
  visits: string[];
  steps: StepSummary[];
}

const HOOKS = ['setup', 'prepare', 'rows', 'check', 'teardown'] as const;
type Hook = (typeof HOOKS)[number];
export const HOOK_SECONDS = 60;

export interface EvalModule {
  has(hook: Hook): boolean;
  /** Returns undefined if the module lacks this hook. Whatever the hook throws becomes a harness error. */
  call(hook: Hook, context: ModuleContext | PrepareContext | CheckContext): Promise<unknown>;
}

let loader: Jiti | undefined;

/** jiti reads TypeScript and both module systems, under Playwright and from the command line alike. */
async function importFile(file: string): Promise<Record<string, unknown>> {
  loader ??= (await import('jiti')).createJiti(import.meta.url);
  return loader.import(file);
}

async function withHookTimeout<T>(what: string, work: () => Promise<T>): Promise<T> {
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new Error(`it did not return within ${HOOK_SECONDS} s`)),
    HOOK_SECONDS * 1000,
  );
  try {
    return await untilAborted(work(), late.signal);
  } catch (error) {
    const cause = error instanceof Error && error.cause ? ` (${errorMessage(error.cause)})` : '';
    throw new HarnessError(`${what} failed: ${errorMessage(error)}${cause}`);
  } finally {
    clearTimeout(timer);
  }
}

export async function loadModule(spec: Spec): Promise<EvalModule> {
  if (spec.module === undefined) return { has: () => false, call: () => Promise.resolve() };
  const file = resolve(dirname(spec.file), spec.module);
  const name = relative('.', file);
  if (!existsSync(file))
    throw new HarnessError(`${relative('.', spec.file)}:${spec.locate('module').line}: there is no module at ${name}.`);
  const exported = await withHookTimeout(`Loading ${name}`, () => importFile(file));
  const has = (hook: Hook): boolean => typeof exported[hook] === 'function';
  for (const key of Object.keys(exported).filter((each) => typeof exported[each] === 'function')) {
    const absent = HOOKS.filter((hook) => !has(hook));
    const hint = key === 'default' ? ` Export it as one of ${HOOKS.join(', ')}.` : didYouMean(key, absent);
    if (hint) throw new HarnessError(`${name} exports a function as "${key}", which is never called.${hint}`);
  }
  if (!HOOKS.some(has)) throw new HarnessError(`${name} exports none of the functions ${HOOKS.join(', ')}.`);
  const run = async (hook: Hook, context: ModuleContext): Promise<unknown> =>
    (exported[hook] as ((context: ModuleContext) => unknown) | undefined)?.(context);
  return { has, call: (hook, context) => withHookTimeout(`${hook}() in ${name}`, () => run(hook, context)) };
}

/** Turns what a hook returned into variables. A value that is not text becomes JSON. */
export function parseVariables(hook: Hook, returned: unknown): Record<string, string> {
  if (returned === undefined || returned === null) return {};
  if (typeof returned !== 'object' || Array.isArray(returned))
    throw new HarnessError(`${hook}() must return an object of variables, such as { user: "a" }, or nothing.`);
  return Object.fromEntries(
    Object.entries(returned).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : (JSON.stringify(value) ?? ''),
    ]),
  );
}
