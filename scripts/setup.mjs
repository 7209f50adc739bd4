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

/** Prints nothing unless it fails, and then what apt-get said. */
function aptGet(...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const { status, stderr, error } = spawnSync('apt-get', ['-qq', ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) console.error(`apt-get failed: ${error?.message ?? String(stderr).trim()}`);
  return status === 0;
}

async function installBrowser() {
  const { findBrowser } = await import('../dist/harness/stage/process/chromium.js');
  if (findBrowser()) return;
  process.stdout.write("No browser was found. Downloading Playwright's Chromium… ");
  // Offline, Playwright prints a stack trace for each try. The advice below names the command that shows them.
  playwright(['install', 'chromium'], { timeout: 300_000, stdio: 'ignore' });
  if (findBrowser()) return console.log('done.');
  const isRoot = process.getuid?.() === 0;
  console.log(isRoot ? "that failed, so installing the system's with apt-get." : 'that failed.');
  if (isRoot) {
    const packages = ['chromium', 'chromium-headless-shell', 'fonts-liberation'];
    if (aptGet('update')) aptGet('install', '-y', '--no-install-recommends', ...packages);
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
