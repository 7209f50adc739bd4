// Runs a command, reads its lines within limits, and kills it along with every process that it started.
import { execFileSync, spawn } from 'node:child_process';
import { HarnessError } from '../../agent/contract/errors.ts';
import { orUndefined, withTimeout } from '../stage/cleanup.ts';
import { runIfKilled } from '../stage/process/reaper.ts';

const MAX_STDOUT = 32_000_000;
const MAX_LINES = 10_000;
const KEPT_STDERR = 1_000_000;
const DRAIN_MS = 2000;

export interface RunningCommand {
  /** Yields each line of stdout that is not blank. It throws TooMuchOutput if the command prints too much. */
  lines: AsyncGenerator<string>;
  /** Resolves to the exit code, or to the name of the signal that ended the command. */
  exited: Promise<number | string>;
  /** Kills the command and returns its stderr. `cut` is true if the start of that text was dropped. */
  kill(): Promise<{ text: string; cut: boolean }>;
}

export class TooMuchOutput extends Error {}

/** Follows parent ids, because that is the only way to find a child that has left the process group. */
function listProcessTree(root: number): number[] {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8', timeout: 5000 });
  const pairs = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const found = new Set([root]);
  for (const parent of found) for (const [pid, ppid] of pairs) if (pid && ppid === parent) found.add(pid);
  return [...found];
}

/** After the command exits, another program may get its id. Only its process group is then safe to kill. */
function killTree(pid: number, alive: boolean): void {
  if (process.platform === 'win32') {
    if (alive) orUndefined(() => execFileSync('taskkill', ['/pid', String(pid), '/T', '/F'], { stdio: 'ignore' }));
    return;
  }
  const tree = (alive && orUndefined(() => listProcessTree(pid))) || [];
  for (const id of [-pid, ...tree]) orUndefined(() => process.kill(id, 'SIGKILL'));
}

async function* readLines(chunks: AsyncIterable<string>, mayPrintAnything: () => boolean): AsyncGenerator<string> {
  let rest = '';
  let size = 0;
  let count = 0;
  for await (const chunk of chunks) {
    // Only the length of one line is limited then.
    if (mayPrintAnything()) [size, count] = [rest.length, -Infinity];
    size += chunk.length;
    if (size > MAX_STDOUT) throw new TooMuchOutput(`more than ${MAX_STDOUT / 1e6} MB`);
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      if (++count > MAX_LINES) throw new TooMuchOutput(`more than ${MAX_LINES} lines`);
      if (line.trim()) yield line.trim();
    }
  }
  if (rest.trim()) yield rest.trim();
}

interface CommandOptions {
  input: string;
  env: NodeJS.ProcessEnv;
  mayPrintAnything: () => boolean;
}

export async function startCommand(
  command: string,
  { input, env, mayPrintAnything }: CommandOptions,
): Promise<RunningCommand> {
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
  const cancelReaper = runIfKilled('kill -s KILL -- "-$1"', String(pid));
  const closed = new Promise((resolve) => child.stderr.once('close', resolve));
  let alive = true;
  const exited = new Promise<number | string>((resolve) =>
    child.once('exit', (code, signal) => {
      alive = false;
      // A child that the command left running would keep stdout open for ever.
      killTree(pid, alive);
      resolve(code ?? signal ?? 0);
    }),
  );

  let stderr = '';
  let cut = false;
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
    stderr += chunk;
    if (stderr.length <= 2 * KEPT_STDERR) return;
    stderr = stderr.slice(-KEPT_STDERR);
    cut = true;
  });
  // Writing fails if the agent exits without reading its input, which it may do.
  child.stdin.on('error', () => undefined).end(input);

  return {
    lines: readLines(child.stdout.setEncoding('utf8'), mayPrintAnything),
    exited,
    async kill() {
      if (alive) killTree(pid, alive);
      await withTimeout(Promise.all([exited, closed]), DRAIN_MS);
      cancelReaper();
      child.stdout.destroy();
      child.stderr.destroy();
      return { text: stderr, cut };
    },
  };
}
