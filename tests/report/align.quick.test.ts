// Two trials, lined up by step.
import { expect, test } from '@playwright/test';
import { alignTrials } from '#harness/report/align';
import { record } from '../stats/records.ts';

const numbers = ({ steps }) => steps.map(({ left, right }) => `${left?.step ?? '-'}${right?.step ?? '-'}`).join(' ');

test('one extra step is the first difference, and the later steps still line up', () => {
  const aligned = alignTrials(record({ actions: ['a', 'b', 'c'] }), record({ actions: ['a', 'x', 'b', 'c'] }));
  expect([numbers(aligned), aligned.first]).toEqual(['11 -2 23 34', 1]);
});

test("a site's port and what a module set up are no difference", () => {
  const trial = (port, user) =>
    record({
      task: { url: `http://localhost:${port}/` },
      module: { vars: { user } },
      actions: [`open http://localhost:${port}/a`, `type ${user}`],
    });
  expect(alignTrials(trial(1, 'first'), trial(2, 'second')).first).toBeUndefined();
});

test('the same action differs if it failed in only one trial', () => {
  const trial = (failed) => record({ steps: [{ step: 1, description: 'click', failed }] });
  expect(alignTrials(trial(false), trial(true)).steps[0].difference).toBe('result');
});

test('trials that had different data differ only where a cell is wrong', () => {
  const trial = (value, truth) => ({
    ...record({ actions: ['collect'] }),
    rows: [{ n: { value, step: 1 } }],
    table: { rows: [{ actual: 0, expected: { n: truth }, wrong: value === truth ? [] : ['n'] }] },
  });
  expect(alignTrials(trial('1', '1'), trial('2', '2')).first).toBeUndefined();
  expect(alignTrials(trial('1', '1'), trial('3', '2')).steps[0].difference).toBe('values');
});
