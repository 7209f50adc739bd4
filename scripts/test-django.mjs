// `npm run test:django`: runs six evals against Django's admin, then repairs them after a redesign and after a bug.
// `-- --times 20` runs only the evals, that many times in a row.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { parseArgs } from 'node:util';
import { installDjango, startShop } from '../tests/django/shop.mjs';
import { fail, root, setUp } from './setup.mjs';

// Exiting, unlike dying of a signal, lets Django be stopped and its data removed.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));

function runProject(...args) {
  const command = ['node_modules/@playwright/test/cli.js', 'test', '-c', 'tests/django', '--project', ...args];
  const { status } = spawnSync(process.execPath, command, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

try {
  const { times } = parseArgs({ options: { times: { type: 'string' } } }).values;
  if (!/^[1-9]\d*$/.test(times ?? '1')) throw new Error(`--times is "${times}". Give a whole number from 1.`);
  await setUp();
  installDjango();
  process.env.SHOP_PASSWORD = randomUUID();
  process.env.SHOP_URL = (await startShop()).url;
  for (let round = 1; round <= Number(times ?? 1); round++) {
    console.log(`Run ${round} of ${times ?? 1}, against ${process.env.SHOP_URL}`);
    runProject('evals');
  }
  if (times === undefined) runProject('repair', '--reporter', 'list');
  process.exit(0);
} catch (error) {
  fail(error.message);
}
