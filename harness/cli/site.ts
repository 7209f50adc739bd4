// Finds the site that a relative address means: `--url`, or else the nearest Playwright config's baseURL.
// Only Playwright can load a config and start its webServer, so it is run on one test that reports back and waits.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { HarnessError } from '../../agent/contract/errors.ts';
import { absoluteUrl, isRelative } from '../run/prepare.ts';
import type { Spec } from '../spec/schema.ts';
import { isModule, nearestConfig, playwrightCli } from './playwright-config.ts';

export interface Site {
  baseURL?: string;
  close(): Promise<void>;
}

const START_SECONDS = 180;
const PLAYWRIGHTS_OWN = /^(TEST_|PW_|PWTEST_|PLAYWRIGHT_|PROOFRUN_|FORCE_COLOR|DEBUG_COLORS|NODE_)/;

function writeHolder(dir: string, config: string, socket: string): string {
  const quote = JSON.stringify;
  const playwright = pathToFileURL(createRequire(import.meta.url).resolve('@playwright/test')).href;
  const load = isModule(config)
    ? `await import(${quote(pathToFileURL(config).href)})`
    : `createRequire(import.meta.url)(${quote(config)})`;
  writeFileSync(
    join(dir, 'holder.config.mjs'),
    `import { createRequire } from 'node:module';
import { resolve } from 'node:path';
const loaded = ${load};
const config = loaded.default ?? loaded;
const baseURL = config.use?.baseURL ?? config.projects?.find((project) => project.use?.baseURL)?.use.baseURL;
const servers = [config.webServer ?? []].flat().map((server) => ({ ...server, cwd: resolve(${quote(dirname(config))}, server.cwd ?? '') }));
export default { webServer: servers.length === 1 ? servers[0] : servers, use: { baseURL }, timeout: 0, reporter: 'line', outputDir: 'out' };`,
  );
  writeFileSync(
    join(dir, 'holder.spec.mjs'),
    `import { connect } from 'node:net';
import playwright from ${quote(playwright)};
playwright.test('site', async ({ baseURL }) => {
  const socket = connect(${quote(socket)});
  socket.write(JSON.stringify({ baseURL, env: process.env }) + '\\n');
  await new Promise((resolve) => socket.on('error', resolve).on('close', resolve).resume());
});`,
  );
  return join(dir, 'holder.config.mjs');
}

async function startFromConfig(config: string): Promise<Site> {
  const dir = mkdtempSync(join(tmpdir(), 'proofrun-'));
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(dir)}` : join(dir, 'socket');
  const server = createServer().listen(path);
  const child = spawn(process.execPath, [playwrightCli(), 'test', '-c', writeHolder(dir, config, path)], {
    cwd: dirname(config),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = `${output}${chunk}`.slice(-4000)));
  const exited = once(child, 'exit').finally(() => {
    server.close();
    rmSync(dir, { recursive: true, force: true });
  });
  const late = setTimeout(() => child.kill('SIGINT'), START_SECONDS * 1000);
  const [socket] = (await Promise.race([once(server, 'connection'), exited.then(() => [])])) as [Socket?];
  clearTimeout(late);
  if (!socket)
    throw new HarnessError(
      `The site in ${relative('.', config)} did not start. Pass --url to name a running one.\n${output}`,
    );

  const [line] = (await once(createInterface({ input: socket }), 'line')) as [string];
  const { baseURL, env } = JSON.parse(line) as { baseURL?: string; env: Record<string, string> };
  // A config may set variables that its specs need, such as a demo password.
  for (const [name, value] of Object.entries(env)) if (!PLAYWRIGHTS_OWN.test(name)) process.env[name] ??= value;
  return {
    baseURL,
    async close() {
      socket.end();
      await exited;
    },
  };
}

/** Starts nothing when `url` is given, or when every spec has an address of its own. */
export async function openSite(specs: Pick<Spec, 'file' | 'task'>[], url?: string): Promise<Site> {
  const close = (): Promise<void> => Promise.resolve();
  if (url !== undefined) return { baseURL: absoluteUrl(url), close };
  const needy = specs.find(({ task }) => task.url !== undefined && isRelative(task.url));
  const config = needy && nearestConfig(dirname(needy.file));
  if (!config) return { close };
  console.error(`Using the site in ${relative('.', config)}`);
  return startFromConfig(config);
}
