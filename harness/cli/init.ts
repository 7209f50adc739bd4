// `proofrun init`: adds a first eval to a new or an existing Playwright project. It never overwrites a file.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import { writeAtomically } from '../trial/store/disk.ts';
import { configIn, playwrightCli } from './playwright-config.ts';

const FIRST_EVAL = ['first.eval.yaml', 'first.playbook.yaml', 'first.csv', 'first.html', 'first.mjs'];
const SUITES = 'proofrun-suites';
const LIST_MS = 120_000;

const packageRoot = dirname(createRequire(import.meta.url).resolve('proofrun/package.json'));
const readStarter = (name: string): string => readFileSync(new URL(`starter/${name}.txt`, import.meta.url), 'utf8');

function add(file: string, contents: string): void {
  if (existsSync(file)) return console.log(`Kept    ${file}, which was there already`);
  writeAtomically(file, contents);
  console.log(`Added   ${file}`);
}

/** Asks Playwright for the project's config and tests. Returns undefined if Playwright cannot load the config. */
function listTests(): JSONReport | undefined {
  const dir = mkdtempSync(join(tmpdir(), 'proofrun-'));
  const file = join(dir, 'list.json');
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: file };
  spawnSync(process.execPath, [playwrightCli(), 'test', '--list', '--reporter=json'], { env, timeout: LIST_MS });
  const report = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as JSONReport) : undefined;
  rmSync(dir, { recursive: true });
  return report;
}

/** Adds the test file to the testDir of the user's Chromium project, and prints what is left for the user to do. */
function addToExistingProject(config: string): void {
  const projects = listTests()?.config.projects ?? [];
  const { testDir = '.' } = projects.find(({ name }) => /chrom/i.test(name)) ?? projects.at(-1) ?? {};
  const file = join(relative('.', testDir) || 'evals', 'evals.spec.ts');
  add(file, readStarter('evals.spec.ts'));
  const isListed = listTests()?.suites.some((suite) => suite.file.endsWith('evals.spec.ts'));
  const hasReporter = readFileSync(config, 'utf8').includes('proofrun/reporter');
  console.log(`Kept    ${config}, unchanged`);
  if (!isListed)
    console.log(`\nPlaywright does not list ${file}. Move or rename it to suit testDir and testMatch in ${config}.`);
  if (!hasReporter)
    console.log(`\nFor the Allure report on every run, add ['proofrun/reporter'] to \`reporter\` in ${config}.`);
  console.log(`\nNext: npx playwright test${hasReporter ? '' : ' --reporter=proofrun/reporter'}`);
}

/** The suites are copied into the project, because Playwright does not load TypeScript from node_modules. */
function copySuites(): void {
  if (existsSync(SUITES)) return console.log(`Kept    ${SUITES}/, which was there already`);
  for (const folder of ['evals', 'adversarial', 'ground-truth'])
    for (const entry of readdirSync(join(packageRoot, folder), { recursive: true, withFileTypes: true })) {
      const source = join(entry.parentPath, entry.name);
      // The test files are renamed, so that the project's own config does not run them.
      const copy = join(SUITES, relative(packageRoot, source)).replace(/evals\.spec\.ts$/, 'suite.ts');
      if (entry.isFile()) writeAtomically(copy, readFileSync(source));
    }
  writeAtomically(join(SUITES, 'package.json'), '{ "private": true, "type": "module" }\n');
  writeAtomically(join(SUITES, 'playwright.config.ts'), readStarter('suites.config.ts'));
  console.log(`Added   ${SUITES}/. Run them with: npx playwright test -c ${SUITES}`);
}

export function init({ suites, ci }: { suites?: boolean; ci?: boolean }): void {
  const installed = existsSync('node_modules/proofrun') ? 'node_modules/proofrun' : packageRoot;
  const schemas = relative('evals', join(installed, 'dist')).replaceAll('\\', '/');
  for (const name of FIRST_EVAL) add(join('evals', name), readStarter(name).replace('SCHEMAS', schemas));
  if (!existsSync('reports')) add(join('reports', '.gitignore'), '*\n');
  if (suites) copySuites();
  if (ci) add(join('.github', 'workflows', 'evals.yml'), readStarter('evals.yml'));

  const config = configIn('.');
  if (config) {
    addToExistingProject(config);
  } else {
    add(join('evals', 'evals.spec.ts'), readStarter('evals.spec.ts'));
    add('playwright.config.ts', readStarter('playwright.config.ts'));
    console.log('\nNext: npx playwright test');
  }
}
