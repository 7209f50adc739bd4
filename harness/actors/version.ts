// Tells one version of an agent from another, so that a resumed run never counts two of them under one name.
import { createHash } from 'node:crypto';
import { readFileSync, statSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { orUndefined } from '../stage/cleanup.ts';
import type { TrialIdentity } from '../trial/store/record.ts';
import type { Settings } from './settings.ts';

type AgentVersion = Pick<TrialIdentity, 'agentHash' | 'agentFiles'>;

/** A word of a shell command, and the `>` before it if output goes there. */
const WORD = /(>\s*)?((?:"[^"]*"|'[^']*'|\\ |[^\s"'|&;<>()])+)/g;
const QUOTED = /"([^"]*)"|'([^']*)'|\\( )/g;
const VARIABLE = /\$\{?(\w+)\}?|%(\w+)%/g;
/** A larger file, such as a model's weights, is known by its size and its time of change. */
const MAX_HASHED_BYTES = 20_000_000;

const sha256 = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');
const shortHash = (parts: unknown[]): string => sha256(JSON.stringify(parts)).slice(0, 12);
const statOf = (path: string): Stats | undefined => orUndefined(() => statSync(path));

/** Everything in a command that may be a path. A quoted word may be a command itself, as after `sh -c`. */
function possiblePaths(command: string): string[] {
  return [...command.matchAll(WORD)].flatMap(([, isOutput, written = '']) => {
    if (isOutput) return [];
    const word = written.replace(QUOTED, '$1$2$3');
    const inner = word !== written && /\s/.test(word) ? possiblePaths(word) : [];
    return [word, word.slice(word.indexOf('=') + 1), ...inner];
  });
}

function expand(path: string): string {
  const filled = path.replace(VARIABLE, (whole, unix?: string, windows = '') => process.env[unix ?? windows] ?? whole);
  return filled.replace(/^~(?=\/)/, homedir());
}

function hashFile(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_HASHED_BYTES) return sha256(`${stats.size} ${stats.mtimeMs}`);
  return orUndefined(() => sha256(readFileSync(path)));
}

/** A file is also looked for in each folder that the command names, because the command may go there first. */
function hashNamedFiles(command: string): Record<string, string> {
  const paths = [...new Set(possiblePaths(command).map(expand))];
  const folders = paths.filter((path) => statOf(path)?.isDirectory());
  const hashes = paths.flatMap((path) => {
    const found = ['.', ...folders].flatMap((folder) => hashFile(resolve(folder, path)) ?? []);
    const [first, ...others] = new Set(found);
    return first ? [[path, others.length > 0 ? sha256(found.join()) : first] as const] : [];
  });
  return Object.fromEntries(hashes);
}

/** A function is known by its source, and a command by its text and the files that it names. */
export function agentVersion({ agent, planner, vision }: Settings): AgentVersion {
  if (!agent && !planner) return {};
  const agentFiles = typeof agent === 'string' ? hashNamedFiles(agent) : undefined;
  // A function has the page itself, so only a command and a planner are shown pictures by Proofrun.
  const getsPictures = typeof agent !== 'function';
  const agentHash = shortHash([String(agent || planner), agentFiles, getsPictures ? (vision ?? 'ask') : undefined]);
  return { agentHash, ...(agentFiles && { agentFiles }) };
}

/** The endpoint's port is left out, because a server that is started for the run may get another one each time. */
export function modelVersion(
  { model, endpoint = '', promptHash }: Pick<TrialIdentity, 'model' | 'endpoint' | 'promptHash'>,
  effort?: string,
): AgentVersion {
  return { agentHash: shortHash([model, URL.parse(endpoint)?.hostname, promptHash, effort || undefined]) };
}
