// `npm run test:soak`: runs many trials while it kills processes, fills a disk and damages files, and checks the results.
import { spawnSync } from 'node:child_process';
import { Command } from 'commander';
import { wholeNumber } from './options.mjs';
import { root } from './setup.mjs';

const options = new Command('npm run test:soak --')
  .option('--trials <count>', 'how many trials to run', wholeNumber, 2000)
  .option('--faults <count>', 'how many faults to inject', wholeNumber, 100)
  .option('--seed <number>', 'another seed gives other faults at other moments', wholeNumber, 1)
  .option('--workers <count>', 'how many browsers run trials at once', wholeNumber, 2)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts();

// In namespaces of its own, the test can see and kill only its own processes, and no one else sees its disk.
const namespaces = ['--map-root-user', '--mount', '--pid', '--mount-proc', '--kill-child'];
const soak = [process.execPath, 'tests/soak/main.mjs', JSON.stringify(options)];
const { status, error } = spawnSync('unshare', [...namespaces, ...soak], { cwd: root, stdio: 'inherit' });
if (error) console.error(`The soak test needs Linux and its unshare command: ${error.message}`);
process.exit(status ?? 2);
