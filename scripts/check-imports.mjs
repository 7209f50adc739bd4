// Holds the import direction: a folder may import from its own layer and the ones below it, never from above.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';

const LAYERS = [
  ['agent/contract'],
  ['agent'],
  ['harness/control', 'harness/grade', 'harness/spec'],
  ['harness/run', 'harness/report', 'harness/stats'],
  ['harness'],
];
const CONTENT = ['evals', 'adversarial', 'sandbox'];
const PURE = /^(agent\/(contract|values)|harness\/(grade|stats))\//;
const SIDE_EFFECTS = /^(node:(fs|net|http|child_process)|playwright|@playwright)/;

const inside = (path, folder) => path.startsWith(`${folder}/`);
const layerOf = (path) => LAYERS.findIndex((folders) => folders.some((folder) => inside(path, folder)));

function problem(file, specifier) {
  if (!specifier.startsWith('.')) return PURE.test(file) && SIDE_EFFECTS.test(specifier) && 'this folder does no I/O';
  const target = posix.join(dirname(file), specifier);
  if (layerOf(file) < 0) return layerOf(target) >= 0 && "content may use only the public API, as 'proofrun'";
  if (layerOf(target) < 0) return 'library code may not import content';
  return layerOf(target) > layerOf(file) && 'that is a higher layer';
}

const files = ['agent', 'harness', ...CONTENT]
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => /\.tsx?$/.test(entry.name))
  .map((entry) => relative('.', join(entry.parentPath, entry.name)).replaceAll('\\', '/'));

const problems = files.flatMap((file) =>
  [...readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm)].flatMap(([, specifier]) => {
    const why = problem(file, specifier);
    return why ? [`${file} imports ${specifier}: ${why}`] : [];
  }),
);
console.log(problems.join('\n') || `Imports point one way in ${files.length} files.`);
process.exit(problems.length > 0 ? 1 : 0);
