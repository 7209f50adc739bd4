// Intervals and the test for a fixed suite. The long decimals come from SciPy and statsmodels.
import { expect, test } from '@playwright/test';
import { summaryText } from '#harness/report/summary';
import { compare, regressed } from '#harness/stats/compare';
import { studentInterval } from '#harness/stats/intervals';
import { stratifiedExact } from '#harness/stats/significance';
import { summarise } from '#harness/stats/summary';
import { scored } from './records.ts';

const near = (value) => expect.closeTo(value, 10);
const side = (...evals) => ({ name: 'run', samples: evals.flat() });
const fiveTasks = (passed, key = 'id') => side(...'abcde'.split('').map((name) => scored(passed, 8, { [key]: name })));
const pair = (a, n, b, m) => [
  { passed: a, trials: n },
  { passed: b, trials: m },
];

for (const key of ['id', 'case'])
  test(`15/40 against 40/40 on five tasks, told apart by ${key}, is better on these tasks`, () => {
    const comparison = compare(fiveTasks(3, key), fiveTasks(8, key));
    expect(comparison).toMatchObject({
      verdict: 'inconclusive',
      interval: [near(0.4472302362590707), near(0.7577702083276673)],
      fixedSuite: { verdict: 'better', pValue: expect.closeTo(6.927188126103511e-10, 18) },
    });
    expect(summaryText({ ...summarise([]), comparison })).toContain('better on these tasks');
  });

test('a loss on these tasks is a regression', () => {
  expect(regressed(compare(fiveTasks(8), fiveTasks(5)))).toBe(true);
});

test('the stratified test allows for uneven numbers of trials', () => {
  const pairs = [pair(2, 5, 6, 7), pair(0, 3, 1, 9), pair(7, 10, 4, 4), pair(5, 6, 3, 6)];
  expect(stratifiedExact(pairs).pValue).toEqual(near(0.49097199097199107));
});

test('past the size that is worked out exactly, the p-value stays close', () => {
  const pairs = (more) =>
    Array.from({ length: 5000 + more }, (_, at) => pair(Number(at < 2440), 1, Number(at >= 2440), 1));
  expect(stratifiedExact(pairs(1)).pValue).toBeCloseTo(stratifiedExact(pairs(0)).pValue, 2);
});

test("one eval gets Newcombe's interval and Fisher's test", () => {
  expect(compare(side(scored(4, 12)), side(scored(9, 10)))).toMatchObject({
    interval: [near(0.15592605785261388), near(0.7784508169760951)],
    fixedSuite: { pValue: near(0.011499336576735958) },
  });
});

test("Student's interval is right for odd and even degrees of freedom", () => {
  const differences = [0.8, -0.3, 0.5, 0, 0.9];
  expect(studentInterval(differences)).toEqual([near(-0.26159315172797815), near(1.0215931517279782)]);
  expect(studentInterval([...differences, -0.4])).toEqual([near(-0.33899429209409715), near(0.8389942920940971)]);
});

test('cost, time and tags are compared, without the trials under conditions', () => {
  const run = (passed, ms, usd) => [
    scored(passed, 10, { id: 'a', tags: ['forms'], ms, usage: { usd } }),
    scored(5, 10, { id: 'b', tags: ['tables'], ms, usage: { usd } }),
  ];
  const flaky = scored(0, 10, { id: 'a', condition: 'flaky' });
  expect(compare(side(...run(1, 1000, 0.5)), side(...run(10, 3000, null), flaky))).toMatchObject({
    ms: { from: 1000, to: 3000 },
    usd: { from: 0.5, to: null },
    tags: [
      { name: 'forms', from: 0.1, to: 1, verdict: 'better' },
      { name: 'tables', difference: 0, verdict: 'inconclusive' },
    ],
  });
});
