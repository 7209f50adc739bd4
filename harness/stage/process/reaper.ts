// Cleans up even if this process is killed. A small shell waits for its pipe from us to close, and then runs a script.
import { spawn } from 'node:child_process';

/** `script` gets `argument` as $1. Returns a function that cancels the script. This does nothing on Windows. */
export function runIfKilled(script: string, argument: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  // The shell is detached, so that a Ctrl-C sent to our process group does not end it too.
  const reaper = spawn('/bin/sh', ['-c', `read -r done || { ${script}; }`, 'sh', argument], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  reaper.on('error', () => undefined).stdin.on('error', () => undefined);
  reaper.unref();
  return () => void reaper.stdin.end('done\n');
}
