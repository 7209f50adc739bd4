// Downloads the MiniWoB++ pages into .cache/ if they are not there, and serves them: node serve.mjs [PORT]
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { serve } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';

const PACKAGE = 'miniwob==1.1.0';
const CACHE = '.cache/miniwob';
const PAGES = `${CACHE}/miniwob/html`;

if (!existsSync(PAGES)) {
  // pip knows the user's index, proxy and certificates. It only unpacks a wheel, so none of the package's code runs.
  const options = ['--quiet', '--upgrade', '--no-deps', '--no-compile', '--only-binary=:all:', '--target', CACHE];
  const { error, status } = spawnSync('pip3', ['install', ...options, PACKAGE], { stdio: 'inherit' });
  if (status !== 0) {
    console.error(`pip3 could not download ${PACKAGE}${error ? ` (${error.message})` : ''}.`);
    console.error(`Install pip, or unzip that package's wheel into ${CACHE}.`);
    process.exit(1);
  }
}

const { fetch } = new Hono().use(serveStatic({ root: PAGES }));
serve({ fetch, hostname: '127.0.0.1', port: Number(process.argv[2] ?? 0) }, ({ port }) =>
  console.log(`MiniWoB++ at http://127.0.0.1:${port}`),
);
