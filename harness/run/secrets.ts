// A task's secrets: read from the environment, given out only on their origins, and taken out of all that is kept.
import type { Guards } from '../../agent/contract/agent.ts';
import { HarnessError } from '../../agent/contract/errors.ts';
import type { Task } from '../../agent/contract/task.ts';
import { originsOf, type Origins } from './guards/origins.ts';
import { patternsOf } from './secrets-pattern.ts';

export interface Secrets extends Pick<Guards, 'reveal' | 'redact'> {
  redactDeep: <T>(value: T) => T;
  /** Why `text` may not be sent to `url`, if it holds a secret that does not belong there. */
  misdirected(text: string, url: string): string | undefined;
  /** By variable. */
  env: Record<string, string>;
  /** By name. */
  values: Record<string, string>;
  names: string[];
}

interface Secret {
  name: string;
  env: string;
  value: string;
  patterns: RegExp[];
  origins: Origins;
}

const MAX_LENGTH = 4096;
// Words that pages and our own records are full of. Shorter ones are refused by their length.
const COMMON =
  `password passwords username administrator localhost 127.0.0.1 example.com 1234567890 0123456789 undefined
  navigate download screenshot artifact operator computed external scripted playbook readonly forbidden unreachable
  unsupported unobservable recovering autopilot duplicate rejected page-text login-wall rate-limited stale-playbook`.split(
    /\s+/,
  );

function weakness(name: string, value: string): string | undefined {
  const bare = value.trim().toLowerCase();
  if (bare.length < 6) return 'it is shorter than 6 characters';
  if (bare.length < 8 && /^([\d.,]+|[a-z]+)$/.test(bare)) return 'it is only digits or only letters, and fewer than 8';
  if ([...COMMON, `{{${name.toLowerCase()}}}`].some((word) => word.includes(bare)) || /^(.)\1+$/.test(bare))
    return 'it is too common';
  return undefined;
}

function load(
  task: Pick<Task, 'url'>,
  name: string,
  { env, origins = [] }: { env: string; origins?: string[] },
): Secret {
  const place = `task.secrets.${name}`;
  const value = process.env[env];
  if (!value)
    throw new HarnessError(
      `${place}: the environment variable ${env} is ${value === undefined ? 'not set' : 'empty'}.`,
    );
  if (value.length > MAX_LENGTH)
    throw new HarnessError(`${place}: ${env} is over the limit of ${MAX_LENGTH} characters.`);
  const weak = weakness(name, value);
  if (weak)
    throw new HarnessError(
      `${place}: the value of ${env} cannot be kept secret, because ${weak}: removing it from pages would damage other data. Use a stronger value, or write it in the goal if it need not be secret.`,
    );
  return { name, env, value, patterns: patternsOf(value), origins: originsOf(task.url, origins, `${place}.origins`) };
}

function without(text: string, { name, patterns }: Secret): string {
  const mark = `{{${name}}}`;
  const marked = patterns.reduce((rest, pattern) => rest.replace(pattern, () => mark), text);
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
    .map(([name, entry]) => load(task, name, entry))
    // One secret may contain another.
    .sort((a, b) => b.value.length - a.value.length);
  const named = (name: string): Secret | undefined => secrets.find((secret) => secret.name === name);
  const redact = (text: string): string => secrets.reduce(without, text);

  return {
    names: secrets.map(({ name }) => name),
    env: Object.fromEntries(secrets.map(({ env, value }) => [env, value])),
    values: Object.fromEntries(secrets.map(({ name, value }) => [name, value])),
    redact,
    redactDeep: <T>(value: T) => (secrets.length === 0 ? value : (mapStrings(value, redact) as T)),
    reveal(text, origin) {
      const used: Secret[] = [];
      const filled = text.replace(/\{\{\s*([^{}]+?)\s*}}/g, (whole, name: string) => {
        const secret = named(name);
        if (secret) used.push(secret);
        return secret?.value ?? whole;
      });
      const stray = used.find(({ origins }) => !origins.has(origin));
      if (stray) return { refused: `{{${stray.name}}} may be typed only on ${stray.origins.text}, not on ${origin}.` };
      return { text: filled, secret: used.length > 0 };
    },
    misdirected(text, url) {
      const belongs = (value: string): boolean => secrets.some((each) => each.value === value && each.origins.has(url));
      const stray = secrets.find(
        ({ value, patterns }) => !belongs(value) && patterns.some((each) => text.search(each) >= 0),
      );
      return stray && `it carries {{${stray.name}}}, which may go only to ${stray.origins.text}`;
    },
  };
}
