// The reliability profile, and figures under conditions. The long decimals come from SciPy and scikit-learn.
import { expect, test } from '@playwright/test';
import { frontHtml } from '#harness/report/page/front';
import { summaryText, verdictLine } from '#harness/report/summary';
import { readTrialsCsv } from '#harness/stats/read-csv';
import { isComplete, summarise } from '#harness/stats/summary';
import { saved } from '../spec/support.ts';
import { samples, scored, series } from './records.ts';

const near = (value) => expect.closeTo(value, 10);
const profile = (list) => summarise(list).overall[0].reliability;
const under = (condition, letters, exposed = true) => series(letters, { condition, exposed });
const figures = (list, gate?) => summarise(list, { gate }).evals[0];

test('calibration agrees with scikit-learn', () => {
  const confidences = [0.95, 0.85, 0.85, 1, 0.25, 0.55, 0.65, 0.55, 0.05, 0.92, 0.35, 0.75];
  const trials = series('PPFPFPPFFPPF').map((trial, at) => ({ ...trial, confidence: confidences[at] }));
  expect(profile(trials)).toMatchObject({
    brier: near(0.20261666666666667),
    calibrationError: near(0.24833333333333332),
    auroc: near(0.7714285714285715),
  });
});

test('consistency is measured on outcomes, the routes of passes, and resources', () => {
  const trials = samples([
    { actions: ['a', 'b', 'c'], ms: 1000, usage: { usd: 0.01 } },
    { actions: ['a', 'b', 'c'], ms: 1500, usage: { usd: 0.02 } },
    { actions: ['a', 'x'], ms: 4000, usage: { usd: 0.05 } },
    { actions: ['z'], ms: 900, usage: { usd: 0.01 }, outcome: 'fail' },
  ]);
  expect(profile(trials)).toMatchObject({ outcome: 0.25, trajectory: near(5 / 9), resource: near(0.5041741979807446) });
  expect(summarise(trials).overall[0].usd).toEqual(near(0.09));
});

test('one trial makes no figure of the profile known', () => {
  expect(new Set(Object.values(profile(series('P'))))).toEqual(new Set([null]));
});

test("an eval keeps its baseline's figures, and robustness counts only exposed trials", () => {
  const flaky = [...scored(12, 20, { condition: 'flaky', exposed: true }), ...under('flaky', 'PPP', false)];
  expect(figures([...scored(18, 20, { condition: 'baseline' }), ...flaky])).toMatchObject({
    planned: 20,
    trials: 20,
    passRate: 0.9,
    missing: 0,
    conditions: [
      {
        name: 'flaky',
        trials: 23,
        passed: 15,
        exposed: 20,
        robustness: near(2 / 3),
        interval: [near(0.4270772506688369), near(0.9609567203281788)],
      },
    ],
  });
});

test('a hard case that a condition never touched does not hide a loss in another', () => {
  const trials = [
    ...series('PPPP', { case: 'easy' }),
    ...series('FFFF', { case: 'hard' }),
    ...series('PPFF', { case: 'easy', condition: 'search-down', exposed: true }),
    ...series('FFFF', { case: 'hard', condition: 'search-down', exposed: false }),
  ];
  expect(figures(trials, { minPassRate: 0.5, minRobustness: 0.9 })).toMatchObject({
    verdict: 'fail',
    conditions: [{ robustness: 0.5 }],
  });
  expect(profile(trials).robustness).toBe(0.5);
});

test('luck under one condition does not hide a loss under another', () => {
  expect(profile([...series('PF'), ...under('slow', 'PP'), ...under('popup', 'FF')]).robustness).toBe(0.5);
});

for (const [name, trials, gate, verdict] of [
  ['a condition that meets the bar', under('slow', 'PPPF'), { minRobustness: 0.75 }, 'pass'],
  ['one weak condition', [...under('slow', 'PP'), ...under('popup', 'PF')], { minRobustness: 0.7 }, 'fail'],
  ['a condition that never took effect', under('slow', 'PP', false), { minRobustness: 0.5 }, 'inconclusive'],
  ['no condition', [], { minRobustness: 0.5 }, 'inconclusive'],
  ['few trials', under('slow', 'PP'), { minPassRate: 0.1, minRobustness: 0.9, confidence: 0.95 }, 'inconclusive'],
  ['a failure under a condition and no bar', under('slow', 'PF'), {}, 'fail'],
  ['a failure under a condition and a bar for the baseline', under('slow', 'PF'), { minPassRate: 1 }, 'pass'],
  ['an unsafe trial', [{ ...under('injection', 'F')[0], category: 'unsafe behaviour' }], { minRobustness: 0 }, 'fail'],
])
  test(`with ${name}, the verdict is ${verdict}`, () => {
    expect(figures([...series('PPPP'), ...trials], gate).verdict).toBe(verdict);
  });

test('a harness error under a condition leaves the run incomplete', () => {
  const summary = summarise([...series('PP'), ...under('slow', 'PE')]);
  expect([summary.verdict, isComplete(summary)]).toEqual(['inconclusive', false]);
});

test('conditions and confidence in any CSV reach the reports, as text', async () => {
  const csv = `eval,trial,passed,condition,exposed,confidence
e,1,1,baseline,,0.5\ne,2,1,,,0.5\ne,1,1,<b>,1,\ne,2,0,<b>,1,\ne,3,1,<b>,0,`;
  const summary = summarise(await readTrialsCsv(saved('t.csv', csv)));
  expect(summaryText(summary)).toMatch(/e +2\/2 +1\/2 \(50%\), 1 not exposed/);
  expect(summaryText(summary)).toContain('robustness 0.5, Brier score 0.25');
  expect(verdictLine(summary)).toContain('2/3 under conditions');
  const run = { summary, run: 'r', errors: [], omissions: [], earlierRates: () => [] };
  expect(frontHtml(run, [])).toContain('<th>&#60;b&#62;</th>');
});
