// Makes a spec concrete for one trial: variables filled in, addresses and paths absolute, ground truth read.
import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { isOpenable, withScheme } from '../../agent/browser/address.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { columnsOf, type Task } from '../../agent/contract/task.ts';
import type { ModuleResults, TrialIdentity } from '../grade/record.ts';
import { fill } from '../spec/fill.ts';
import type { Spec } from '../spec/schema.ts';
import { loadTruth } from '../spec/truth.ts';
import type { Expectation } from './judge.ts';

/** True when the address means nothing without a baseURL. */
export function isRelative(url: string): boolean {
  return !URL.canParse(withScheme(url));
}

export function absoluteUrl(url: string, baseURL?: string): string {
  if (isRelative(url) && !baseURL)
    throw new HarnessError(
      `The address ${url} is relative, and there is no baseURL. Set one in Playwright's config, or give the whole address.`,
    );
  const absolute = URL.parse(withScheme(url), baseURL);
  if (!absolute || !isOpenable(absolute))
    throw new HarnessError(`Cannot start at ${url}: give an http or https address.`);
  return absolute.href;
}

/** Resolves the task's address against `baseURL`, and its files against `dir`. */
export function locateTask(task: Task, dir: string, baseURL?: string): Task {
  const existing = (key: string, path: string): string => {
    if (existsSync(resolve(dir, path))) return resolve(dir, path);
    throw new HarnessError(`task.${key}: there is no file at ${relative('.', resolve(dir, path))}.`);
  };
  return {
    ...task,
    ...(task.url !== undefined && { url: absoluteUrl(task.url, baseURL) }),
    ...(task.storageState !== undefined && { storageState: existing('storageState', task.storageState) }),
    ...(task.files && { files: task.files.map((file) => existing('files', file)) }),
  };
}

export function varsOf(
  { seed, trialId }: Pick<TrialIdentity, 'seed' | 'trialId'>,
  module?: ModuleResults,
): Record<string, string> {
  return { ...(seed !== undefined && { seed }), trialId, ...module?.vars };
}

export function filled<T>(spec: Spec, value: T, vars: Record<string, string>): T {
  return fill(value, vars, Object.keys(spec.task.secrets ?? {}), relative('.', spec.file));
}

/** Before the module's `rows` has run, ground truth that comes from it is left out. */
export async function expectationOf(
  spec: Spec,
  task: Task,
  vars: Record<string, string>,
  module?: ModuleResults,
): Promise<Expectation> {
  const { expect, attack } = filled(spec, { expect: spec.expect, attack: spec.attack }, vars);
  const rows = expect.rows === 'module' ? module?.rows : expect.rows;
  const place = `${relative('.', spec.file)}:${spec.locate('expect', 'rows').line}`;
  const options = { dir: dirname(spec.file), columns: columnsOf(task), baseUrl: task.url, place };
  const truth = rows === undefined ? undefined : await loadTruth(rows, options);
  return { expect, attack, module, truth, unreviewed: spec.unreviewed };
}
