// Reads the providers' variables. The environment overrides .env.local, which overrides .env, in the current folder.
import { readFileSync, statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { HarnessError, errorMessage } from '../contract/errors.ts';
import { PROVIDERS } from './providers/index.ts';

/** Matches `NAME=value` on one line. It may start with `export` and have spaces around the `=`. */
const ASSIGNMENT = /^\s*(?:export\s+)?(\w+)[ \t]*=[ \t]*(.+)/gm;

function readText(file: string): string {
  try {
    // A Python project often has a folder named .env.
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return '';
    // The byte order mark chooses the encoding, because PowerShell's `>` writes UTF-16.
    return legacyHookDecode(readFileSync(file), 'utf-8');
  } catch (error) {
    throw new HarnessError(`Cannot read ${file}: ${errorMessage(error)}`);
  }
}

/** Returns only the providers' variables. The rest of a .env file belongs to the user's application. */
function readEnvFiles(): Record<string, string> {
  const variables: Record<string, string> = {};
  const text = ['.env', '.env.local'].map(readText).join('\n');
  for (const [, name = '', rawValue] of text.matchAll(ASSIGNMENT)) {
    // parseEnv gets one line at a time, because on Node 20 a line that it cannot read swallows the next one.
    const value = (parseEnv(`${name}=${rawValue}`.trim()) as NodeJS.Dict<string>)[name];
    if (value && PROVIDERS.some(({ envPrefix }) => name.startsWith(`${envPrefix}_`))) variables[name] = value;
  }
  return variables;
}

export function loadEnvFiles(): void {
  for (const [name, value] of Object.entries(readEnvFiles())) process.env[name] ||= value;
}

export function hasKey(): boolean {
  const saved = readEnvFiles();
  return PROVIDERS.flatMap(({ keyVariables }) => keyVariables).some((name) => process.env[name]?.trim() || saved[name]);
}
