// Where the user's Playwright and its config are.
import { existsSync } from 'node:fs';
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
