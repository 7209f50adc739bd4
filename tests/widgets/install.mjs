// Installs the libraries under .cache/, and bundles one script and one style sheet for each.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { LIBRARIES, VERSIONS } from './libraries.mjs';

export const CACHE = join(import.meta.dirname, '../../.cache/widgets');
export const BUNDLES = join(CACHE, 'bundles');

export function install() {
  const manifest = JSON.stringify({ private: true, dependencies: VERSIONS });
  const stamp = join(CACHE, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === manifest) return;
  console.log('Installing the widget libraries…');
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(join(CACHE, 'package.json'), manifest);
  const args = ['install', '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund'];
  execFileSync('npm', args, { cwd: CACHE, stdio: 'inherit', shell: process.platform === 'win32' });
  writeFileSync(stamp, manifest);
}

export async function bundle(names) {
  // The pages are copied beside the libraries, so that their imports find the pinned versions.
  const pages = join(CACHE, 'pages');
  rmSync(pages, { recursive: true, force: true });
  cpSync(join(import.meta.dirname, 'pages'), pages, { recursive: true });
  const entries = names.flatMap((name) => [name, ...(LIBRARIES[name].workers ?? [])]);
  await build({
    absWorkingDir: pages,
    entryPoints: entries.map((name) => ({ in: `./${name}`, out: name })),
    outdir: BUNDLES,
    bundle: true,
    minify: true,
    jsx: 'automatic',
    // The project's own tsconfig.json would compile JSX for Preact.
    tsconfigRaw: {},
    loader: { '.ttf': 'dataurl' },
    logLevel: 'error',
  });
}
