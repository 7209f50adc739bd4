// Compiles the source into dist/, one file for one file. `--package` adds the declarations and the JSON Schemas.
// A NAME.bundle.ts(x) runs in a browser: it and what it imports become one script, NAME.bundle.js.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const files = ['agent', 'harness', 'sandbox']
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name));
const isBundle = (file) => /\.bundle\.tsx?$/.test(file);

// A run may be reading dist/ right now, so a file is replaced whole, and only if it has changed.
function put(path, contents) {
  if (existsSync(path) && readFileSync(path).equals(contents)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents, {
    mode: contents.subarray(0, 2).toString() === '#!' ? 0o755 : 0o644,
  });
  renameSync(`${path}.${process.pid}`, path);
}

async function compile(options) {
  const { outputFiles } = await build({ absWorkingDir: root, outbase: root, outdir: 'dist', write: false, ...options });
  for (const { path, text } of outputFiles)
    put(path, Buffer.from(text.replace(/((?:from|import) ?\(?"\.[^"]*)\.ts"/g, '$1.js"')));
}

const results = await Promise.allSettled([
  compile({
    entryPoints: files.filter((file) => file.endsWith('.ts') && !isBundle(file)),
    format: 'esm',
    target: 'node20',
  }),
  ...files.filter(isBundle).map((file) => compile({ entryPoints: [file], bundle: true, minify: true, format: 'iife' })),
]);
for (const file of files.filter((each) => !/\.(tsx?|md)$/.test(each)))
  put(join(root, 'dist', relative(root, file)), readFileSync(file));
if (results.some(({ status }) => status === 'rejected')) process.exit(1);

if (process.argv.includes('--package')) {
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { cwd: root, stdio: 'inherit' });
  await import('./schemas.mjs');
}
