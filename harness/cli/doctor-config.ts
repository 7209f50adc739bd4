// Has Playwright load a config and list its tests, for `proofrun doctor`. No test runs and no webServer starts.
import { spawnSync } from 'node:child_process';
import { dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { HarnessError } from '../../agent/contract/errors.ts';
import { parseJson } from '../../agent/contract/json.ts';
import type { Listing } from './doctor-reporter.ts';
import { playwrightCli } from './playwright-config.ts';

const LOAD_SECONDS = 120;

export function listTests(config: string): Listing {
  const reporter = fileURLToPath(new URL('./doctor-reporter.js', import.meta.url));
  const args = [playwrightCli(), 'test', '--list', '--pass-with-no-tests', '-c', config, '--reporter', reporter];
  const { output, stderr, error } = spawnSync(process.execPath, args, {
    cwd: dirname(config),
    encoding: 'utf8',
    // The reporter writes to the last of these, so nothing that the config prints can mix with the listing.
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    timeout: LOAD_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  const listing = parseJson(output?.[3] ?? '') as Listing | undefined;
  if (listing) return listing;
  const cause = error ? `It gets ${LOAD_SECONDS} s. ${error.message}` : stderr.split(/\n\s+at /)[0];
  throw new HarnessError(`${relative('.', config)} did not load. ${cause}`);
}
