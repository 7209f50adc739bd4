// Holds the layout in docs/architecture.md: each folder imports only what it is listed with here.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';

const BASE = ['agent/contract', 'agent/values'];
const SAVED = ['harness/spec', 'harness/trial/store'];
const RUNNING = [...SAVED, 'agent', 'harness/truth', 'harness/control', 'harness/stage', 'harness/actors'];
const TRIAL = [...RUNNING, 'harness/cases', 'harness/score', 'harness/playbooks', 'harness/trial'];
const RESULTS = [...TRIAL, 'harness/stats', 'harness/report'];

/** A file belongs to the longest folder that holds it. Every folder may also import itself and BASE. */
const ALLOWED = {
  'agent/contract': [],
  'agent/values': [],
  'agent/extract': ['agent/documents'],
  'agent/model': [],
  'agent/browser': ['agent/documents', 'agent/extract'],
  'agent/documents': [],
  'agent/actions': ['agent/browser', 'agent/documents', 'agent/extract'],
  'agent/planners': ['agent/model', 'agent/actions'],
  agent: [],
  'harness/spec': ['agent'],
  'harness/truth': ['harness/spec'],
  'harness/trial/store': ['harness/spec'],
  'harness/control': SAVED,
  'harness/stage': [...SAVED, 'agent'],
  'harness/mcp': ['agent/planners'],
  'harness/actors': [...RUNNING, 'harness/mcp'],
  'harness/score': [...SAVED, 'agent/documents', 'harness/truth'],
  'harness/cases': [...RUNNING, 'harness/score'],
  'harness/playbooks': [...SAVED, 'agent'],
  'harness/trial': TRIAL,
  'harness/stats': [...SAVED, 'harness/truth'],
  'harness/report': [...SAVED, 'harness/score', 'harness/stats'],
  'harness/prove': RESULTS,
  'harness/playwright': RESULTS,
  'harness/viewer': RESULTS,
  'harness/cli': [...RESULTS, 'harness/mcp', 'harness/prove', 'harness/viewer'],
  harness: ['agent'],
};
const CONTENT = ['evals', 'adversarial', 'sandbox'];
const PURE = [...BASE, 'agent/documents', 'agent/extract', 'harness/score', 'harness/stats'];
const SIDE_EFFECTS = /^(node:(fs|net|http|child_process)|playwright|@playwright)/;
const MOST_FILES = 20;

const inside = (path, folder) => path.startsWith(`${folder}/`);
const folders = Object.keys(ALLOWED).sort((a, b) => b.length - a.length);
const folderOf = (path) => folders.find((folder) => inside(path, folder));

function resolveImport(file, specifier) {
  if (specifier.startsWith('#')) return specifier.slice(1);
  return specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : undefined;
}

/** Why `file` may not import `specifier`, or nothing if it may. */
export function importProblem(file, specifier) {
  const target = resolveImport(file, specifier);
  const from = folderOf(file);
  if (!target) return PURE.includes(from) && SIDE_EFFECTS.test(specifier) ? `${from} does no I/O` : undefined;
  if (!from) return folderOf(target) && "content may use only the public API, as 'proofrun'";
  if (!folderOf(target)) return 'library code may not import content';
  // The contracts name the Action type, which is derived from the list of actions.
  if (file === 'agent/contract/action.ts' && target === 'agent/actions/index.ts') return undefined;
  const isAllowed = [from, ...BASE, ...ALLOWED[from]].some((folder) => inside(target, folder));
  return isAllowed ? undefined : `${from} may not import ${folderOf(target)}`;
}

function sourceFiles() {
  return ['agent', 'harness', ...CONTENT]
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => /\.tsx?$/.test(entry.name))
    .map((entry) => relative('.', join(entry.parentPath, entry.name)).replaceAll('\\', '/'));
}

function problemsIn(file) {
  const imports = readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|^import )'([^']+)'/gm);
  return [...imports].flatMap(([, specifier]) => {
    const why = importProblem(file, specifier);
    return why ? [`${file} imports ${specifier}: ${why}`] : [];
  });
}

function crowdedFolders(files) {
  const counts = new Map();
  for (const folder of files.filter(folderOf).map((file) => posix.dirname(file)))
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count > MOST_FILES)
    .map(([folder, count]) => `${folder} has ${count} files. Keep a folder to ${MOST_FILES}.`);
}

if (process.argv[1] === import.meta.filename) {
  const files = sourceFiles();
  const problems = [...files.flatMap(problemsIn), ...crowdedFolders(files)];
  console.log(problems.join('\n') || `Imports point one way in ${files.length} files.`);
  process.exit(problems.length > 0 ? 1 : 0);
}
