// The memory that each further run takes in `proofrun serve`, while it is open and being watched.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { below, figure, skipped } from '../figures.mjs';
import { CAN_WEIGH, megabytesOf, PROOFRUN, startProgram } from '../programs.mjs';

const RUNS = 6;
/** For the live picture to start. */
const REST_MS = 1000;

/** Starts the invoices eval, and leaves it waiting for the approval of its first step. */
async function holdRun(viewer) {
  const [origin, token] = viewer.url.split('/#token=');
  const call = (path, options) => fetch(`${origin}/api/${path}?token=${token}`, options);
  const started = await call('trials', { method: 'POST', body: JSON.stringify({ preset: 'invoices', approve: true }) });
  const { key, error } = await started.json();
  assert(key, error);
  const events = createInterface(Readable.fromWeb((await call(`trials/${key}/events`)).body));
  await new Promise((resolve, reject) => {
    events.on('line', (line) => line.includes('"waiting":') && resolve());
    events.on('error', reject).on('close', () => reject(new Error('The run ended before it asked for approval.')));
  });
}

export async function* measureViewer({ sandbox, scratch }) {
  const work = 'Memory for each extra viewer run';
  if (!CAN_WEIGH) return yield skipped(work, 'needs Linux');
  const viewer = await startProgram([PROOFRUN, 'serve', '--port', '0', '--max-runs', `${RUNS}`, '--url', sandbox.url], {
    PROOFRUN_REPORTS: join(scratch, 'reports'),
  });
  const sizes = [];
  try {
    while (sizes.length < RUNS) {
      await holdRun(viewer);
      await sleep(REST_MS);
      sizes.push(megabytesOf(viewer.pid));
    }
    const { activeRuns } = await (await fetch(new URL('/api/health', viewer.url))).json();
    assert.equal(activeRuns, RUNS, 'A run ended before it was weighed.');
  } finally {
    await viewer.close();
  }
  // The median step, because one garbage collection can free more than several runs take.
  const step = figure('MB', ...sizes.slice(1).map((size, at) => size - sizes[at]));
  assert(step.value > 0, `The memory did not grow with the runs: ${sizes.map(Math.round).join(', ')} MB.`);
  yield below(work, step, 100);
}
