import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { cellLines } from '#harness/report/csv';
import { readRun } from '#harness/trial/store/runs';
import { cleanEnv, proofrun, root, writeFiles } from '../support/cli.ts';
import { COLLECT, COLUMNS, expect, FINISH, playbookText, PRICES, test } from '../support/trial.ts';

const MAIN = join(root, 'dist/harness/cli/main.js');
const RIGHT = 'item,price\nTea,EUR 3.50\nCake,EUR 4.25\n';

function project(url, steps = [COLLECT, FINISH], truth = RIGHT) {
  return writeFiles(test.info().outputPath(), {
    'a.eval.yaml': stringify({
      task: { goal: 'List the prices.', url, columns: COLUMNS },
      expect: { rows: 'truth.csv' },
    }),
    'a.playbook.yaml': playbookText(steps),
    'truth.csv': truth,
  });
}

test('run names the wrong cell, and grade passes the saved run once the ground truth is corrected', async ({
  serve,
}) => {
  const site = await serve({ '/prices': PRICES });
  const cwd = project('/prices', undefined, RIGHT.replace('4.25', '4.52'));
  // A module that logs and leaves a timer running must neither spoil the JSON nor keep the command alive.
  appendFileSync(join(cwd, 'a.eval.yaml'), 'module: ./noisy.mjs\n');
  writeFiles(cwd, { 'noisy.mjs': "export function setup() { console.log('hello'); setInterval(() => {}, 1000); }" });
  const run = await proofrun(['run', 'a.eval.yaml', '--url', site.url, '--out', 'out', '--json'], { cwd });
  expect(run.code).toBe(1);
  expect(JSON.parse(run.stdout)).toMatchObject({
    version: 1,
    id: 'a',
    outcome: 'fail',
    source: 'scripted',
    claimed: 'success',
    rows: [{ item: 'Tea', price: 'EUR 3.50' }, {}],
  });
  expect(run.stderr).toContain('row "Cake", column "price": expected "EUR 4.52", actual "EUR 4.25"');

  site.close();
  const [before] = readRun(join(cwd, 'out'));
  writeFiles(cwd, { 'truth.csv': RIGHT, 'out/cells.csv': cellLines(before) });
  expect(cellLines(before)).toContain(',wrong,');
  const grade = await proofrun(['grade', 'a.eval.yaml', 'out', '--json'], { cwd });
  expect(JSON.parse(grade.stdout)).toMatchObject({
    passed: true,
    cells: { total: 4, matched: 4 },
    trials: [{ was: 'fail' }],
  });
  expect(readRun(join(cwd, 'out'))).toMatchObject([{ outcome: 'pass', falseSuccess: false }]);
  expect(readFileSync(join(cwd, 'out/cells.csv'), 'utf8')).toContain('EUR 4.25,EUR 4.25,matched');

  const spec = readFileSync(join(cwd, 'a.eval.yaml'), 'utf8');
  writeFiles(cwd, {
    'b.yaml': `id: a\n${spec.replace('List', 'Sum')}`,
    'c.yaml': `id: a\n${spec.replace('money', 'text')}`,
  });
  const [reworded, retyped] = await Promise.all(
    ['b', 'c'].map((name) => proofrun(['grade', `${name}.yaml`, 'out'], { cwd })),
  );
  expect([grade.stderr, reworded.stderr]).toEqual([
    expect.not.stringContaining('Warning'),
    expect.stringMatching(/: task.goal\.$/m),
  ]);
  expect(retyped).toMatchObject({ code: 2, stderr: expect.stringContaining('price (money)') });
});

test('grade reports wrong, missing and extra rows of a file', async () => {
  const cwd = writeFiles(project('/'), { 'mine.csv': 'Price;Item\n3,05 €;Tea\n1,00 €;Jam\n' });
  const { code, stdout } = await proofrun(['grade', 'a.eval.yaml', 'mine.csv', '--json'], { cwd });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    passed: false,
    wrong: [{ key: 'Tea', column: 'price', expected: 'EUR 3.50', actual: 'EUR 3.05' }],
    missing: [{ item: 'Cake' }],
    extra: [{ item: 'Jam' }],
  });
});

test('bad input exits 2 with a message and no stack, and --json still prints one document', async () => {
  const cwd = project('/');
  const [out, missing, flag] = await Promise.all([
    proofrun(['run', 'a', '--url', 'localhost:1', '--out', 'truth.csv'], { cwd }),
    proofrun(['run', 'b.eval.yaml', '--json'], { cwd }),
    proofrun(['run', 'a.eval.yaml', '--wach'], { cwd }),
  ]);
  expect([missing.code, flag.code]).toEqual([2, 2]);
  expect(JSON.parse(missing.stdout)).toMatchObject({ outcome: 'error', error: expect.stringContaining('b.eval.yaml') });
  expect(missing.stderr).not.toMatch(/^\s+at /m);
  expect(out).toMatchObject({ code: 2, stderr: expect.stringMatching(/^proofrun: Cannot write .*truth.csv[^\n]*\n$/) });
  expect(flag.stderr).toContain('--watch');
});

