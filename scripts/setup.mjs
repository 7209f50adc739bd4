// Installs whatever is missing: the packages, the build and a browser. It needs nothing but Node.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
const playwrightCli = join(root, 'node_modules/@playwright/test/cli.js');

function succeeds(command, args, options) {
  return spawnSync(command, args, { cwd: root, stdio: 'inherit', ...options }).status === 0;
}

export const node = (args, options) => succeeds(process.execPath, args, options);
export const playwright = (args, options) => node([playwrightCli, ...args], options);

export function fail(message) {
  console.error(message);
  process.exit(2);
}

const modified = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function installPackages() {
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return;
  console.log('Installing packages…');
  const args = ['ci', '--ignore-scripts', '--include=dev'];
  if (!succeeds('npm', args, { shell: process.platform === 'win32' }))
    fail('The packages did not install. Run `npm ci` to see why.');
}

async function installBrowser() {
  const { findBrowser } = await import('../dist/harness/run/chromium.js');
  if (findBrowser()) return;
  console.log("No browser was found. Downloading Playwright's Chromium…");
  const isRoot = process.getuid?.() === 0;
  playwright(['install', 'chromium'], { timeout: 300_000 });
  if (findBrowser()) return;
  if (isRoot) {
    console.log("The download failed. Running as root, so installing the system's chromium package with apt-get…");
    if (succeeds('apt-get', ['update', '-qq']))
      succeeds('apt-get', [
        'install',
        '-y',
        '-qq',
        '--no-install-recommends',
        'chromium',
        'chromium-headless-shell',
        'fonts-liberation',
      ]);
  }
  if (findBrowser()) return;
  fail(`No browser could be installed. Run one of these, then try again:
  npx playwright install --with-deps chromium
  sudo apt-get install chromium
  export PROOFRUN_BROWSER=/path/to/chrome`);
}

export async function setUp() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Proofrun needs Node 20.19 or later, and this is ${process.version}.`);
  installPackages();
  if (!node(['scripts/build.mjs', '--package'])) fail('The build failed.');
  await installBrowser().catch((error) => fail(error.message));
}
