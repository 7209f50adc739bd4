// Installs Django under .cache/, and starts the shop.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const VENV = fileURLToPath(new URL('../../.cache/django', import.meta.url));
const PYTHON = join(VENV, 'bin/python');

export const EVALS = ['create', 'edit', 'search', 'paging', 'bulk-action', 'validation'];

export function installDjango() {
  if (existsSync(join(VENV, 'bin/django-admin'))) return;
  execFileSync('python3', ['-m', 'venv', VENV], { stdio: 'inherit' });
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', 'django==5.2.*'], { stdio: 'inherit' });
}

/** `changes` may name `redesign` and `bug`. The password is that of SHOP_PASSWORD. */
export async function startShop(...changes) {
  const data = mkdtempSync(join(tmpdir(), 'proofrun-django-'));
  const log = join(data, 'log.txt');
  const server = spawn(PYTHON, ['-B', fileURLToPath(new URL('serve.py', import.meta.url)), data], {
    env: { ...process.env, SHOP_CHANGES: changes.join() },
    stdio: ['ignore', 'pipe', openSync(log, 'w')],
  });
  function stop() {
    server.kill();
    rmSync(data, { recursive: true, force: true });
  }
  process.once('exit', stop);
  const [url] = await Promise.race([once(createInterface(server.stdout), 'line'), once(server, 'exit')]);
  if (typeof url !== 'string') throw new Error(`Django did not start:\n${readFileSync(log, 'utf8')}`);
  return { url, stop };
}
