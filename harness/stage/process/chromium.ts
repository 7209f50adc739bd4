// Decides which browser to start and with which flags, and names the one that runs.
import { accessSync, constants } from 'node:fs';
import { delimiter, join, win32 } from 'node:path';
import { chromium, type Browser, type LaunchOptions } from 'playwright';
import { HarnessError } from '../../../agent/contract/errors.ts';
import { withTimeout } from '../cleanup.ts';

// These stop WebRTC from sending UDP around the proxy that enforces `allow`. The headless shell needs the second one.
const GUARD_FLAGS = [
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];
/** Playwright installs its own builds in folders such as `chromium-1260`. */
const PLAYWRIGHT_BUILD = /[\\/]chromium(_headless_shell)?-\d+[\\/]/;
const ASK_BROWSER_MS = 5000;

function onPath(...names: string[]): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name)));
}

/** The places where a browser is looked for, in order. */
const browserPaths = (headless: boolean): string[] => [
  chromium.executablePath(),
  // The headless shell cannot show a window, but a context in it costs about a third of the CPU time.
  ...(headless ? onPath('chromium-headless-shell', 'chrome-headless-shell') : []),
  ...onPath('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'),
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns PROOFRUN_BROWSER if it is set, and otherwise the first of `browserPaths` that exists.
 * @public scripts/setup.mjs imports it from dist/.
 */
export function findBrowser(headless = !process.env.PWDEBUG): string | undefined {
  const override = process.env.PROOFRUN_BROWSER;
  if (!override) return browserPaths(headless).find(isExecutable);
  if (isExecutable(override)) return override;
  throw new HarnessError(
    `PROOFRUN_BROWSER is ${override}, which is not a program. Point it at Chrome or Chromium, or unset it.`,
  );
}

export function hasGuardFlags({ args = [] }: LaunchOptions): boolean {
  return GUARD_FLAGS.every((flag) => args.includes(flag));
}

/** Adds the guards' flags to the launch options. Also picks a browser if the user has not chosen one. */
export function launchOptions(given: LaunchOptions = {}): LaunchOptions {
  const options = { ...given, args: [...new Set([...GUARD_FLAGS, ...(given.args ?? [])])] };
  if (given.executablePath || given.channel) return options;
  const executablePath = findBrowser(given.headless);
  // With no path, Playwright chooses between its own two builds. If it has neither, its error says what to install.
  const leaveToPlaywright = executablePath === undefined || executablePath === chromium.executablePath();
  return leaveToPlaywright ? options : { ...options, executablePath };
}

/** The browser itself is asked, because a test's page or a remote browser was not started with our options. */
async function readProgramPath(browser: Browser): Promise<string> {
  const session = await browser.newBrowserCDPSession();
  const { commandLine } = await session.send('SystemInfo.getInfo').finally(() => session.detach());
  const [path = ''] = commandLine.split(' --');
  return path.replaceAll('"', '');
}

const programPaths = new WeakMap<Browser, Promise<string | undefined>>();

/** Gives the browser's version, and its program's file name unless it is one of Playwright's own builds. */
export async function describeBrowser(browser: Browser | null): Promise<string> {
  if (!browser) return 'Chromium';
  if (!programPaths.has(browser)) programPaths.set(browser, withTimeout(readProgramPath(browser), ASK_BROWSER_MS));
  const path = await programPaths.get(browser);
  // The Windows version of `basename` accepts both kinds of slash, and a remote browser may run on either system.
  const program = path && !PLAYWRIGHT_BUILD.test(path) ? ` (${win32.basename(path)})` : '';
  return `Chromium ${browser.version()}${program}`;
}
