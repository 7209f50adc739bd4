// The soak test. The seed fixes the faults and the trials that they follow. The machine decides the exact moments.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomFrom, times } from '../widgets/random.mjs';
import { checkNoProcessIsLeft, checkOutput, checkRecords, checkStats } from './checks.mjs';
import { FAULTS } from './faults.mjs';
import { Run } from './run.mjs';

/** Each resume goes through all of a run's trials again, so the trials are split into runs. */
const RUN_SIZE = 200;
const HANG_MS = 15 * 60_000;
const KINDS = Object.keys(FAULTS);

assert.equal(process.pid, 1, 'Start this with npm run test:soak, which keeps other processes out of its reach.');
// The first process in a namespace gets only the signals that it handles.
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

const { trials, faults, seed, workers } = JSON.parse(process.argv[2]);
const home = mkdtempSync(join(tmpdir(), 'soak-'));
const injected = Object.fromEntries(KINDS.map((kind) => [kind, 0]));
const totals = { trials: 0, starts: 0 };
// Killed browsers leave their profiles behind, and these go when the test's folder does.
process.env.TMPDIR = home;

/** Each fault is due once the site has seen `after` cases. One in ten comes late, as the report is being written. */
function planFaults(count, size, random) {
  const kinds = random.shuffle(KINDS);
  const plan = times(count, (index) => {
    const kind = kinds[index % kinds.length];
    const isLate = random.chance(0.1) && ['runner killed', 'disk filled', 'file damaged'].includes(kind);
    return { kind, isLate, after: isLate ? size : random.integer(1, Math.ceil(size * 0.9)) };
  });
  return plan.sort((a, b) => a.after - b.after);
}

/** Injects the faults that fall due while this runner lives. A fault that finds no victim stays due. */
async function injectFaults(plan, { run, runner, random }) {
  const isAlive = () => runner.exitCode === null && runner.signalCode === null && !runner.killed;
  while (plan.length > 0 && isAlive()) {
    const [{ kind, after, isLate }] = plan;
    const isDue = run.visited.size >= after;
    await sleep(isDue ? random.integer(0, 1500) : 50);
    if (!isDue || !isAlive() || !(await FAULTS[kind]({ run, runner, random, isLate }))) continue;
    injected[kind]++;
    plan.shift();
  }
}

/** Resumes the run until its faults are spent. The start after that must finish it. */
async function soak(run, plan, random) {
  for (let isLast = false; !isLast; totals.starts++) {
    isLast = plan.length === 0;
    const runner = run.start();
    const hang = sleep(HANG_MS, undefined, { ref: false }).then(() => assert.fail('The run hangs.'));
    const [ending] = await Promise.race([
      Promise.all([runner.ended, injectFaults(plan, { run, runner, random })]),
      hang,
    ]);
    appendFileSync(join(run.project, 'output.log'), `${ending.output}\nExit code: ${ending.code}\n`);
    await checkNoProcessIsLeft();
    checkOutput(ending);
    checkRecords(run);
    const passes = await checkStats(run);
    if (isLast) assert(passes && ending.code === 0, 'A resume with no fault did not finish the run.');
  }
}

const runs = Math.ceil(trials / RUN_SIZE);
const share = (total, index) => Math.floor((total + index) / runs);
const startedAt = Date.now();
for (let index = 0; index < runs; index++) {
  const random = randomFrom(`${seed} ${index}`);
  const run = new Run({
    size: share(trials, index),
    disk: join(home, 'disk'),
    project: join(home, `run-${index + 1}`),
  });
  mkdirSync(run.disk, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'soak', run.disk]);
  await run.open(workers);
  try {
    await soak(run, planFaults(share(faults, index), run.size, random), random);
  } catch (error) {
    cpSync(run.disk, join(run.project, 'disk'), { recursive: true });
    console.error(`FAIL with seed ${seed}: ${error.message}\nThe run and its output are in ${run.project}.`);
    process.exit(1);
  }
  run.site.close();
  execFileSync('umount', [run.disk]);
  totals.trials += run.size;
  const counts = KINDS.map((kind) => `${injected[kind]} ${kind}`).join(', ');
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  console.log(`${totals.trials} trials hold after ${totals.starts} starts and ${seconds} s. Faults: ${counts}.`);
}
rmSync(home, { recursive: true });
console.log(
  `PASS with seed ${seed}: no trial was lost, counted twice or given the wrong outcome, and no process was left.`,
);
