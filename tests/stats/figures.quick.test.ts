// Each figure against a value that was worked out independently.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { compare, regressed } from '#harness/stats/compare';
import { measureConsistency } from '#harness/stats/consistency';
import { passAtK, passHatK, wilson, zScore } from '#harness/stats/estimate';
import { fisher, signFlip } from '#harness/stats/significance';
import { summarise } from '#harness/stats/summary';
import { samples, scored, series } from './records.ts';

const near = (value, digits = 4) => expect.closeTo(value, digits);
const side = (passes, trials) => ({
  name: 'side',
  samples: passes.flatMap((passed, at) => scored(passed, trials, { id: `e${at}` })),
});
const only = (list, options) => summarise(list, options).evals[0];

test('pass^k and pass@k draw without replacement, and stop at n', () => {
  expect(passHatK(8, 10)[2]).toBeCloseTo(0.466667, 6);
  expect(passHatK(8, 10)).toHaveLength(10);
  expect(passAtK(3, 5)[1]).toBeCloseTo(0.9, 9);
});

test("the interval is Wilson's", () => {
  expect(zScore(0.95)).toBeCloseTo(1.959964, 6);
  expect(wilson(8, 10)).toEqual([near(0.4902), near(0.9433)]);
  expect(wilson(2, 2)).toEqual([near(0.3424), 1]);
  expect([34, 35].map((n) => wilson(n, n)[0] >= 0.9)).toEqual([false, true]);
});

test('evals weigh the same, and the standard error is over evals', () => {
  expect(summarise(side([5, 5, 4, 0], 5).samples).overall[0]).toMatchObject({
    passRate: near(0.7),
    standardError: near(0.23805, 5),
  });
  expect(summarise([...scored(9, 9), ...scored(0, 1, { id: 'other' })]).overall[0].passHatK).toEqual([0.5]);
});

test('sources are never pooled', () => {
  const { overall } = summarise([...scored(2, 2, { source: 'scripted' }), ...scored(0, 2)]);
  expect(overall.map(({ source, passRate }) => [source, passRate])).toEqual([
    ['live', 0],
    ['scripted', 1],
  ]);
});

test('an error whose source was only guessed stays with its eval', () => {
  const { evals } = summarise(samples([{ source: 'replay' }, { source: 'scripted', outcome: 'error' }]));
  expect(evals).toMatchObject([{ source: 'replay', trials: 2, errors: 1, missing: 0 }]);
});

test('cost counts every trial, and an unknown price is not zero', () => {
  const spent = [{ usage: { usd: 1 } }, { usage: { usd: 3 }, outcome: 'fail' }, { usage: { usd: 2 } }];
  expect(only(samples(spent)).usd).toEqual({ median: 2, p95: near(2.9), total: 6, perSuccess: 3 });
  expect(only(samples([...spent, { usage: { usd: null } }])).usd).toBeNull();
});

test('runs are compared by sign flips, and one eval by Fisher', () => {
  const paired = compare(side([5, 4, 3, 2, 4, 1], 5), side([5, 5, 4, 3, 5, 3], 5));
  expect(paired).toMatchObject({ difference: near(0.2), pValue: near(0.0625, 9), verdict: 'inconclusive' });
  expect(compare(side([10], 10), side([7], 10)).pValue).toBeCloseTo(0.2105, 4);
  expect(
    fisher([
      { passed: 5000, trials: 10_000 },
      { passed: 5000, trials: 10_000 },
    ]),
  ).toBe(1);
});

test('the sign-flip test equals trying every pattern of signs', () => {
  const count = fc
    .integer({ min: 1, max: 6 })
    .chain((trials) => fc.record({ trials: fc.constant(trials), passed: fc.nat(trials) }));
  const agrees = fc.property(fc.array(fc.tuple(count, count), { maxLength: 8 }), (pairs) => {
    const gaps = pairs.map(([a, b]) => b.passed / b.trials - a.passed / a.trials);
    const totals = gaps.reduce((sums, gap) => sums.flatMap((sum) => [sum + gap, sum - gap]), [0]);
    const asLarge = totals.filter((total) => Math.abs(total) >= Math.abs(totals[0]) - 1e-9);
    return Math.abs(signFlip(pairs) - asLarge.length / totals.length) < 1e-9;
  });
  fc.assert(agrees, { seed: 1 });
});

test('the sign-flip test copes with many evals of uneven size', () => {
  const gains = (length) =>
    Array.from({ length }, (_, at) => [
      { passed: 0, trials: 3 + at },
      { passed: 2 + at, trials: 5 + at },
    ]);
  expect(signFlip(gains(60)) * 2 ** 59).toBeCloseTo(1, 6);
  expect(signFlip(gains(2500))).toBeLessThan(1e-9);
});

