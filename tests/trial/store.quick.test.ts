// Saved records and events are validated when they are read, and whatever any release saves is accepted.
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { parseEvent, readEvents, readTrial, UNFINISHED } from '#harness/trial/store/trial-files';
import { writeFiles } from '../support/cli.ts';

const IDENTITY = { id: 'e', trialId: 'e-1', trial: 1, planned: 1, agent: 'a', source: 'live' };
const ENDING = { outcome: 'error', claimed: null, status: null, reason: null, findings: [], falseSuccess: false };
const LISTS = { rows: [], notes: [], checks: [], steps: [], visited: [], artifacts: [] };
const RECORD = { version: 1, ...IDENTITY, ...ENDING, ...LISTS, startedAt: '', ms: 0, task: { goal: '' }, summary: '' };
const START = { type: 'start', id: 'e', task: { goal: 'Look' }, agent: 'a', source: 'external' };

const line = (event) => JSON.stringify({ ...event, seq: 0, at: '2026-01-01T00:00:00.000Z', step: 1 });
const parse = (event) => parseEvent(line(event), 'here');
const save = (record, events = []) =>
  writeFiles(test.info().outputPath(), {
    'record.json': JSON.stringify({ ...RECORD, ...record }),
    'events.jsonl': events.map((event) => `${line(event)}\n`).join(''),
  });

test('a damaged record is refused with its file and key', () => {
  const dir = save({ rows: [{ total: { value: 5, raw: '5', how: 'read' } }] });
  expect(() => readTrial(dir)).toThrow(`${join(dir, 'record.json')} is damaged: rows[0].total.value must be text`);
  expect(() => readTrial(save({ checks: undefined }))).toThrow('is damaged: it needs "checks".');
});

test('a damaged event is refused with its file, line and key', () => {
  const dir = save({}, [START, { type: 'plan', action: { action: 7 }, description: '' }]);
  expect(() => readEvents(dir)).toThrow(`${join(dir, 'events.jsonl')}:2 is damaged: action.action must be text`);
  expect(() => parse({})).toThrow('here is damaged: it needs "type".');
  expect(() => parseEvent('null', 'here')).toThrow('here is damaged: it is empty');
});

test('keys, events, actions and reasons that a later release adds are kept', () => {
  const record = { condition: 'slow', reason: 'new-reason', task: { goal: '{{goal}}', vision: 'ask' } };
  expect(readTrial(save(record))).toMatchObject(record);
  for (const event of [{ type: 'condition' }, { type: 'plan', action: { action: 'drag' }, description: '', more: 1 }])
    expect(parse(event)).toMatchObject(event);
});

test("an interrupted trial is read with whatever a user's planner reported", () => {
  const events = [
    { type: 'usage', inputTokens: 'many', usd: { total: 1 } },
    { type: 'note', text: 5, by: null },
    { type: 'act', ms: 0, failure: 'invalid' },
  ];
  expect(readTrial(save({ error: UNFINISHED }, events))).toMatchObject({ notes: [{ text: 5 }], steps: [{ step: 1 }] });
});

test('a key that was redacted because it equals a secret is not reported as missing', () => {
  const checks = [{ name: 'rows', outcome: 'pass', '{{password}}': '1 row', actual: '1 row' }];
  expect(readTrial(save({ checks })).checks).toEqual(checks);
});

test("the first release's start event gets its capabilities from `steerable`", () => {
  expect(parse({ ...START, steerable: true }).capabilities).toEqual({ ownLoop: false });
  expect(parse({ ...START, steerable: false }).capabilities).toEqual({ ownLoop: true });
  expect(parse({ ...START, capabilities: { ownLoop: false } }).capabilities).toEqual({ ownLoop: false });
});
