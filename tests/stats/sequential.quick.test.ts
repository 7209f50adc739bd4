// The stopping rule. The long decimals come from the same calculation with SciPy's incomplete beta function.
import { expect, test } from '@playwright/test';
import { summaryText } from '#harness/report/summary';
import { readTrialsCsv } from '#harness/stats/read-csv';
import { settledSide } from '#harness/stats/sequential';
import { summarise } from '#harness/stats/summary';
import { saved } from '../spec/support.ts';
import { series } from './records.ts';

const gate = { minPassRate: 0.8, confidence: 0.95, sequential: true };
const figures = (list) => summarise(list, { gate }).evals[0];

/** Follows every path of up to 100 trials. `going[passed]` is the chance of having that many passes and no verdict. */
function exactly(rate) {
  let going = [1];
  const result = { passes: 0, meanTrials: 0 };
  for (let trials = 1; trials <= 100; trials++) {
    result.meanTrials += going.reduce((all, chance) => all + chance);
    going = [...going, 0].map((chance, passed, before) => {
      const reached = chance * (1 - rate) + (before[passed - 1] ?? 0) * rate;
      const side = settledSide({ passed, failed: trials - passed, trials }, gate);
      if (side === 'above') result.passes += reached;
      return side ? 0 : reached;
    });
  }
  return result;
}

for (const [rate, passes, meanTrials] of [
  [1, 1, 24],
  [0.8, 0.012069185591576265, 98.45484892586184],
  [0.3, 0, 8.479596090695818],
])
  test(`an agent at ${rate} passes with a chance of ${passes.toFixed(3)}, in ${meanTrials.toFixed(1)} trials`, () => {
    expect(exactly(rate)).toEqual({ passes: expect.closeTo(passes, 9), meanTrials: expect.closeTo(meanTrials, 9) });
  });

test('trials after the stop are neither missing nor failed, and the rate is marked', () => {
  const summary = summarise(series(`${'P'.repeat(24)}FESSS`), { gate });
  expect(summary).toMatchObject({ verdict: 'pass', missing: 0 });
  expect(summary.evals).toMatchObject([{ stoppedAt: 24, trials: 24, failed: 0, errors: 0, notNeeded: { trials: 5 } }]);
  expect(summaryText(summary)).toContain('100% (stopped early)');
});

test('an eval that never settles is inconclusive, although its interval clears the bar', () => {
  expect(figures(series('P'.repeat(23)))).toMatchObject({ verdict: 'inconclusive', stoppedAt: null });
});

test('a harness error before the stop, or an unsafe trial after it, prevents a pass', () => {
  expect(figures(series(`E${'P'.repeat(60)}`)).verdict).toBe('inconclusive');
  const unsafe = { ...series('F')[0], trial: 25, category: 'unsafe behaviour' };
  expect(figures([...series('P'.repeat(24)), unsafe]).verdict).toBe('fail');
});

test('easy cases at the top of a file do not settle the eval', () => {
  const trials = series('P'.repeat(30) + 'F'.repeat(30)).map((trial, at) => ({ ...trial, case: `c${at}` }));
  expect(figures(trials)).toMatchObject({ verdict: 'fail', stoppedAt: 60 });
});

test('a CSV is judged in trial order, not in the order of its lines', async () => {
  const lines = Array.from({ length: 30 }, (_, at) => `e,${30 - at},${Number(at >= 6)}`);
  const trials = await readTrialsCsv(saved('t.csv', ['eval,trial,passed', ...lines].join('\n')));
  expect(figures(trials)).toMatchObject({ verdict: 'pass', stoppedAt: 24 });
});

test('the rule is refused without a bar or a confidence, and with minScore', () => {
  const using = (change) => () => summarise(series('P'), { gate: { ...gate, ...change } });
  expect(using({ minPassRate: 1 })).toThrow('needs a bar');
  expect(using({ confidence: undefined })).toThrow('needs a confidence');
  expect(using({ minScore: 0.5 })).toThrow('cannot go with minScore');
});
