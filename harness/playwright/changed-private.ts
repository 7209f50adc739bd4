// Makes --only-changed see the files that evals are made of. Playwright follows only imports, and it has no public way
// to add a dependency. tests/playwright/filters.test.ts fails if the private one stops working.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { parseDocument, visit } from 'yaml';
import { playbookPath } from '../spec/playbook.ts';
import { orUndefined } from '../stage/cleanup.ts';

interface PlaywrightCommon {
  cc: { currentFileDepsCollector(): Set<string> | undefined };
}

const FILE_NAME = /^[^\n]*\.\w+$/;

/** A name that has a variable in it may mean any file below its last fixed folder. */
function filesMeant(name: string, dir: string): string[] {
  const [fixed = ''] = name.split('{{');
  if (fixed === name) return [resolve(dir, name)];
  const folder = dirname(resolve(dir, `${fixed}_`));
  const names = orUndefined(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.map((each) => join(folder, each));
}

/** Every text in a YAML file that looks like a file's name counts, so the rule also holds for a file that does not load. */
function addWithNamedFiles(file: string, found: Set<string>): void {
  if (found.has(file)) return;
  found.add(file);
  if (!/\.ya?ml$/i.test(file) || !orUndefined(() => statSync(file).isFile())) return;
  visit(parseDocument(readFileSync(file, 'utf8')), {
    Scalar(_key, { value }) {
      if (typeof value !== 'string' || !FILE_NAME.test(value)) return;
      for (const named of filesMeant(value, dirname(file))) addWithNamedFiles(named, found);
    },
  });
}

/** Makes the test file that is loading depend on these specs, their playbooks, and the files that those name. */
export function dependOnSpecs(specs: { file: string }[]): void {
  if (!process.argv.some((arg) => arg.startsWith('--only-changed'))) return;
  const { cc } = createRequire(import.meta.url)('playwright/lib/common') as PlaywrightCommon;
  const found = new Set<string>();
  for (const file of specs.flatMap((spec) => [spec.file, playbookPath(spec)])) addWithNamedFiles(file, found);
  for (const file of found) cc.currentFileDepsCollector()?.add(file);
}
