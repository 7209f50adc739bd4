// Installs the package outside the checkout, as a user would. It needs the npm registry.
import { exec } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test as base, expect } from '@playwright/test';
import { cleanEnv, root, writeFiles } from '../support/cli.ts';

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  dir: async ({}, use) => {
    const dir = mkdtempSync(join(tmpdir(), 'proofrun user '));
    await use(dir);
    rmSync(dir, { recursive: true });
  },
});
test.setTimeout(400_000);

const playwrightVersion = JSON.parse(readFileSync(join(root, 'node_modules/playwright/package.json'), 'utf8')).version;
const install = (source) =>
  `npm install -D --prefer-offline --no-audit --engine-strict "${source}" @playwright/test@${playwrightVersion}`;

function sh(command, cwd) {
  const env = Object.fromEntries(
    Object.entries(cleanEnv()).filter(([name]) => !/^npm_(config_(local_)?prefix|package|lifecycle)/.test(name)),
  );
  return new Promise((resolve, reject) =>
    exec(command, { cwd, env }, (error, stdout, stderr) =>
      error ? reject(new Error(`${command}\n${stdout}${stderr}`)) : resolve(stdout),
    ),
  );
}

function expectReport(dir, id) {
  const summary = JSON.parse(readFileSync(join(dir, 'reports/summary.json'), 'utf8'));
  expect(summary).toMatchObject({ verdict: 'pass', evals: [{ id, source: 'scripted', passed: 1 }] });
  expect(readFileSync(join(dir, 'reports/allure/index.html'), 'utf8')).toContain('<html');
}

test('from a tarball, into a CommonJS project that has a Playwright suite already @slow', async ({ dir }) => {
  const config = `module.exports = { testDir: './e2e', reporter: 'line' };\n`;
  writeFiles(dir, {
    'package.json': '{ "name": "theirs", "private": true }',
    'playwright.config.js': config,
    'e2e/sum.spec.js': `const { test, expect } = require('@playwright/test');\ntest('sum', () => expect(1 + 1).toBe(2));`,
  });
  const tarball = (await sh(`npm pack --silent --ignore-scripts --pack-destination "${dir}"`, root))
    .trim()
    .split('\n')
    .at(-1);
  await sh(install(`./${tarball}`), dir);

  const said = await sh('npx proofrun init --suites', dir);
  expect(readFileSync(join(dir, 'playwright.config.js'), 'utf8')).toBe(config);
  const next = /^Next: (.*)$/m.exec(said)[1];
  await sh(next, dir);
  expectReport(dir, 'first');
  expect(readFileSync(join(dir, 'reports/junit.xml'), 'utf8')).toContain('sum.spec.js › sum');
  expect(existsSync(join(dir, 'node_modules/proofrun/dist/eval.schema.json'))).toBe(true);

  await sh('npx playwright test -c proofrun-suites --project correctness -g " invoices( |$)"', dir);
  expectReport(dir, 'invoices');
});

test('from a git URL, into a new ESM project @slow', async ({ dir }) => {
  writeFiles(dir, { 'package.json': '{ "name": "theirs", "private": true, "type": "module" }' });
  await sh(install(`git+${pathToFileURL(root).href.replace(/\/$/, '')}`), dir);
  await sh('npx proofrun init', dir);
  await sh('npx playwright test', dir);
  expectReport(dir, 'first');
});
