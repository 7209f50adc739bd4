// Lists the processes in the soak test's own namespace, all of which it started.
import { readdirSync, readFileSync } from 'node:fs';

function describe(pid) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
    const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
    return state === 'Z' ? [] : { pid, parent: Number(parent), command };
  } catch {
    // The process has just ended.
    return [];
  }
}

export function otherProcesses() {
  const pids = readdirSync('/proc').map(Number);
  return pids.filter((pid) => pid > 1).flatMap(describe);
}

export const workersOf = (runner) =>
  otherProcesses().filter(({ parent, command }) => parent === runner.pid && /worker/i.test(command));

export const browsers = () =>
  otherProcesses().filter(({ command }) => command.includes('--remote-debugging-pipe') && !command.includes('--type='));
