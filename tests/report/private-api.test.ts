// Fails if Playwright stops honouring the private reporter calls that Proofrun relies on.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { playwright, root, writeProject } from '../support/cli.ts';
import { config, lastLine } from './project.ts';

const PROBE = `import { PrivateReporterApi } from '${pathToFileURL(join(root, 'dist/harness/playwright/reporter-private.js')).href}';
export default class extends PrivateReporterApi {
  calls = [];
  configure(config) { this.calls.push('configure ' + typeof config.version); }
  beginRun(suite) { this.calls.push('run of ' + suite.allTests().length); }
  beginBlob(shard) { this.calls.push('shard ' + shard.current + '/' + shard.total); }
  onTestBegin() { this.calls.push('test'); }
  async onExit() { console.log(JSON.stringify(this)); }
}`;

function project() {
  const cwd = writeProject(test.info().outputPath(), {
    'playwright.config.ts': config({ reporter: [['blob'], ['./probe.js']] }),
    'probe.js': PROBE,
    'evals/evals.spec.ts': "import { test } from '@playwright/test';\ntest('a', () => {});\ntest('b', () => {});",
  });
  return async (...args) => JSON.parse(lastLine((await playwright(args, { cwd })).stdout));
}

test('a reporter is told that Playwright is only listing tests', async () => {
  expect(await project()('test', '--list', '--reporter=./probe.js')).toMatchObject({
    isListing: true,
    isMerging: false,
  });
});

test('a reporter is told of a merge, and of each shard before its tests @slow', async () => {
  const run = project();
  const shard = await run('test', '--shard=2/2');
  expect(shard).toEqual({ isListing: false, isMerging: false, calls: ['configure string', 'run of 1', 'test'] });
  const merge = await run('merge-reports', '--reporter=./probe.js', 'blob-report');
  const calls = ['configure string', 'run of 1', 'shard 2/2', 'test'];
  expect(merge).toEqual({ isListing: false, isMerging: true, calls });
});
