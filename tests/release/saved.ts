// The files that the release left in v1/, and a user's project made from a copy of them.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { root, writeProject } from '../support/cli.ts';
import { test as base } from '../support/serve.ts';

export const V1 = join(root, 'tests/release/v1');
export const RUN = 'reports/runs/saved';

export const read = (...path) => readFileSync(join(...path), 'utf8');
export const readJson = (...path) => JSON.parse(read(...path));
export const jsonLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const output = (name) => readJson(V1, 'outputs', `${name}.json`);

const foldersIn = (dir) =>
  readdirSync(join(dir, RUN), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => name)
    .sort();
export const recordsIn = (dir) =>
  Object.fromEntries(foldersIn(dir).map((name) => [name, readJson(dir, RUN, name, 'record.json')]));

export const site = { '/plans': read(V1, 'project/plans.html.txt') };

export function copyProject(dir) {
  const from = join(V1, 'project');
  const files = readdirSync(from, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(from, file).replace(/\.txt$/, ''), read(file)]);
  writeProject(dir, Object.fromEntries(files));
  cpSync(join(V1, 'reports'), join(dir, 'reports'), { recursive: true });
  return dir;
}

/** Every key at any depth, such as `checks[].name`. */
export function keysOf(value, path = '') {
  if (Array.isArray(value)) return [...new Set(value.flatMap((each) => keysOf(each, `${path}[]`)))];
  if (value === null || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, each]) => [`${path}.${key}`, ...keysOf(each, `${path}.${key}`)]);
}

export const lost = (before, now) => before.filter((each) => !now.includes(each));
export const lostKeys = (name, json) => lost(keysOf(output(name)), keysOf(JSON.parse(json)));

export const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  cwd: ({}, use, testInfo) => use(copyProject(testInfo.outputPath('project'))),
});
export { expect } from '@playwright/test';
