// Runs the real commands as a user would, in a folder of the test's own.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** This process's environment, less what Playwright and Proofrun keep in it. */
export function cleanEnv(env = {}) {
  const ours = /^(PROOFRUN_(?!BROWSER)|TEST_|PW_|PWTEST_|ANTHROPIC_|OPENAI_|FORCE_COLOR|DEBUG_COLORS)/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name))),
    NO_COLOR: '1',
    ...env,
  };
}

function node(args, { cwd = root, env } = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd, env: cleanEnv(env), maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr, output: stdout + stderr }),
    );
  });
}

/** A folder with no config of its own would find this repository's, which takes seconds to load. */
export function proofrun(args, { cwd = root, env } = {}) {
  const hasConfig = ['.', '..'].some((dir) =>
    ['ts', 'js', 'mjs'].some((end) => existsSync(join(cwd, dir, `playwright.config.${end}`))),
  );
  return node([join(root, 'dist/harness/cli/main.js'), ...args], {
    cwd,
    env: { PROOFRUN_NO_CONFIG: hasConfig ? '' : '1', ...env },
  });
}
export const playwright = (args, options) =>
  node([join(root, 'node_modules/@playwright/test/cli.js'), ...args], options);

export function writeFiles(dir, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), contents);
  }
  return dir;
}

/** A user's project in `dir`, with proofrun and Playwright linked in, that runs the specs in evals/. */
export function writeProject(dir, files) {
  writeFiles(dir, {
    'package.json': '{ "type": "module" }',
    'playwright.config.ts': `export default { workers: 1, reporter: 'proofrun/reporter', build: { external: ['**/dist/**'] } };`,
    'evals/evals.spec.ts': `import { test, loadEvals } from 'proofrun';
for (const trial of loadEvals('evals')) test(trial.title, trial.details, trial.run);`,
    ...files,
  });
  mkdirSync(join(dir, 'node_modules'), { recursive: true });
  symlinkSync(root, join(dir, 'node_modules/proofrun'), 'junction');
  symlinkSync(join(root, 'node_modules/@playwright'), join(dir, 'node_modules/@playwright'), 'junction');
  return dir;
}
