// Runs the project's programs, and reads how much memory one takes with its browser.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const PROOFRUN = 'dist/harness/cli/main.js';
export const CAN_WEIGH = existsSync('/proc/self/smaps_rollup');

function node(args, env, stdio) {
  return spawn(process.execPath, args, { cwd: ROOT, env: { ...process.env, ...env }, stdio });
}

/** `done` rejects unless it exits with 0. */
export function runProgram(args, env) {
  const child = node(args, env, ['ignore', 'pipe', 'pipe']);
  let lastWords = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (lastWords = (lastWords + chunk).slice(-2000)));
  const done = once(child, 'close').then(([code]) => {
    if (code !== 0) throw new Error(`node ${args.join(' ')} exited with ${code}.\n${lastWords}`);
  });
  return { pid: child.pid, done };
}

/** A server whose first line has its address. */
export async function startProgram(args, env) {
  const child = node(args, env, ['ignore', 'pipe', 'inherit']);
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  const url = /http:\S+/.exec(line)?.[0];
  if (!url) throw new Error(`node ${args.join(' ')} gave no address.`);
  async function close() {
    child.kill();
    await exited;
  }
  return { pid: child.pid, url, close };
}

/** Empty if the process has just ended. */
function proc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** Of a process and its descendants. Proportional set size counts a shared page once, which resident size does not. */
export function megabytesOf(pid) {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((each) => [Number(each), Number(/\) \S (\d+)/.exec(proc(each, 'stat'))?.[1])]);
  const family = new Set([pid]);
  for (const member of family) for (const [child, parent] of parents) if (parent === member) family.add(child);
  // Pages of the browser's own files are shared with every other browser on the machine, so their share would drift.
  const sizes = [...family].flatMap((each) => [
    ...proc(each, 'smaps_rollup').matchAll(/^Pss_(?:Anon|Shmem):\s+(\d+)/gm),
  ]);
  return sizes.reduce((sum, [, kilobytes]) => sum + (kilobytes * 1024) / 1e6, 0);
}
