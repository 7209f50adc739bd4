// Writes small command agents for tests.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { listening, test } from '../stage/staging.ts';

export function commandOf(source) {
  const file = test.info().outputPath(`agent-${Math.random()}.mjs`);
  writeFileSync(file, `const say = (message) => console.log(JSON.stringify(message));\n${source}`);
  return `node "${file}"`;
}

/** Returns source code that starts a child which never exits. `ended` resolves when the child is killed. */
export async function lingeringChild(options = {}) {
  const server = createServer();
  const child = `require('net').connect(${await listening(server)}, '127.0.0.1', () => console.log('up')); setInterval(String, 1000)`;
  const started = once(server, 'connection');
  return {
    source: `await new Promise(async (up) => (await import('node:child_process')).spawn(process.execPath, ['-e', ${JSON.stringify(child)}], ${JSON.stringify(options)}).stdout.on('data', up));`,
    started,
    ended: started.then(([socket]) => new Promise((done) => socket.on('error', String).on('close', done).resume())),
  };
}
