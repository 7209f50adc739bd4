// How a trial that observes, collects and grades one table grows from 5,000 rows to 50,000.
import { join } from 'node:path';
import { loadSpec } from '#harness/spec/load';
import { beside, figure, inTurn, skipped } from '../figures.mjs';
import { ledgerEval } from '../ledger.mjs';
import { CAN_WEIGH, megabytesOf, PROOFRUN, runProgram } from '../programs.mjs';
import { passingTrial } from '../trial.mjs';

const SAMPLE_MS = 100;

/** In a process of its own, because a heap that has grown does not shrink. */
async function peakOf(file, { scratch }) {
  const { pid, done } = runProgram([PROOFRUN, 'run', file], { PROOFRUN_REPORTS: join(scratch, 'reports') });
  let peak = 0;
  const sampler = setInterval(() => (peak = Math.max(peak, megabytesOf(pid))), SAMPLE_MS);
  await done.finally(() => clearInterval(sampler));
  return peak;
}

export async function* measureRows(bench) {
  const [tiny, small, large] = [5, 5000, 50_000].map((count) => ledgerEval(count, bench));
  const trialOf = (file) => () => passingTrial(loadSpec(file), { screenshots: false }, bench);
  await trialOf(small)();
  const times = await inTurn({ small: trialOf(small), large: trialOf(large) }, { rounds: 2, warmups: 0 });
  yield beside('A trial of 50,000 rows', times.large, '5,000 rows', times.small, { atMost: 12 });

  const work = 'Peak memory for 50,000 rows';
  if (!CAN_WEIGH) return yield skipped(work, 'needs Linux');
  const floor = await peakOf(tiny, bench);
  const above = async (file) => figure('MB', (await peakOf(file, bench)) - floor);
  yield beside(work, await above(large), '5,000 rows', await above(small), { atMost: 12 });
}
