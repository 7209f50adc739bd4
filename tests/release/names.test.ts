import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { proofrun, root, writeFiles } from '../support/cli.ts';
import { expect, lost, lostKeys, test } from './saved.ts';

const FUNCTIONS = {
  proofrun: ['test', 'expect', 'loadEvals'],
  'proofrun/agent': ['observe'],
  'proofrun/reporter': ['default'],
};
const TYPES = {
  proofrun: ['ProofrunOptions', 'RunResult', 'Agent', 'ModuleContext', 'CheckContext'],
  'proofrun/agent': ['Planner', 'Turn', 'Plan', 'Action', 'Observation', 'Task'],
  'proofrun/reporter': ['ReporterOptions'],
};
const FLAGS = {
  init: '--suites',
  run: '--url --model --agent --playbook --seed --record --require --watch --approve --out --json',
  save: '--help',
  observe: '--storage-state --all --json',
  grade: '--seed --url --json',
  check: '--url --json',
  stats: '--baseline --compare --fail-on-regression --min-pass-rate --confidence --report-only --json',
  serve: '--port --host --model --agent --max-runs --url',
};

const flagsIn = (help) => [...help.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag);

function node(cwd, args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test('each entry point keeps its functions', ({ cwd }) => {
  const script = `const found = {};
for (const entry of ${JSON.stringify(Object.keys(FUNCTIONS))})
  found[entry] = Object.entries(await import(entry)).flatMap(([name, value]) => typeof value === 'function' ? name : []);
console.log(JSON.stringify(found));`;

  const found = JSON.parse(node(cwd, ['--input-type=module', '-e', script]));

  for (const [entry, names] of Object.entries(FUNCTIONS)) expect(lost(names, found[entry]), entry).toEqual([]);
});

test('each entry point keeps its types', ({ cwd }) => {
  const compilerOptions = { module: 'nodenext', noEmit: true, skipLibCheck: true, strict: true, types: [] };
  writeFiles(cwd, {
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['types.ts'] }),
    'types.ts': Object.entries(TYPES)
      .map(([entry, names]) => `export type { ${names.join(', ')} } from '${entry}';`)
      .join('\n'),
  });

  expect(node(cwd, [join(root, 'node_modules/typescript/bin/tsc')])).toBe('');
});

test('--help lists every command', async () => {
  const { stdout } = await proofrun(['--help']);
  const commands = [...stdout.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);

  expect(lost([...Object.keys(FLAGS), '--version', '--help'], [...commands, ...flagsIn(stdout)])).toEqual([]);
});

for (const [command, flags] of Object.entries(FLAGS))
  test(`${command} keeps its flags`, async () => {
    const { stdout } = await proofrun([command, '--help']);

    expect(stdout).toContain(`Usage: proofrun ${command} `);
    expect(lost(flags.split(' '), flagsIn(stdout))).toEqual([]);
  });

test('grade --json keeps its keys for a file', async ({ cwd }) => {
  const { stdout } = await proofrun(['grade', 'evals/pass.eval.yaml', 'wrong.csv', '--json'], { cwd });

  expect(lostKeys('grade-file', stdout)).toEqual([]);
});

test('an error under --json keeps its keys', async ({ cwd }) => {
  const { stdout } = await proofrun(['stats', 'absent', '--json'], { cwd });

  expect(lostKeys('error', stdout)).toEqual([]);
});
