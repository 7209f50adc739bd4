// Runs a command, reads its lines within limits, and ends it with everything that it started.
import { execFileSync, spawn } from 'node:child_process';
import { HarnessError } from '../../agent/contract/errors.ts';
import { orGiveUp } from './guards/cleanup.ts';
import { afterOurDeath } from './guards/reaper.ts';

const MAX_STDOUT = 32_000_000;
const MAX_LINES = 10_000;
const KEPT_STDERR = 1_000_000;
const DRAIN_MS = 2000;

export interface Running {
  /** Each line of stdout that is not blank, until the command exits. Throws a Flood past the limits. */
  lines: AsyncGenerator<string>;
  exited: Promise<number | string>;
  /** Returns the end of stderr. */
  kill(): Promise<{ text: string; cut: boolean }>;
}

export class Flood extends Error {}

/** Children that have left the process group can be found only through their parents. */
function descendants(root: number): number[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8', timeout: 5000 });
  const pairs = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const found = new Set([root]);
  for (const parent of found) for (const [pid, ppid] of pairs) if (pid && ppid === parent) found.add(pid);
  return [...found];
}

function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Once the command has exited, its id may be another program's, so only its group is safe to signal. */
function killTree(pid: number, alive: boolean): void {
  if (process.platform === 'win32') {
    if (alive) unlessGone(() => execFileSync('taskkill', ['/pid', String(pid), '/T', '/F'], { stdio: 'ignore' }));
    return;
  }
  const family = (alive && unlessGone(() => descendants(pid))) || [];
  for (const id of [-pid, ...family]) unlessGone(() => process.kill(id, 'SIGKILL'));
}

async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  let size = 0;
  let count = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > MAX_STDOUT) throw new Flood(`more than ${MAX_STDOUT / 1e6} MB`);
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      if (++count > MAX_LINES) throw new Flood(`more than ${MAX_LINES} lines`);
      if (line.trim()) yield line.trim();
    }
  }
  if (rest.trim()) yield rest.trim();
}

export async function startCommand(command: string, input: string, env: Record<string, string>): Promise<Running> {
  const child = spawn(command, {
    shell: true,
    detached: process.platform !== 'win32',
    windowsHide: true,
    env: { ...process.env, ...env },
  });
  const pid = await new Promise<number>((resolve, reject) => {
    child.on('spawn', () => (child.pid ? resolve(child.pid) : undefined));
    child.on('error', ({ message }) => reject(new HarnessError(`Cannot start the agent "${command}": ${message}`)));
  });
  const callOffReaper = afterOurDeath('kill -s KILL -- "-$1"', String(pid));
  const closed = new Promise((resolve) => child.stderr.once('close', resolve));
  let alive = true;
  const exited = new Promise<number | string>((resolve) =>
    child.once('exit', (code, signal) => {
      alive = false;
      // A child that it left behind would hold stdout open for ever.
      killTree(pid, alive);
      resolve(code ?? signal ?? 0);
    }),
  );

  let stderr = '';
  let cut = false;
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr += chunk;
    if (stderr.length > 2 * KEPT_STDERR) [stderr, cut] = [stderr.slice(-KEPT_STDERR), true];
  });
  // An agent need not read its input.
  child.stdin.on('error', () => undefined).end(input);

  return {
    lines: linesOf(child.stdout.setEncoding('utf8')),
    exited,
    async kill() {
      if (alive) killTree(pid, alive);
      await orGiveUp(Promise.all([exited, closed]), DRAIN_MS);
      callOffReaper();
      child.stdout.destroy();
      child.stderr.destroy();
      return { text: stderr, cut };
    },
  };
}
