// A whole trial that observes, collects and grades one long table, beside a raw script that only reads its cells.
import { mkdtempSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RECORD_FILE } from '#harness/trial/store/trial-files';
import { below, beside, figure, skipped } from '../figures.mjs';
import { ledgerEval } from '../ledger.mjs';
import { CAN_WEIGH, megabytesOf, PROOFRUN, runProgram } from '../programs.mjs';

const RAW_SCRIPT = fileURLToPath(import.meta.resolve('../raw-ledger.mjs'));
const SAMPLE_MS = 200;
const ROWS_PER_LOAD = 10;

/** Each contender has a process and a browser of its own, because a heap that has grown does not shrink. */
async function costOf(args) {
  const started = performance.now();
  const { pid, done } = runProgram(args);
  let peak = 0;
  const sampler = CAN_WEIGH && setInterval(() => (peak = Math.max(peak, megabytesOf(pid))), SAMPLE_MS);
  await done.finally(() => clearInterval(sampler));
  return { time: figure('ms', performance.now() - started), memory: figure('MB', peak) };
}

/** `proofrun run` exits with 0 only if the trial passes, and the raw script only if it read every row. */
async function costs(count, bench, perLoad) {
  const { file, url } = ledgerEval(count, bench, perLoad);
  const out = mkdtempSync(join(bench.scratch, 'run-'));
  const raw = await costOf([RAW_SCRIPT, url, String(count)]);
  const ours = await costOf([PROOFRUN, 'run', file, '--out', out]);
  const record = readdirSync(out, { recursive: true }).find((path) => path.endsWith(RECORD_FILE));
  return { raw, ours, record: figure('MB', statSync(join(out, record)).size / 1e6) };
}

function* besideRaw(work, { ours, raw }, atMost) {
  yield beside(work, ours.time, 'raw script', raw.time, { atMost });
  if (CAN_WEIGH) yield beside(`${work}, peak memory`, ours.memory, 'raw script', raw.memory, { atMost });
  else yield skipped(`${work}, peak memory`, 'needs Linux');
}

export async function* measureRows(bench) {
  const small = await costs(5000, bench);
  yield* besideRaw('A trial of 5,000 rows', small);
  const large = await costs(50_000, bench);
  yield* besideRaw('A trial of 50,000 rows', large, 1.5);
  yield below('The record of 50,000 rows', large.record, 15);
}

export async function* measureMore(bench) {
  const loads = (clicks) => costs((clicks + 1) * ROWS_PER_LOAD, bench, ROWS_PER_LOAD);
  yield* besideRaw('"Load more" 99 times', await loads(99));
  yield* besideRaw('"Load more" 999 times', await loads(999), 1.5);
}
