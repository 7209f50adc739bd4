import { expect, test } from '@playwright/test';
import { importProblem } from '../../scripts/check-imports.mjs';

for (const [file, specifier, problem] of [
  ['agent/loop.ts', '../harness/trial/run.ts', 'agent may not import harness/trial'],
  ['agent/actions/click.ts', '#harness/trial/run', 'agent/actions may not import harness/trial'],
  ['harness/score/status.ts', '../trial/run.ts', 'harness/score may not import harness/trial'],
  ['harness/score/status.ts', 'node:fs', 'harness/score does no I/O'],
  ['harness/cli/run.ts', '#sandbox/server', 'library code may not import content'],
  ['evals/correctness/order.ts', '#harness/trial/run', "content may use only the public API, as 'proofrun'"],
])
  test(`the import check refuses ${specifier} in ${file}`, () => {
    expect(importProblem(file, specifier)).toBe(problem);
  });

test('the import check lets a scorer read the saved formats', () => {
  expect(importProblem('harness/score/status.ts', '../trial/store/record.ts')).toBeUndefined();
});
