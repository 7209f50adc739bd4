// Opens the site of the nearest Playwright config at or above a spec: its settings, its server and its set-up projects.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { chromium, selectors, type Browser } from 'playwright';
import { withScheme } from '../../agent/browser/address.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import { chosenVision, switchedOn, type Settings } from '../actors/settings.ts';
import { absoluteUrl, isRelative } from '../cases/task.ts';
import type { Spec } from '../spec/schema.ts';
import { launchBrowser, sharedBrowser, type Browsers } from '../stage/process/browsers.ts';
import { isEsModule, nearestConfig, playwrightCli } from './playwright-config.ts';
import type { SiteRequest } from './site/config.ts';
import type { SiteSettings } from './site/hold.ts';

export interface Site {
  baseURL?: string;
  /** Trials in these get the config's settings. `close` closes them too. */
  browsers: Browsers;
  /** The only one of the config's `proofrun` settings that commands take, because it may keep secrets from a model. */
  vision?: Settings['vision'];
  close(): Promise<void>;
}

/** The config's option beats the variable, as it does under Playwright. */
export function withVisionOf({ vision }: Site, settings: Settings): Settings {
  return { ...settings, vision: chosenVision(vision ?? settings.vision) };
}

interface SiteOptions {
  project?: string;
  /** False leaves out globalSetup and the set-up projects. */
  runsSetUp?: boolean;
}

const START_SECONDS = 180;
const RUNNER_VARIABLES = /^(TEST_|PW_|PWTEST_|PLAYWRIGHT_|PROOFRUN_|FORCE_COLOR|DEBUG_COLORS|NODE_)/;

/** Only Playwright can load a config and start its webServer, so this writes a project for it to run. Returns its config. */
function writeSiteProject(request: SiteRequest, socket: string): string {
  const { dir, configFile } = request;
  const quote = JSON.stringify;
  const playwright = pathToFileURL(createRequire(import.meta.url).resolve('@playwright/test'));
  const load = isEsModule(configFile)
    ? `await import(${quote(pathToFileURL(configFile))})`
    : `createRequire(import.meta.url)(${quote(configFile)})`;
  writeFileSync(
    join(dir, 'site.config.mjs'),
    `import { createRequire } from 'node:module';
import { siteConfig } from ${quote(new URL('./site/config.js', import.meta.url))};
const loaded = ${load};
export default siteConfig(loaded.default ?? loaded, ${quote(request)});`,
  );
  writeFileSync(
    join(dir, 'site.spec.mjs'),
    `import playwright from ${quote(playwright)};
import { holdSite } from ${quote(new URL('./site/hold.js', import.meta.url))};
playwright.test('site', holdSite(${quote(socket)}));`,
  );
  return join(dir, 'site.config.mjs');
}

/** A client certificate may be given as bytes. */
function reviveBuffer(_key: string, value: { type?: unknown; data: number[] } | null): unknown {
  return value?.type === 'Buffer' ? Buffer.from(value.data) : value;
}

async function startPlaywright(
  request: Omit<SiteRequest, 'dir'>,
): Promise<{ settings: SiteSettings; stop: () => Promise<unknown> }> {
  const dir = mkdtempSync(join(tmpdir(), 'proofrun-'));
  const path = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(dir)}` : join(dir, 'socket');
  const server = createServer().listen(path);
  const args = ['test', '-c', writeSiteProject({ ...request, dir }, path), '--project', 'proofrun-site'];
  const child = spawn(process.execPath, [playwrightCli(), ...args], {
    cwd: dirname(request.configFile),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = `${output}${chunk}`.slice(-4000)));
  const exited = once(child, 'exit').finally(() => {
    server.close();
    rmSync(dir, { recursive: true, force: true });
  });
  const timeout = setTimeout(() => child.kill('SIGINT'), START_SECONDS * 1000);
  const [socket] = (await Promise.race([once(server, 'connection'), exited.then(() => [])])) as [Socket?];
  clearTimeout(timeout);
  if (!socket)
    throw new HarnessError(
      `The site in ${relative('.', request.configFile)} did not start: its config, server or set-up failed, or took over ${START_SECONDS} s. --url names a running site, and PROOFRUN_NO_CONFIG=1 uses no config.\n${output}`,
    );
  const [line] = (await once(createInterface({ input: socket }), 'line')) as [string];
  function stop(): Promise<unknown> {
    socket?.end();
    return exited;
  }
  return { settings: JSON.parse(line, reviveBuffer) as SiteSettings, stop };
}

function browsersWith({ use, launchOptions, connectOptions }: SiteSettings): Browsers {
  const start = (): Promise<Browser> =>
    connectOptions ? chromium.connect(connectOptions.wsEndpoint, connectOptions) : launchBrowser(launchOptions);
  const proxy = use.proxy ?? launchOptions.proxy;
  return { ...sharedBrowser(start), use, proxy, choice: launchOptions, remote: Boolean(connectOptions) };
}

async function startFromConfig(request: Omit<SiteRequest, 'dir'>): Promise<Site> {
  const { settings, stop } = await startPlaywright(request);
  const { name, use, recordings, testIdAttribute, vision, env } = settings;
  const config = relative('.', request.configFile);
  if (typeof use.storageState === 'string' && !existsSync(use.storageState)) {
    await stop();
    const file = relative('.', use.storageState);
    throw new HarnessError(`${config}: storageState names ${file}, which does not exist. Run the test that saves it.`);
  }
  console.error(`Using the site in ${config}${name ? `, project ${name}` : ''}`);
  for (const option of recordings) console.error(`The option \`${option}\` holds only under npx playwright test.`);
  selectors.setTestIdAttribute(testIdAttribute);
  // A config may set variables that its specs need, such as a demo password, so they are copied into this process.
  for (const [key, value] of Object.entries(env)) if (!RUNNER_VARIABLES.test(key)) process.env[key] ??= value;
  const browsers = browsersWith(settings);
  return { baseURL: use.baseURL, browsers, vision, close: () => browsers.close().finally(stop) };
}

/** Starts no server when `url` is given, or when neither a relative address nor a set-up needs one. */
export async function openSite(
  specs: Pick<Spec, 'file' | 'task'>[],
  url?: string,
  { project, runsSetUp = true }: SiteOptions = {},
): Promise<Site> {
  // This only refuses a bad address. Modules get it as it was given, with no slash added, as they do from Playwright.
  if (url !== undefined) absoluteUrl(url);
  const baseURL = url && withScheme(url);
  const relativeSpec = specs.find(({ task }) => task.url !== undefined && isRelative(task.url));
  const specFile = resolve((relativeSpec ?? specs[0])?.file ?? 'spec');
  const configFile = !switchedOn('PROOFRUN_NO_CONFIG') && nearestConfig(dirname(specFile));
  if (configFile)
    return startFromConfig({ configFile, specFile, project, baseURL, runsSetUp, needsServer: Boolean(relativeSpec) });
  if (project !== undefined) throw new HarnessError('--project needs a Playwright config, and none is in use.');
  const browsers = sharedBrowser();
  return { baseURL, browsers, close: () => browsers.close() };
}
