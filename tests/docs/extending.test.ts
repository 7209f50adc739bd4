// The examples in docs/extending.md, added to a copy of the source as the page says, and run.
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { cleanEnv, root, writeFiles } from '../support/cli.ts';
import { expect, test } from '../support/model-test.ts';
import { call, inTurn } from '../support/model.ts';

const EXAMPLE = /^```ts title="(.*)"\n([^]*?)^```\n\nAdd `(\w+)` to `(\w+)` in `(.*)`\./gm;

function extendedCopy(dir) {
  for (const name of ['agent', 'harness', 'sandbox', 'scripts', 'package.json', 'tsconfig.json'])
    cpSync(join(root, name), join(dir, name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(dir, 'node_modules'), 'junction');
  const examples = [...readFileSync(join(root, 'docs/extending.md'), 'utf8').matchAll(EXAMPLE)];
  expect(examples).toHaveLength(4);
  for (const [, file, code, name, list, listFile] of examples) {
    const listed = readFileSync(join(dir, listFile), 'utf8').replace(
      new RegExp(`const ${list}\\b.* = [[{]`),
      `$&${name},`,
    );
    const from = `./${posix.relative(dirname(listFile), file)}`;
    writeFiles(dir, { [file]: code, [listFile]: `import { ${name} } from '${from}';\n${listed}` });
  }
  return dir;
}

test('a new action, scorer, provider and site each take one file and one entry in a list @slow', async ({ model }) => {
  const cwd = extendedCopy(test.info().outputPath());
  const node = (args, env) =>
    promisify(execFile)(process.execPath, args, { cwd, env: cleanEnv(env) }).catch((failure) => failure);
  const [types] = await Promise.all([
    node(['node_modules/typescript/bin/tsc', '--noEmit']),
    node(['scripts/build.mjs']),
  ]);
  expect(types.stdout).toBe('');

  const { startSandbox } = await import(pathToFileURL(join(cwd, 'dist/sandbox/server.js')).href);
  const sandbox = await startSandbox();
  const server = await model(
    inTurn(
      (seen) => call('pair', { first: seen.control('Peru'), second: seen.control('Lima') }),
      (seen) => call('download', { target: seen.control('Answers') }),
      call('finish', { status: 'success', summary: 'Matched.' }),
    ),
  );
  writeFiles(cwd, {
    'quiz.eval.yaml': stringify({
      task: { goal: 'Match Peru with its capital, and download the answers.', url: `${sandbox.url}/quiz` },
      expect: { behaviour: [{ requested: { url: '/quiz/answer', body: 'Peru:Lima' } }] },
    }),
  });
  const env = { ACME_BASE_URL: server.env.OPENAI_BASE_URL, ACME_API_KEY: server.env.OPENAI_API_KEY };
  const run = await node(['dist/harness/cli/main.js', 'run', 'quiz', '--model', 'acme:small', '--json'], env);
  await sandbox.close();

  expect(run.stderr).toContain('pair button "Peru" with button "Lima"');
  const { checks, ...result } = JSON.parse(run.stdout);
  expect(result).toMatchObject({ agent: 'acme:small', outcome: 'fail', falseSuccess: true });
  const outcomes = Object.fromEntries(checks.map(({ name, outcome }) => [name, outcome]));
  expect(outcomes).toEqual({ status: 'pass', requested: 'pass', archive: 'fail' });
});
