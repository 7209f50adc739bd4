// Finds and loads NAME.eval.yaml files.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { HarnessError } from '../../agent/contract/errors.ts';
import { isRecord } from '../../agent/contract/json.ts';
import { decodeText, displayPath, readBytes } from './file.ts';
import { specProblems } from './rules.ts';
import { SpecSchema, type Spec } from './schema.ts';
import { readYaml, throwIfProblems, YAML_MEGABYTES } from './yaml.ts';

/** A spec that does not load. Its id and tags are kept where they can be read, so that a filter still finds it. */
export interface BrokenSpec extends Pick<Spec, 'id' | 'file' | 'tags'> {
  error: string;
}

export const defaultId = (file: string): string => basename(file).replace(/(\.eval)?\.ya?ml$/i, '');

export function loadSpec(file: string): Spec {
  const { value, hash, locate } = readYaml(file, SpecSchema);
  throwIfProblems([...specProblems(value)], locate);
  return { ...value, id: value.id ?? defaultId(file), file: resolve(file), hash, locate };
}

/** The lock that the spec's trials hold, so that they never overlap with others that hold it. */
export function lockName({ id, serial }: Spec): string | undefined {
  return serial === true ? `proofrun: ${id}` : serial || undefined;
}

function readLabels(file: string): Pick<Spec, 'id' | 'tags'> {
  try {
    const document = parseDocument(decodeText(file, readBytes(file, YAML_MEGABYTES)), {
      schema: 'failsafe',
      logLevel: 'silent',
    });
    const value: unknown = document.toJS();
    const { id, tags } = isRecord(value) ? value : {};
    const readable = [tags].flat().filter((tag) => typeof tag === 'string');
    return { id: typeof id === 'string' ? id : defaultId(file), tags: readable };
  } catch {
    // The spec's own error already says why the file cannot be read.
    return { id: defaultId(file) };
  }
}

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** `ancestors` lists the folders that lead here, so that a symbolic link back to one of them does not cause a loop. */
export function findSpecFiles(folder: string, ancestors: string[] = []): string[] {
  const real = realpathSync(folder);
  if (ancestors.includes(real)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules' && name !== 'test-results')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path)))
        return findSpecFiles(path, [...ancestors, real]);
      return /\.eval\.ya?ml$/i.test(entry.name) ? [path] : [];
    });
}

function specFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false }))
    throw new HarnessError(`${displayPath(path)}: there is no such file or folder.`);
  const files = isFolder(path) ? findSpecFiles(path) : [path];
  if (files.length === 0)
    throw new HarnessError(`${displayPath(path)}: there are no specs in this folder. A spec is named NAME.eval.yaml.`);
  return files;
}

/** Each path is a spec, or a folder to search for specs. A spec is also broken if `verify` throws for it. */
export function findSpecs(paths: string[], verify?: (spec: Spec) => unknown): { specs: Spec[]; broken: BrokenSpec[] } {
  const specs = new Map<string, Spec>();
  const broken: BrokenSpec[] = [];
  for (const file of new Set(paths.flatMap((path) => specFilesAt(resolve(path))))) {
    try {
      const spec = loadSpec(file);
      const other = specs.get(spec.id);
      if (other) {
        const message = `"${spec.id}" is also the id of ${displayPath(other.file)}. Give one of them another.`;
        throwIfProblems([{ path: ['id'], message }], spec.locate);
      }
      verify?.(spec);
      specs.set(spec.id, spec);
    } catch (error) {
      if (!(error instanceof HarnessError)) throw error;
      broken.push({ ...readLabels(file), file, error: error.message });
    }
  }
  return { specs: [...specs.values()], broken };
}

/** Like `findSpecs`, but one error reports every spec that is broken. */
export function loadSpecs(paths: string[]): Spec[] {
  const { specs, broken } = findSpecs(paths);
  if (broken.length > 0) throw new HarnessError(broken.map(({ error }) => error).join('\n'));
  return specs;
}
