// Locates the user's Playwright and its config, by the rules that Playwright and Node use themselves.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

const require = createRequire(import.meta.url);
const CONFIG_NAMES = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((extension) => `playwright.config.${extension}`);

export const playwrightCli = (): string => require.resolve('@playwright/test/cli');
export const configIn = (dir: string): string | undefined => findFile(dir, CONFIG_NAMES);
export const nearestConfig = (dir: string): string | undefined => findNearest(resolve(dir), CONFIG_NAMES);

function findFile(dir: string, names: string[]): string | undefined {
  return names.map((name) => join(dir, name)).find(existsSync);
}

/** Looks in `dir`, then in each folder above it. */
function findNearest(dir: string, names: string[]): string | undefined {
  const parent = dirname(dir);
  return findFile(dir, names) ?? (parent === dir ? undefined : findNearest(parent, names));
}

/** An extension such as .mts or .cjs decides. For .ts and .js, the `type` in the nearest package.json decides. */
export function isEsModule(file: string): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.m[jt]s$/.test(file);
  const manifest = findNearest(dirname(file), ['package.json']);
  return manifest !== undefined && (require(manifest) as { type?: string }).type === 'module';
}
