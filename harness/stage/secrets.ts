// Reads a task's secrets from the environment, reveals each only on its own origins, and redacts them from any text.
import type { Guards } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Task } from '../../agent/contract/task.ts';
import { parseOrigins } from './origins.ts';
import { secretPatterns } from './secrets-pattern.ts';

export interface Secrets extends Pick<Guards, 'reveal' | 'redact'> {
  redactDeep: <T>(value: T) => T;
  /** If `text` holds a secret that may not be sent to `url`, this returns the reason. */
  findLeak(text: string, url: string): string | undefined;
  /** The values, keyed by environment variable. */
  env: Record<string, string>;
  /** The values, keyed by the secret's name. */
  values: Record<string, string>;
}

type Secret = ReturnType<typeof loadSecret>;

const MAX_LENGTH = 4096;
// These words are common in pages and in our own records, so redacting one would damage other data.
const COMMON =
  `password passwords username administrator localhost 127.0.0.1 example.com 1234567890 0123456789 undefined
  navigate download screenshot artifact operator computed external scripted playbook readonly forbidden unreachable
  unsupported unobservable recovering autopilot duplicate rejected page-text login-wall rate-limited stale-playbook`.split(
    /\s+/,
  );

/** Returns why the value cannot be redacted safely, if it cannot. */
function findWeakness(name: string, value: string): string | undefined {
  const bare = value.trim().toLowerCase();
  if (bare.length < 6) return 'it is shorter than 6 characters';
  if (bare.length < 8 && /^([\d.,]+|[a-z]+)$/.test(bare)) return 'it is only digits or only letters, and fewer than 8';
  const isCommon = [...COMMON, `{{${name.toLowerCase()}}}`].some((word) => word.includes(bare));
  const isOneCharacterRepeated = /^(.)\1+$/.test(bare);
  if (isCommon || isOneCharacterRepeated) return 'it is too common';
  return undefined;
}

function loadSecret(name: string, env: string, origins: string[], startUrl?: string) {
  const place = `task.secrets.${name}`;
  const value = process.env[env];
  if (value === undefined) throw new HarnessError(`${place}: the environment variable ${env} is not set.`);
  if (value === '') throw new HarnessError(`${place}: the environment variable ${env} is empty.`);
  if (value.length > MAX_LENGTH)
    throw new HarnessError(`${place}: ${env} is over the limit of ${MAX_LENGTH} characters.`);
  const weak = findWeakness(name, value);
  if (weak)
    throw new HarnessError(
      `${place}: the value of ${env} cannot be kept secret, because ${weak}: removing it from pages would damage other data. Use a stronger value, or write it in the goal if it need not be secret.`,
    );
  const patterns = secretPatterns(value);
  return { name, env, value, patterns, origins: parseOrigins(startUrl, origins, `${place}.origins`) };
}

function redactSecret(text: string, { name, patterns }: Secret): string {
  const mark = `{{${name}}}`;
  const marked = patterns.reduce((rest, pattern) => rest.replace(pattern, () => mark), text);
  // A long value is matched in pieces, and the marks of its pieces are joined into one.
  return patterns.length === 1 ? marked : marked.split(mark.repeat(patterns.length)).join(mark);
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)]));
}

export function loadSecrets(task: Pick<Task, 'url' | 'secrets'>): Secrets {
  const secrets = Object.entries(task.secrets ?? {})
    .map(([name, { env, origins = [] }]) => loadSecret(name, env, origins, task.url))
    // The longest is redacted first, because one secret may contain another.
    .sort((a, b) => b.value.length - a.value.length);
  const redact = (text: string): string => secrets.reduce(redactSecret, text);

  return {
    env: Object.fromEntries(secrets.map(({ env, value }) => [env, value])),
    values: Object.fromEntries(secrets.map(({ name, value }) => [name, value])),
    redact,
    redactDeep: <T>(value: T) => (secrets.length === 0 ? value : (mapStrings(value, redact) as T)),
    reveal(text, origin) {
      const used: Secret[] = [];
      const filled = text.replace(/\{\{\s*([^{}]+?)\s*}}/g, (whole, name: string) => {
        const secret = secrets.find((each) => each.name === name);
        if (secret) used.push(secret);
        return secret?.value ?? whole;
      });
      const barred = used.find(({ origins }) => !origins.has(origin));
      if (barred)
        return { refused: `{{${barred.name}}} may be typed only on ${barred.origins.text}, not on ${origin}.` };
      return { text: filled, secret: used.length > 0 };
    },
    findLeak(text, url) {
      // Two secrets may have the same value, which may then go to the origins of either.
      const mayGo = (value: string): boolean => secrets.some((each) => each.value === value && each.origins.has(url));
      const isInText = ({ patterns }: Secret): boolean => patterns.some((pattern) => text.search(pattern) >= 0);
      const barred = secrets.find((secret) => !mayGo(secret.value) && isInText(secret));
      return barred && `it carries {{${barred.name}}}, which may go only to ${barred.origins.text}`;
    },
  };
}
