// Finds the providers' keys and base URLs: in the environment, then .env.local, then .env.
import { readFileSync, statSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { HarnessError, messageOf } from '../contract/errors.ts';

export const KEYS = {
  ANTHROPIC: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  OPENAI: ['OPENAI_API_KEY'],
};

function readEnvFile(file: string): [string, string][] {
  try {
    // A Python project's .env is often a folder.
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
    const bytes = readFileSync(file);
    // PowerShell's `>` writes UTF-16.
    const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
    // Line by line, so that a line that the parser cannot read does not swallow the next.
    return text
      .split(/\r\n?|\n/)
      .map((line) =>
        line
          .trim()
          .replace(/^export\s+/, '')
          .replace(/\s*=\s*/, '='),
      )
      .filter((line) => /^(ANTHROPIC|OPENAI)_\w+=./.test(line))
      .flatMap((line) => Object.entries(parseEnv(line) as Record<string, string>))
      .reverse();
  } catch (error) {
    throw new HarnessError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

/** The one that counts comes first. */
const fromFiles = (): [string, string][] => ['.env.local', '.env'].flatMap(readEnvFile);

/** Takes only the providers' own variables: the rest of an application's .env is not ours to apply. */
export function loadEnvFiles(): void {
  for (const [name, value] of fromFiles()) process.env[name] ||= value;
}

export function hasKey(): boolean {
  const saved = fromFiles();
  return Object.values(KEYS)
    .flat()
    .some((key) => process.env[key]?.trim() || saved.some(([name, value]) => name === key && value));
}
