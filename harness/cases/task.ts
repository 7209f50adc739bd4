// Makes a task's address and paths absolute.
import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isOpenable, withScheme } from '../../agent/browser/address.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Task } from '../../agent/contract/task.ts';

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
