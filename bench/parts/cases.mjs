// How the time and memory of turning a spec's cases into tests grow, from 1,000 rows to 10,000.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beside, figure } from '../figures.mjs';
import { ROOT } from '../programs.mjs';

const SIZES = [1000, 10_000];
const ROUNDS = 5;

// The bundled spec is loaded first, so that one-off costs, such as compiling the schema, do not hide the growth.
const LOAD = `
import { loadEvals } from 'proofrun';
loadEvals('evals/correctness/orders.eval.yaml');
const heap = () => (gc(), process.memoryUsage().heapUsed);
const before = heap();
const start = performance.now();
const tests = loadEvals(process.argv[1]);
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, megabytes: (heap() - before) / 2 ** 20, count: tests.length }));`;

function writeSpec(scratch, size) {
  const dir = mkdtempSync(join(scratch, 'cases-'));
  const [header, ...rows] = readFileSync(join(ROOT, 'ground-truth/orders.csv'), 'utf8').trim().split('\n');
  const lines = Array.from({ length: size }, (_, at) => `${at}-${rows[at % rows.length]}`);
  writeFileSync(join(dir, 'orders.csv'), [header, ...lines].join('\n'));
  const spec = readFileSync(join(ROOT, 'evals/correctness/orders.eval.yaml'), 'utf8');
  writeFileSync(join(dir, 'orders.eval.yaml'), spec.replace(/^cases: .*/m, 'cases: orders.csv'));
  return dir;
}

function load(dir, size) {
  const args = ['--expose-gc', '--input-type=module', '-e', LOAD, dir];
  const result = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' }));
  assert.equal(result.count, size);
  return result;
}

export function* measureCases({ scratch }) {
  const dirs = SIZES.map((size) => writeSpec(scratch, size));
  const rounds = Array.from({ length: ROUNDS }, () => SIZES.map((size, at) => load(dirs[at], size)));
  const figures = (unit, key) => SIZES.map((_, at) => figure(unit, ...rounds.map((round) => round[at][key])));
  const [smallTime, largeTime] = figures('ms', 'ms');
  const [smallHeap, largeHeap] = figures('MB', 'megabytes');
  yield beside('Load 10,000 cases', largeTime, '1,000 cases', smallTime, { atMost: 12 });
  yield beside('Memory held by 10,000 cases', largeHeap, '1,000 cases', smallHeap, { atMost: 12 });
}
