// Saved trials that are used again: by grade, by save, and by a resumed run.
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { grade } from '#harness/cli/grading';
import { saveAsEval } from '#harness/playbooks/save-eval';
import { StoppingRule } from '#harness/playwright/stopping';
import { canKeep } from '#harness/trial/resume';
import { trialIdOf } from '#harness/trial/run';
import { saveRecord } from '#harness/trial/store/trial-files';
import { record } from '../stats/records.ts';
import { proofrun, writeFiles } from '../support/cli.ts';

// With this gate, a perfect agent is settled by its fourth trial.
const gate = { minPassRate: 0.3, confidence: 0.9, sequential: true };
const EVENTS = [
  { type: 'start', id: 'e', task: { goal: 'List them' }, agent: 'a', source: 'live' },
  { type: 'visit', url: 'https://site.test/' },
  { type: 'finish', status: 'success', summary: 'Done.', by: 'agent' },
].map((event, seq) => `${JSON.stringify({ ...event, seq, at: '2026-01-01T00:00:00.000Z', step: 0 })}\n`);

function save(folder, fields) {
  const dir = writeFiles(test.info().outputPath('run', folder), { 'events.jsonl': EVENTS.join('') });
  return saveRecord(dir, record({ trialId: folder, ...fields }));
}

test('grade leaves out the trials that were not needed, for as long as the stop holds', async () => {
  const spec = (page) =>
    JSON.stringify({ task: { goal: 'List them' }, expect: { behaviour: [{ visited: page }] }, trials: 6, gate });
  const cwd = writeFiles(test.info().outputPath(), { 'e.eval.yaml': spec('https://site.test/') });
  for (const trial of [1, 2, 3, 4, 5, 6])
    save(`e-${trial}`, {
      trial,
      planned: 6,
      gate,
      ...(trial > 4 && { outcome: 'skipped', claimed: null, status: null }),
    });

  const stopped = await proofrun(['grade', 'e.eval.yaml', 'run'], { cwd });
  expect(stopped).toMatchObject({ code: 0, output: expect.stringContaining('PASS: 4/4 trials pass, 2 not needed') });

  writeFiles(cwd, { 'e.eval.yaml': spec('https://site.test/other') });
  const { passed, trials } = await grade(join(cwd, 'e.eval.yaml'), join(cwd, 'run'));
  expect([passed, trials.length]).toEqual([false, 6]);
});

test('a resumed run keeps no trial of another wording, or of another seed of its condition', () => {
  const ran = { condition: 'flaky', conditionSeed: '1', paraphrase: 1 };
  const isKept = (now) => canKeep(record(ran), { ...ran, ...now }, { spec: { task: {} }, settings: {} });

  expect([{}, { paraphrase: 2 }, { conditionSeed: '2' }].map(isKept)).toEqual([true, false, false]);
});

test('the stopping rule counts an earlier record only once the resumed run has saved it again', () => {
  const env = process.env;
  process.env = { ...env, PROOFRUN_RUN: 'run', PROOFRUN_LOADED_AT: '2000' };
  const options = { runDir: test.info().outputPath('run'), settings: {}, earlier: 'keep' };
  const saveFour = () => [1, 2, 3, 4].map((trial) => save(trialIdOf('e', { ...options, trial }), { trial }));
  const rule = new StoppingRule({ id: 'e', gate }, (nth) => nth);
  for (const { dir } of saveFour()) utimesSync(join(dir, 'record.json'), 1, 1);
  const before = rule.reasonToSkip(5, options, { config: {} });
  saveFour();
  const after = rule.reasonToSkip(5, options, { config: {} });
  process.env = env;

  expect([before, after]).toEqual([undefined, expect.stringContaining('Not needed')]);
});

test('save refuses the id of a spec in another folder', async () => {
  const cwd = writeFiles(test.info().outputPath(), { 'old/a.eval.yaml': 'id: prices' });
  const { code, stderr } = await proofrun(['save', save('e-1').dir, 'new/prices.eval.yaml'], { cwd });

  expect([code, stderr]).toEqual([2, expect.stringContaining('"prices" is already the id of')]);
});

test('saved ground truth matches rows that hold control characters', async () => {
  const rows = [{ line: '\u001b[1mBold\u0007' }];
  const cwd = writeFiles(test.info().outputPath(), { 'answer.json': JSON.stringify(rows) });
  const [spec] = saveAsEval(save('e-1', { rows }).dir, join(cwd, 'controls.eval.yaml'));

  expect(await grade(spec, join(cwd, 'answer.json'))).toMatchObject({ passed: true, cells: { matched: 1 } });
});
