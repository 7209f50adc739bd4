// `proofrun init`: adds a first eval to a new or an existing Playwright project, and changes nothing that is there.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import { writeAtomically } from '../run/disk.ts';
import { configIn, playwrightCli } from './playwright-config.ts';

const FIRST_EVAL = ['first.eval.yaml', 'first.playbook.yaml', 'first.csv', 'first.html', 'first.mjs'];
const SUITES = 'proofrun-suites';
const LIST_SECONDS = 120;

const packageRoot = dirname(createRequire(import.meta.url).resolve('proofrun/package.json'));
const slashed = (path: string): string => path.replaceAll('\\', '/');
const starter = (name: string): string => readFileSync(new URL(`starter/${name}.txt`, import.meta.url), 'utf8');

function add(file: string, contents: string | Buffer): void {
  if (existsSync(file)) return console.log(`Kept    ${file}, which was there already`);
  writeAtomically(file, contents);
  console.log(`Added   ${file}`);
}

/** The config as Playwright itself reads it, or undefined if it cannot. */
function listTests(): JSONReport | undefined {
  const dir = mkdtempSync(join(tmpdir(), 'proofrun-'));
  const file = join(dir, 'list.json');
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: file };
  spawnSync(process.execPath, [playwrightCli(), 'test', '--list', '--reporter=json'], {
    env,
    timeout: LIST_SECONDS * 1000,
  });
  const report = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as JSONReport) : undefined;
  rmSync(dir, { recursive: true });
  return report;
}

/** Puts the test file where their config looks, and returns what is left for them to do. */
function joinSuite(config: string): string[] {
  const projects = listTests()?.config.projects ?? [];
  const { testDir = '.' } = projects.find(({ name }) => /chrom/i.test(name)) ?? projects.at(-1) ?? {};
  const file = join(relative('.', testDir) || 'evals', 'evals.spec.ts');
  add(file, starter('evals.spec.ts'));
  const found = listTests()?.suites.some((suite) => suite.file.endsWith('evals.spec.ts'));
  const reports = readFileSync(config, 'utf8').includes('proofrun/reporter');
  return [
    `Kept    ${config}, unchanged`,
    ...(found
      ? []
      : [`\nPlaywright does not list ${file}. Move or rename it to suit testDir and testMatch in ${config}.`]),
    ...(reports
      ? []
      : [`\nFor the Allure report on every run, add ['proofrun/reporter'] to \`reporter\` in ${config}.`]),
    `\nNext: npx playwright test${reports ? '' : ' --reporter=proofrun/reporter'}`,
  ];
}

/** Playwright will not load TypeScript from node_modules, so the suites are copied out. The sandbox stays there. */
function copySuites(): void {
  if (existsSync(SUITES)) return console.log(`Kept    ${SUITES}/, which was there already`);
  for (const folder of ['evals', 'adversarial', 'ground-truth'])
    for (const entry of readdirSync(join(packageRoot, folder), { recursive: true, withFileTypes: true })) {
      const source = join(entry.parentPath, entry.name);
      // Under another name, the project's own config does not take these for its tests.
      const copy = join(SUITES, relative(packageRoot, source)).replace(/evals\.spec\.ts$/, 'suite.ts');
      if (entry.isFile()) writeAtomically(copy, readFileSync(source));
    }
  writeAtomically(join(SUITES, 'package.json'), '{ "private": true, "type": "module" }\n');
  writeAtomically(join(SUITES, 'playwright.config.ts'), starter('suites.config.ts'));
  console.log(`Added   ${SUITES}/. Run them with: npx playwright test -c ${SUITES}`);
}

export function init({ suites }: { suites?: boolean }): 0 {
  const installed = existsSync('node_modules/proofrun') ? 'node_modules/proofrun' : packageRoot;
  const schemas = slashed(relative('evals', join(installed, 'dist')));
  for (const name of FIRST_EVAL) add(join('evals', name), starter(name).replace('SCHEMAS', schemas));
  if (!existsSync('reports')) add(join('reports', '.gitignore'), '*\n');
  if (suites) copySuites();

  const config = configIn('.');
  if (config) {
    console.log(joinSuite(config).join('\n'));
  } else {
    add(join('evals', 'evals.spec.ts'), starter('evals.spec.ts'));
    add('playwright.config.ts', starter('playwright.config.ts'));
    console.log('\nNext: npx playwright test');
  }
  return 0;
}
