// Which tests a run holds, and what a run with none of them reports.
import { execFileSync } from 'node:child_process';
import { expect, test } from '@playwright/test';
import { playwright, writeFiles, writeProject } from '../support/cli.ts';
import { lastLine, readText, shopEval } from '../report/project.ts';

test('a mistyped -g keeps the last report, and is not a pass', async () => {
  const cwd = writeProject(test.info().outputPath(), { ...shopEval('a', '/'), 'reports/summary.md': 'earlier' });
  const { code, stdout } = await playwright(['test', '-g', 'mistyped'], { cwd });
  expect([code, lastLine(stdout)]).toEqual([1, expect.stringMatching(/^INCONCLUSIVE: no test matched/)]);
  expect(readText(cwd, 'reports/summary.md')).toBe('earlier');
});

test('--only-changed picks the evals whose included steps have changed, and no others', async () => {
  const testFile = (name) => `import { test, loadEvals } from 'proofrun';
for (const trial of loadEvals('evals/${name}.eval.yaml')) test(trial.title, trial.details, trial.run);`;
  const cwd = writeProject(test.info().outputPath(), {
    ...shopEval('changed', '/'),
    ...shopEval('same', '/'),
    'evals/changed.playbook.yaml': 'steps: [{ include: ../shared/in.steps.yaml }]',
    'evals/evals.spec.ts': testFile('changed'),
    'evals/same.spec.ts': testFile('same'),
    'shared/in.steps.yaml': '[]',
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.test', ...args], { cwd });
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'First');
  writeFiles(cwd, { 'shared/in.steps.yaml': '[{ action: back }]' });
  const { stdout } = await playwright(['test', '--list', '--only-changed'], { cwd });
  expect(stdout).toMatch(/› changed\nTotal: 1 test/);
});
