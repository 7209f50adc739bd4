// Cleans up after us even if we are killed: a small shell waits for our end of a pipe to close.
import { spawn } from 'node:child_process';

/** `script` gets `argument` as $1. Returns the function that calls it off. Windows has no such shell. */
export function afterOurDeath(script: string, argument: string): () => void {
  if (process.platform === 'win32') return () => undefined;
  // Detached, so that a Ctrl-C aimed at our process group does not take it along.
  const reaper = spawn('/bin/sh', ['-c', `read -r done || { ${script}; }`, 'sh', argument], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  reaper.on('error', () => undefined).stdin.on('error', () => undefined);
  reaper.unref();
  return () => void reaper.stdin.end('done\n');
}
