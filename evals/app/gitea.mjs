// Finds or installs Gitea, and runs a throwaway instance of it: SQLite, loopback, a free port, no network.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const START_SECONDS = 120;
// Gitea will not run as root, which is who a container's user usually is.
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** GITEA, else one on PATH, else conda-forge's, installed in `prefix`. */
export function findGitea(prefix) {
  const { GITEA, PATH = '' } = process.env;
  if (GITEA) {
    if (existsSync(GITEA)) return resolve(GITEA);
    throw new Error(`GITEA is ${GITEA}, and there is no such file. Point it at Gitea's program, or unset it.`);
  }
  const installed = join(prefix, 'bin', 'gitea');
  const found = [...PATH.split(delimiter).map((folder) => resolve(folder, 'gitea')), installed].find(existsSync);
  if (found) return found;
  console.log(`Installing Gitea from conda-forge in ${prefix}…`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge', 'gitea'];
  const { error, status } = spawnSync('micromamba', args, { stdio: 'inherit' });
  if (status === 0) return installed;
  const cause = error ? 'micromamba is not installed' : 'micromamba could not install it';
  throw new Error(`Gitea was not found, and ${cause}. Put gitea on PATH, or set GITEA to its program.`);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const settings = (dir, port) => `
RUN_MODE = prod
WORK_PATH = ${dir}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
REQUIRE_SIGNIN_VIEW = true
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`;

async function untilHealthy(url, server, log) {
  const deadline = Date.now() + START_SECONDS * 1000;
  while (server.exitCode === null && Date.now() < deadline) {
    const response = await fetch(`${url}/api/healthz`, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
    if (response?.ok) return;
    await sleep(200);
  }
  throw new Error(`Gitea did not start within ${START_SECONDS} s. It said:\n${log.join('')}`);
}

/** Gives its address and an administrator's API token. It is stopped, and its data removed, when this process exits. */
export async function startGitea(program) {
  const dir = mkdtempSync(join(tmpdir(), 'proofrun-gitea-'));
  let server;
  process.once('exit', () => {
    server?.kill('SIGKILL');
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });

  const port = await freePort();
  const config = join(dir, 'app.ini');
  writeFileSync(config, settings(dir, port));
  if (NOBODY) for (const path of [dir, config]) chownSync(path, NOBODY.uid, NOBODY.gid);
  // conda-forge's Gitea has its own git beside it.
  const env = { PATH: [dirname(program), process.env.PATH].join(delimiter), HOME: dir };
  const options = { cwd: dir, env, ...NOBODY };
  const run = (...args) =>
    promisify(execFile)(program, ['--config', config, ...args], { ...options, timeout: START_SECONDS * 1000 });

  await run('migrate').catch((error) => {
    const hint = error.code === 'EACCES' && NOBODY ? ' Under root it runs as nobody, who must be able to read it.' : '';
    throw new Error(`Could not run ${program}.${hint}\n${error.message}${error.stdout ?? ''}`);
  });
  const user = ['--username', 'site-admin', '--email', 'site-admin@example.test', '--must-change-password=false'];
  const { stdout } = await run('admin', 'user', 'create', ...user, '--admin', '--random-password', '--access-token');
  const token = /\b[0-9a-f]{40}\b/.exec(stdout)?.[0];
  if (!token) throw new Error('Gitea made its administrator but printed no access token.');

  const log = [];
  server = spawn(program, ['--config', config, 'web'], options);
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => log.push(chunk));
  const url = `http://127.0.0.1:${port}`;
  await untilHealthy(url, server, log);
  return { url, token };
}
