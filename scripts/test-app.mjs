// `npm run test:app`: starts a real Gitea, seeds it, and runs the audit eval against it. Arguments go to Playwright.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { findGitea, startGitea } from '../evals/app/gitea.mjs';
import { seed } from '../evals/app/seed.mjs';
import { fail, root, setUp } from './setup.mjs';

// Exiting, unlike dying of a signal, lets Gitea be stopped and its data removed.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));

await setUp();
try {
  const gitea = await startGitea(findGitea(join(root, '.cache/gitea')));
  console.log(`Gitea is at ${gitea.url}. Seeding pull requests…`);
  const password = randomUUID();
  await seed(gitea, password);

  const env = { ...process.env, GITEA_URL: gitea.url, GITEA_TOKEN: gitea.token, GITEA_PASSWORD: password };
  const args = ['node_modules/@playwright/test/cli.js', 'test', '-c', 'evals/app', ...process.argv.slice(2)];
  // Not synchronous: Gitea's log has to be read meanwhile, or it blocks on a full pipe.
  const tests = spawn(process.execPath, args, { cwd: root, env, stdio: 'inherit' });
  process.once('exit', () => tests.kill('SIGINT'));
  const [code] = await once(tests, 'exit');
  process.exit(code ?? 1);
} catch (error) {
  fail(error.message);
}