test('--help loads no SDK and no browser', () => {
  const env = cleanEnv({ NODE_DEBUG: 'esm,module' });
  const loaded = execFileSync('sh', ['-c', '"$0" "$1" --help 2>&1', process.execPath, MAIN], {
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 26,
  });
  expect(loaded).toContain('node_modules/commander');
  expect(loaded).not.toMatch(/node_modules\/(playwright|@playwright|openai|@anthropic-ai|ajv)/);
});

test('observe prints the first part of a long page, --all the whole, and --storage-state signs in @slow', async ({
  serve,
}) => {
  const { url } = await serve({
    '/': ({ headers }) =>
      `${headers.cookie}${PRICES}${'<p>Filler text for a long page.</p>'.repeat(900)}<p>The very end</p>`,
  });
  const cookie = { name: 'session', value: 'mine', domain: '127.0.0.1', path: '/' };
  const cwd = writeFiles(test.info().outputPath(), { 'state.json': JSON.stringify({ cookies: [cookie] }) });
  const [first, all] = await Promise.all([
    proofrun(['observe', url, '--storage-state', 'state.json'], { cwd }),
    proofrun(['observe', url, '--all']),
  ]);
  expect(first.stdout).toContain('session=mine');
  expect(first.stdout).toMatch(/Tea.*€3.50/);
  expect(first.stdout).not.toContain('The very end');
  expect(all.stdout).toContain('The very end');
});

test('--approve asks before each step, and a goal that ran can be saved as an unreviewed eval @slow', async ({
  serve,
}) => {
  const site = await serve({ '/': `${PRICES}<a href="/away">Away</a>` });
  const cwd = project(site.url, [{ action: 'click', target: { name: 'Away' } }, COLLECT, FINISH]);
  const args = [
    'run',
    'List the prices with the columns item and price',
    '--url',
    site.url,
    '--playbook',
    'a.playbook.yaml',
    '--approve',
    '--out',
    'out',
  ];
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: cleanEnv() });
  child.stdin.end('Stay here\ny\ny\n');
  const output = await text(child.stdout);
  expect(output).toMatch(/drafted from the goal:\s+columns: none/);
  expect(output).toContain('rejected this action: Stay here');
  expect(output).toContain('claimed success. Verified: ');
  expect(site.requests.map(({ url }) => url)).not.toContain('/away');

  expect((await proofrun(['save', 'out', 'evals/new.eval.yaml'], { cwd })).code).toBe(0);
  expect(readFileSync(join(cwd, 'evals/new.csv'), 'utf8')).toContain('Cake');
  const again = await proofrun(['run', 'evals/new.eval.yaml', '--json'], { cwd });
  expect(JSON.parse(again.stdout)).toMatchObject({
    outcome: 'pass',
    checks: expect.arrayContaining([expect.objectContaining({ name: 'ground truth reviewed', outcome: 'skipped' })]),
  });
  expect((await proofrun(['save', 'out', 'evals/new.eval.yaml'], { cwd })).stderr).toContain('already exists');
});

for (const signal of ['SIGINT', 'SIGKILL'])
  test(`${signal} leaves a readable record and no browser @slow`, async ({ serve }) => {
    test.skip(process.platform !== 'linux', 'reads /proc');
    const { url } = await serve({ '/': PRICES });
    const cwd = project(url, [COLLECT, { action: 'wait', text: 'Never' }, FINISH]);
    const child = spawn(process.execPath, [MAIN, 'run', 'a.eval.yaml', '--out', 'out'], { cwd, env: cleanEnv() });
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output, { timeout: 60_000 }).toContain('Never');
    const browsers = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').trim().split(' ');
    const stateOf = (pid) => {
      try {
        return /State:\s+(\w)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
      } catch {
        return 'Z';
      }
    };
    const alive = () => browsers.filter((pid) => stateOf(pid) !== 'Z');
    expect(alive()).not.toEqual([]);
    child.kill(signal);
    await once(child, 'exit');
    await expect.poll(alive).toEqual([]);
    expect(readRun(join(cwd, 'out'))).toMatchObject([
      { outcome: 'error', error: expect.stringContaining('interrupted'), rows: [{}, {}], steps: [{}, {}] },
    ]);
  });
