// Finds and loads NAME.eval.yaml files.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { HarnessError } from '../../agent/contract/errors.ts';
import { shownPath } from './file.ts';
import { specProblems } from './rules.ts';
import { SpecSchema, type Spec } from './schema.ts';
import { readYaml, refuse } from './yaml.ts';

export function loadSpec(file: string): Spec {
  const { value, hash, locate } = readYaml(file, SpecSchema);
  refuse([...specProblems(value)], locate);
  const id = value.id ?? basename(file).replace(/(\.eval)?\.ya?ml$/i, '');
  return { ...value, id, file: resolve(file), hash, locate };
}

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** `above` holds the folders on the way here, so that a link back to one is not followed. */
function specsIn(folder: string, above: string[] = []): string[] {
  const real = realpathSync(folder);
  if (above.includes(real)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules' && name !== 'test-results')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path))) return specsIn(path, [...above, real]);
      return /\.eval\.ya?ml$/i.test(entry.name) ? [path] : [];
    });
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new HarnessError(`${shownPath(path)}: there is no such file or folder.`);
  const files = isFolder(path) ? specsIn(path) : [path];
  if (files.length === 0)
    throw new HarnessError(`${shownPath(path)}: there are no specs in this folder. A spec is named NAME.eval.yaml.`);
  return files;
}

/** Files, or folders to search. One error reports every spec that is broken. */
export function loadSpecs(paths: string[]): Spec[] {
  const specs = new Map<string, Spec>();
  const errors: string[] = [];
  for (const file of new Set(paths.flatMap((path) => filesAt(resolve(path))))) {
    try {
      const spec = loadSpec(file);
      const twin = specs.get(spec.id);
      if (twin)
        refuse(
          [
            {
              path: ['id'],
              message: `"${spec.id}" is also the id of ${shownPath(twin.file)}. Give one of them another.`,
            },
          ],
          (...path) => spec.locate(...path),
        );
      specs.set(spec.id, spec);
    } catch (error) {
      if (!(error instanceof HarnessError)) throw error;
      errors.push(error.message);
    }
  }
  if (errors.length > 0) throw new HarnessError(errors.join('\n'));
  return [...specs.values()];
}
