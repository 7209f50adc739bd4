// A full disk gets a plain message, and the verdict agrees with the exit code. `npm run test:soak` fills a real one.
import { playwright, writeProject } from '../support/cli.ts';
import { expect, test } from '../support/serve.ts';
import { config, lastLine, readSummary, shopEval, shopPage } from './project.ts';

test('a write that fails after the report turns the verdict red too @slow', async ({ serve }, testInfo) => {
  test.skip(process.platform !== 'linux', 'It needs /dev/full.');
  const site = await serve({ '/': shopPage('green', '$12.50') });
  const cwd = writeProject(testInfo.outputPath(), { 'playwright.config.ts': config(), ...shopEval('shop', site.url) });
  const env = { PLAYWRIGHT_LAST_RUN_OUTPUT_FILE: '/dev/full' };
  const { code, stdout, output } = await playwright(['test'], { cwd, env });
  expect(output).toContain('Cannot save the run: the disk is full.');
  expect(output).not.toContain('ENOSPC');
  expect(lastLine(stdout)).toMatch(/^FAIL: 1\/1/);
  expect([code, readSummary(cwd, 'reports').verdict]).toEqual([1, 'fail']);
});
