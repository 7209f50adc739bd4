// The faults. Each returns true if it took effect, and false if it found nothing to strike.
import { readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { browsers, workersOf } from './processes.mjs';

function kill(victim, signal = 'SIGKILL') {
  try {
    return victim !== undefined && process.kill(victim.pid, signal);
  } catch {
    return false;
  }
}

/** A disk that fills up during the report stays full until the runner has ended. */
async function fillDisk({ run, runner, random, isLate }) {
  const ballast = join(run.disk, 'ballast');
  const { bavail, bsize } = statfsSync(run.disk);
  const bytes = (bavail - random.integer(0, 4)) * bsize;
  try {
    writeFileSync(ballast, Buffer.alloc(bytes));
  } catch (error) {
    if (error.code !== 'ENOSPC') throw error;
  }
  await (isLate ? runner.ended : sleep(random.integer(500, 3000)));
  rmSync(ballast);
  return true;
}

const DAMAGE = [
  (file) => rmSync(file),
  (file) => writeFileSync(file, ''),
  (file, bytes, at) => writeFileSync(file, bytes.subarray(0, at)),
  (file, bytes, at) => writeFileSync(file, bytes.fill(0, at, Math.min(at + 64, bytes.length))),
];

/** Damages one file of a trial that has ended. */
function damageFile({ run, random }) {
  const trial = random.pick(run.records().filter((each) => each.outcome !== 'error' && !run.damaged.has(each.case)));
  if (!trial) return false;
  const name = random.pick(['record.json', 'record.json', 'events.jsonl', random.pick(trial.artifacts).path]);
  const file = join(run.dir, trial.trialId, name);
  const bytes = readFileSync(file);
  run.damaged.set(trial.case, name);
  random.pick(DAMAGE)(file, bytes, random.integer(0, bytes.length - 2));
  return true;
}

export const FAULTS = {
  'browser killed': ({ random }) => kill(random.pick(browsers()), random.pick(['SIGKILL', 'SIGTERM'])),
  'worker killed': ({ runner, random }) => kill(random.pick(workersOf(runner))),
  'runner killed': ({ runner }) => runner.kill('SIGKILL'),
  'disk filled': fillDisk,
  'file damaged': damageFile,
};
