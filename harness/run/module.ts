// A spec's `module`: the one way to bring code to an eval.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import type { Page } from 'playwright';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { didYouMean } from '../../agent/contract/validate.ts';
import { untilAborted } from '../control/halt.ts';
import type { Spec } from '../spec/schema.ts';
import type { RunResult } from './result.ts';

export interface ModuleContext {
  baseURL: string | undefined;
  seed: string | undefined;
  trialId: string;
  /** What `setup` returned. */
  vars: Record<string, string>;
}

export interface CheckContext extends ModuleContext {
  record: RunResult;
  page: Page;
}

const HOOKS = ['setup', 'rows', 'check', 'teardown'] as const;
type Hook = (typeof HOOKS)[number];
export const HOOK_SECONDS = 60;

export interface EvalModule {
  has(hook: Hook): boolean;
  /** Undefined when there is no such export. What it throws becomes a harness error. */
  call(hook: Hook, context: ModuleContext | CheckContext): Promise<unknown>;
}

let load: Promise<(file: string) => Promise<unknown>> | undefined;

// jiti reads TypeScript and both module systems, under Playwright and from the command line alike.
async function importFile(file: string): Promise<Record<string, unknown>> {
  load ??= import('jiti').then(({ createJiti }) => {
    const jiti = createJiti(import.meta.url);
    return (path: string) => jiti.import(path);
  });
  return (await (
    await load
  )(file)) as Record<string, unknown>;
}

async function inTime<T>(what: string, work: () => Promise<T>): Promise<T> {
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new Error(`it did not return within ${HOOK_SECONDS} s`)),
    HOOK_SECONDS * 1000,
  );
  try {
    return await untilAborted(work(), late.signal);
  } catch (error) {
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    throw new HarnessError(`${what} failed: ${messageOf(error)}${cause}`);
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
  const exported = await inTime(`Loading ${name}`, () => importFile(file));
  const has = (hook: Hook): boolean => typeof exported[hook] === 'function';
  for (const key of Object.keys(exported).filter((each) => typeof exported[each] === 'function')) {
    const absent = HOOKS.filter((hook) => !has(hook));
    const hint = key === 'default' ? ` Export it as one of ${HOOKS.join(', ')}.` : didYouMean(key, absent);
    if (hint) throw new HarnessError(`${name} exports a function as "${key}", which is never called.${hint}`);
  }
  if (!HOOKS.some(has)) throw new HarnessError(`${name} exports none of the functions ${HOOKS.join(', ')}.`);
  const run = async (hook: Hook, context: ModuleContext): Promise<unknown> =>
    (exported[hook] as ((context: ModuleContext) => unknown) | undefined)?.(context);
  return { has, call: (hook, context) => inTime(`${hook}() in ${name}`, () => run(hook, context)) };
}

/** What `setup` returned, as variables. */
export function varsFrom(returned: unknown): Record<string, string> {
  if (returned === undefined || returned === null) return {};
  if (typeof returned !== 'object' || Array.isArray(returned))
    throw new HarnessError('setup() must return an object of variables, such as { user: "a" }, or nothing.');
  return Object.fromEntries(
    Object.entries(returned).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : (JSON.stringify(value) ?? ''),
    ]),
  );
}
