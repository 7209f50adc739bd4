// What 40 failing trials cost beside 40 passing ones, from the start of `npx playwright test` to its exit.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beside, inTurn } from '../figures.mjs';
import { ROOT, runProgram } from '../programs.mjs';

const TRIALS = 40;

function writeProject(dir, url, status) {
  const config = {
    workers: 1,
    fullyParallel: true,
    reporter: 'proofrun/reporter',
    build: { external: ['**/dist/**'] },
  };
  const spec = { trials: TRIALS, task: { goal: 'Open it.', url }, expect: { behaviour: [{ visited: url }] } };
  const files = {
    'package.json': '{ "type": "module" }',
    'playwright.config.js': `export default ${JSON.stringify(config)};`,
    'evals.spec.js': `import { loadEvals, test } from 'proofrun';
for (const trial of loadEvals(new URL('a.eval.yaml', import.meta.url))) test(trial.title, trial.details, trial.run);`,
    'a.eval.yaml': JSON.stringify(spec),
    'a.playbook.yaml': JSON.stringify({ version: 2, source: 'scripted', steps: [{ action: 'finish', status }] }),
  };
  mkdirSync(join(dir, 'node_modules'), { recursive: true });
  symlinkSync(ROOT, join(dir, 'node_modules/proofrun'), 'junction');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
}

function contender(dir, url, failures) {
  writeProject(dir, url, failures > 0 ? 'failed' : 'success');
  const read = (file) => readFileSync(join(dir, file), 'utf8');
  return async () => {
    const args = ['node_modules/@playwright/test/cli.js', 'test', '-c', dir];
    const { done } = runProgram(args, { PROOFRUN_REPORTS: join(dir, 'reports') });
    await (failures > 0 ? assert.rejects(done, /exited with 1/) : done);
    assert.match(read('reports/junit.xml'), new RegExp(`tests="${TRIALS}" failures="${failures}" errors="0"`));
    assert.equal(JSON.parse(read('test-results/.last-run.json')).failedTests.length, failures);
  };
}

export async function* measureFailures({ sandbox, scratch }) {
  const url = new URL('/', sandbox.url).href;
  const contenders = {
    failing: contender(join(scratch, 'failing'), url, TRIALS),
    passing: contender(join(scratch, 'passing'), url, 0),
  };
  const { failing, passing } = await inTurn(contenders, { rounds: 2, warmups: 0 });
  yield beside(`${TRIALS} failing trials`, failing, `${TRIALS} passing`, passing, { atMost: 1.5 });
}
