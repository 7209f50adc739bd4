// What must hold each time that the runner has ended, however it ended.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { otherProcesses } from './processes.mjs';
import { rightOutcome } from './run.mjs';

const EXIT_MS = 90_000;

export async function checkNoProcessIsLeft() {
  const deadline = Date.now() + EXIT_MS;
  while (otherProcesses().length > 0 && Date.now() < deadline) await sleep(200);
  assert.deepEqual(otherProcesses(), [], 'Processes were left behind.');
}

export function checkRecords(run) {
  const records = run.records();
  assert.equal(new Set(records.map((record) => record.case)).size, records.length, 'A trial was saved twice.');
  const graded = new Map(records.filter(({ outcome }) => outcome !== 'error').map((record) => [record.case, record]));
  for (const [id, { outcome, summary }] of graded)
    assert.equal(outcome, rightOutcome(id), `Case ${id} has the wrong outcome, ${outcome}: ${summary}`);
  for (const [id, startedAt] of run.results) {
    // A failure must stand even if its evidence is damaged. Only the loss of its record may give it a second try.
    const mayRunAgain = run.damaged.get(id) === 'record.json' || (run.damaged.has(id) && rightOutcome(id) === 'pass');
    if (!mayRunAgain) assert.equal(graded.get(id)?.startedAt, startedAt, `The result of case ${id} was lost.`);
  }
  for (const [id, { startedAt }] of graded) run.results.set(id, startedAt);
}

/** A runner that was killed has no exit code, and owes no verdict. */
export function checkOutput({ code, output }) {
  assert.doesNotMatch(output, /ENOSPC/, 'A full disk was shown as a raw error.');
  if (code === null) return;
  const verdict = output.match(/^(PASS|FAIL|INCONCLUSIVE):/gm)?.at(-1);
  assert(verdict, 'The run ended with no verdict.');
  assert.equal(verdict === 'PASS:', code === 0, `The verdict is ${verdict} and the exit code is ${code}.`);
}

/** Returns whether `proofrun stats` passes the run. It may do so only if every trial has its right outcome. */
export async function checkStats(run) {
  const records = run.records();
  if (records.length === 0) return false;
  const { code, stdout, output } = await run.stats();
  const { evals, missing } = JSON.parse(stdout);
  assert(evals, `stats did not open the run: ${output}`);
  const total = (name) => evals.reduce((sum, each) => sum + each[name], 0);
  const saved = (outcome) => records.filter((record) => record.outcome === outcome).length;
  assert.equal(total('trials') + missing, run.size, 'stats lost a trial, or counted one twice.');
  assert(
    total('passed') <= saved('pass') && total('failed') <= saved('fail'),
    'stats counted a result that is not saved.',
  );
  if (code === 0) assert.equal(total('passed') + total('failed'), run.size, 'stats passed an incomplete run.');
  return code === 0;
}
