// The benchmark imports the product's inner modules, and nothing else would notice one of them moving.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';

test('the benchmark loads all its parts', () => {
  const main = fileURLToPath(new URL('../../bench/main.mjs', import.meta.url));
  expect(execFileSync(process.execPath, [main, '--help'], { encoding: 'utf8' })).toContain('"observe"');
});
