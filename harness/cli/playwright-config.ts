// Where the user's Playwright and its config are.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export function playwrightCli(): string {
  return createRequire(import.meta.url).resolve('@playwright/test/cli');
}

export function configIn(dir: string): string | undefined {
  return ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs']
    .map((extension) => join(dir, `playwright.config.${extension}`))
    .find(existsSync);
}

export function nearestConfig(dir: string): string | undefined {
  return configIn(dir) ?? (dir === dirname(dir) ? undefined : nearestConfig(dirname(dir)));
}

/** Whether Playwright loads this file as an ES module: by its extension, or else by the nearest package.json. */
export function isModule(file: string, dir = dirname(file)): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.m[jt]s$/.test(file);
  const manifest = join(dir, 'package.json');
  if (existsSync(manifest)) return /"type"\s*:\s*"module"/.test(readFileSync(manifest, 'utf8'));
  return dir !== dirname(dir) && isModule(file, dirname(dir));
}
