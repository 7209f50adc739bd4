// Which browser to start, and how.
import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type LaunchOptions } from 'playwright';
import { HarnessError } from '../../agent/contract/errors.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];
// The same engine with no window, as Playwright itself uses. A context costs it about a third of the CPU.
const HEADLESS_NAMES = ['chromium-headless-shell', 'chrome-headless-shell'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

// Without this, WebRTC sends UDP past the proxy that holds `allow`. The headless shell knows only the second.
const GUARD_ARGS = [
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** PROOFRUN_BROWSER, else Playwright's own, else one on PATH. */
export function findBrowser(headless = !process.env.PWDEBUG): string | undefined {
  const setting = process.env.PROOFRUN_BROWSER;
  if (setting) {
    if (canRun(setting)) return setting;
    throw new HarnessError(
      `PROOFRUN_BROWSER is ${setting}, which is not a program. Point it at Chrome or Chromium, or unset it.`,
    );
  }
  if (existsSync(chromium.executablePath())) return chromium.executablePath();
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const names = headless ? [...HEADLESS_NAMES, ...NAMES] : NAMES;
  return [...names.flatMap((name) => folders.map((folder) => join(folder, name))), MAC_CHROME].find(canRun);
}

export function isGuarded({ args = [] }: LaunchOptions): boolean {
  return GUARD_ARGS.every((flag) => args.includes(flag));
}

/** The user's options, with a browser that exists and the flags that the guards need. */
export function launchOptions(own: LaunchOptions = {}): LaunchOptions {
  const args = [...new Set([...GUARD_ARGS, ...(own.args ?? [])])];
  if (own.executablePath || own.channel) return { ...own, args };
  const found = findBrowser(own.headless);
  // Playwright picks among its own builds by itself, and with no browser at all its error says what to install.
  return found === undefined || found === chromium.executablePath()
    ? { ...own, args }
    : { ...own, args, executablePath: found };
}
