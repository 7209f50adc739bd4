import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { proofrun } from '../support/cli.ts';
import { expect, output, read, recordsIn, RUN, test, V1 } from './saved.ts';

test('stats gives a saved run the summary that it had', async ({ cwd }) => {
  const { code, stdout } = await proofrun(['stats', 'saved', '--json'], { cwd });

  expect(JSON.parse(stdout)).toMatchObject(output('stats'));
  expect(code).toBe(2);
});

const EXIT_CODES = {
  'evals/pass': 0,
  'evals/wrong-cell': 1,
  'evals/error': 2,
  'evals/checked': 0,
  'evals/varied': 0,
  'evals/skipped': 2,
  'external/external': 0,
};
for (const [spec, exitCode] of Object.entries(EXIT_CODES))
  test(`grade gives the saved eval "${basename(spec)}" the result that it had`, async ({ cwd }) => {
    const before = output(`grade-${basename(spec)}`);
    const trials = before.trials.map((trial) => ({ ...trial, dir: join(cwd, trial.dir) }));

    const { code, stdout, stderr } = await proofrun(['grade', `${spec}.eval.yaml`, 'saved', '--json'], { cwd });

    expect(JSON.parse(stdout)).toMatchObject({ ...before, trials });
    expect(code).toBe(exitCode);
    expect(stderr).not.toContain('Warning');
    expect(recordsIn(cwd)).toMatchObject(recordsIn(V1));
  });

test('grade passes a saved failure once its ground truth is mended', async ({ cwd }) => {
  writeFileSync(join(cwd, 'wrong.csv'), read(cwd, 'plans.csv'));

  const { stdout } = await proofrun(['grade', 'evals/wrong-cell.eval.yaml', 'saved', '--json'], { cwd });

  expect(JSON.parse(stdout).trials).toMatchObject([{ outcome: 'pass', was: 'fail' }]);
  expect(read(cwd, RUN, 'trials.csv')).not.toContain(',fail,');
});
