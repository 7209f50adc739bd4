import { playwright, proofrun, writeFiles } from '../support/cli.ts';
import { expect, lostKeys, read, site, test } from './saved.ts';

const SETTINGS = 'model agent planner label effort instructions record require budget screenshots guardNetwork';

test("run --json and a command agent's input line keep their keys", async ({ cwd, serve }) => {
  const { url } = await serve(site);
  const args = ['run', 'evals/wrong-cell.eval.yaml', '--agent', 'node agent.mjs', '--url', url, '--json'];

  const { stdout } = await proofrun(args, { cwd, env: { KEEP_INPUT: 'input.json' } });

  expect(lostKeys('run', stdout)).toEqual([]);
  expect(lostKeys('agent-input', read(cwd, 'input.json'))).toEqual([]);
});

test('check --json keeps its keys', async ({ cwd, serve }) => {
  const { url } = await serve(site);

  const { stdout } = await proofrun(['check', 'evals/pass.eval.yaml', '--url', url, '--json'], { cwd });

  expect(lostKeys('check', stdout)).toEqual([]);
});

test('observe --json keeps its keys', async ({ cwd, serve }) => {
  const { url } = await serve(site);

  const { stdout } = await proofrun(['observe', `${url}/plans`, '--json'], { cwd });

  expect(lostKeys('observe', stdout)).toEqual([]);
});

test('the proofrun option takes every key that it took, and refuses an unknown one', async ({ cwd }) => {
  writeFiles(cwd, {
    'evals/option.spec.ts': `import { test } from 'proofrun';
for (const keys of ['${SETTINGS}', 'unheardOf'])
  test.describe(keys, () => {
    test.use({ proofrun: Object.fromEntries(keys.split(' ').map((key) => [key, undefined])) });
    test('starts', ({ agent }) => {});
  });`,
  });

  const { stdout } = await playwright(['test', 'option.spec.ts', '--reporter=json'], { cwd });

  const [known, unknown] = JSON.parse(stdout).suites[0].suites.map(({ specs }) => specs[0].tests[0].results[0]);
  expect(known).toMatchObject({ status: 'passed', errors: [] });
  expect(unknown.error.message).toContain('unheardOf');
});