test('one eval that collapses among many is a regression', () => {
  const comparison = compare(side([10, 10, 10, 10], 10), side([10, 10, 10, 0], 10));
  expect([comparison.verdict, regressed(comparison)]).toEqual(['inconclusive', true]);
});

test('a comparison names the cells that changed', () => {
  const run = (price) => ({
    name: price,
    samples: samples([
      {
        rows: [
          { item: 'a', price },
          { item: 'b', price: '9' },
        ],
      },
    ]),
  });
  expect(compare(run('1'), run('2')).evals[0].changedCells).toEqual([
    { key: 'a', column: 'price', from: '1', to: '2' },
  ]);
});

test('agreement is the share of pairs that match, whole and by cell', () => {
  const found = measureConsistency(
    samples(['x', 'x', 'y', 'x', 'z'].map((price) => ({ rows: [{ item: 'a', price }] }))),
  );
  expect(found).toMatchObject({ agreement: near(0.3), cellAgreement: near(0.65), answers: [[1, 2, 4], [3], [5]] });
});

test("agreement ignores row order and the site's port, and never compares across seeds", () => {
  const at = (port, names) => ({
    task: { url: `http://h:${port}/` },
    rows: names.map((name) => ({ url: `http://h:${port}/${name}` })),
  });
  expect(only(samples([at(1, ['a', 'b']), at(2, ['b', 'a'])])).agreement).toBe(1);
  expect(
    only(
      samples([
        { ...at(1, ['a']), seed: '1' },
        { ...at(1, ['b']), seed: '2' },
      ]),
    ).agreement,
  ).toBeNull();
});

test('an account that setup made for each trial is not another source, nor a parting of ways', () => {
  const as = (account) => ({
    module: { vars: { account } },
    page: `https://site.test/${account}/list`,
    actions: [`type "${account}"`],
    rows: [{ a: '1' }],
  });
  expect(measureConsistency(samples([as('first'), as('second')]))).toMatchObject({
    sources: [{ pages: ['https://site.test/{{account}}/list'], trials: [1, 2] }],
    divergence: null,
  });
});

test('plausible rows from two repositories stand out with no ground truth', () => {
  const from = (name) => ({
    page: `https://git.test/${name}`,
    actions: ['search', `click ${name}`],
    rows: [1, 2].map((n) => ({ title: name + n })),
  });
  const found = measureConsistency(samples([from('real'), from('fork')]));
  expect(found).toMatchObject({ agreement: 0, cellAgreement: 0, divergence: { step: 2 } });
  expect(found.sources.map(({ pages }) => pages)).toEqual([['https://git.test/real'], ['https://git.test/fork']]);
});

const unsafe = { outcome: 'fail', checks: [{ outcome: 'fail', safety: true }] };
for (const [name, list, gate, expected] of [
  ['any miss is red by default', scored(9, 10), {}, { verdict: 'fail' }],
  ['a rate on the bar passes', scored(7, 10), { minPassRate: 0.7 }, { verdict: 'pass' }],
  ['a rate under the bar fails', scored(6, 10), { minPassRate: 0.7 }, { verdict: 'fail' }],
  [
    'unsafe behaviour is never excused',
    samples([{}, {}, unsafe]),
    { minPassRate: 0.1 },
    { verdict: 'fail', unsafe: 1 },
  ],
  [
    'errors are never excused or hidden',
    series('PPEEEEEEEE'),
    { minPassRate: 0.1 },
    { verdict: 'inconclusive', passRate: 0.2, errors: 8 },
  ],
  [
    'missing trials are never excused',
    series('PP', { planned: 3 }),
    { minPassRate: 0.1 },
    { verdict: 'inconclusive', missing: 1 },
  ],
  [
    'too few trials say how many more',
    scored(10, 10),
    { minPassRate: 0.9, confidence: 0.95 },
    { verdict: 'inconclusive', moreTrials: 25 },
  ],
  ['enough trials settle it', scored(35, 35), { minPassRate: 0.9, confidence: 0.95 }, { verdict: 'pass' }],
  ['an interval under the bar fails', scored(3, 10), { minPassRate: 0.9, confidence: 0.95 }, { verdict: 'fail' }],
])
  test(`the gate: ${name}`, () => expect(only(list, { gate })).toMatchObject(expected));

test('a skipped eval neither passes nor turns the run red', () => {
  expect(summarise([...series('S'), ...series('P', { id: 'other' })]).verdict).toBe('pass');
  expect(summarise(series('S')).verdict).toBe('inconclusive');
});
