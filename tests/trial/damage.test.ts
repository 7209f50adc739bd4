// One damaged trial is named and counted as missing, and the rest of its run opens.
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { saveRecord } from '#harness/trial/store/trial-files';
import { unscoredRecord } from '#harness/trial/store/summarise-events';
import { proofrun, writeFiles } from '../support/cli.ts';

const EVENTS = [
  { type: 'start', id: 'look', task: { goal: 'Look.' }, agent: 'a', source: 'external' },
  { type: 'visit', url: 'http://localhost/' },
  { type: 'finish', status: 'failed', summary: 'No.', by: 'code' },
].map((event, seq) => `${JSON.stringify({ ...event, seq, at: '2026-01-01T00:00:00.000Z', step: 0 })}\n`);

function savedRun() {
  const cwd = writeFiles(test.info().outputPath(), {
    'look.eval.yaml': 'task: { goal: Look. }\nexpect: { status: failed }',
  });
  for (const trial of [1, 2, 3]) {
    const identity = { id: 'look', trialId: `look-${trial}`, trial, planned: 3, agent: 'a', source: 'external' };
    const dir = writeFiles(join(cwd, 'run', identity.trialId), { 'events.jsonl': EVENTS.join('') });
    saveRecord(dir, { ...unscoredRecord(identity, { goal: 'Look.' }, 'error', ''), outcome: 'pass', error: undefined });
  }
  return cwd;
}

test('stats names a damaged record, and counts it as missing', async () => {
  const cwd = savedRun();
  writeFiles(cwd, { 'run/look-2/record.json': '\0\0\0' });
  const { code, stdout } = await proofrun(['stats', 'run', '--json'], { cwd });
  const problems = [expect.stringContaining(join('look-2', 'record.json is damaged'))];
  expect(JSON.parse(stdout)).toMatchObject({ missing: 1, evals: [{ passed: 2 }], problems });
  expect(code).toBe(1);
});

test('grade names a damaged record and lost events, and grades the rest', async () => {
  const cwd = savedRun();
  writeFiles(cwd, { 'run/look-1/record.json': '{', 'run/look-2/events.jsonl': EVENTS[0] + EVENTS[2] });
  const { code, output } = await proofrun(['grade', 'look.eval.yaml', 'run'], { cwd });
  expect(output).toMatch(/look-1.record\.json is damaged[^]*look-2.events\.jsonl is damaged/);
  expect(output).toMatch(/FAIL: \d\/1 trials pass, and 2 planned trials missing/);
  expect(code).toBe(1);
});

test('an empty file of JSON lines is refused, and does not mean that there are no rows', async () => {
  const cwd = writeFiles(test.info().outputPath(), {
    'a.eval.yaml': 'task: { goal: Look., columns: { item: text } }\nexpect: { rows: truth.jsonl }',
    'truth.jsonl': '\r\n',
    'answer.json': '[]',
  });
  const { code, output } = await proofrun(['grade', 'a.eval.yaml', 'answer.json'], { cwd });
  expect(output).toContain('truth.jsonl: the file is empty');
  expect(code).toBe(2);
});
