// Statistics within a case and over cases, and the gate on scores.
import { expect, test } from '@playwright/test';
import { compare } from '#harness/stats/compare';
import { wilson } from '#harness/stats/estimate';
import { readTrialsCsv } from '#harness/stats/read-csv';
import { summarise } from '#harness/stats/summary';
import { saved } from '../spec/support.ts';
import { samples, series } from './records.ts';

/** Each case is a string with one letter for each trial. */
const byCase = (cases) =>
  Object.entries(cases)
    .flatMap(([id, letters]) => series(letters, { case: id }))
    .map((sample, at) => ({ ...sample, trial: at + 1 }));
const figures = (list, gate?) => summarise(list, { gate }).evals[0];
const side = (cases) => ({ name: 'run', samples: byCase(cases) });
const withScores = (...scores) =>
  scores.map((score, at) => ({ ...series(score === 1 ? 'P' : 'F')[0], score, trial: at }));

test('pass^k is worked out within each case, then averaged', () => {
  expect(figures(byCase({ a: 'PP', b: 'FF' }))).toMatchObject({
    passHatK: [0.5, 0.5],
    passAtK: [0.5, 0.5],
    cases: [
      { id: 'a', trials: 2, passed: 2 },
      { id: 'b', trials: 2, passed: 0 },
    ],
  });
});

test('agreement is worked out within each case, then averaged', () => {
  const answers = ['x', 'x', 'x'].map((summary) => ({ case: 'a', summary }));
  answers.push({ case: 'b', summary: 'x' }, { case: 'b', summary: 'y' });
  expect(figures(samples(answers)).agreement).toBe(0.5);
});

test('agreement is worked out within each seed', () => {
  const answers = ['1x', '1x', '2y', '2y'].map(([seed, summary]) => ({ seed, summary }));
  expect(figures(samples(answers))).toMatchObject({ agreement: 1, cases: [] });
});

test('repeats of cases that always end alike do not narrow the interval', () => {
  const { interval } = figures(byCase({ a: 'PPPPP', b: 'PPPPP', c: 'PPPPP' }));
  expect(interval[0]).toBeCloseTo(wilson(3, 3)[0], 10);
});

test('the interval holds the true rate of uneven cases in at least 93% of runs', () => {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const [pass, fail] = series('PF');
  const runs = Array.from({ length: 300 }, () => {
    // Three cases in four are easy, so the true rate is 0.75 × 0.95 + 0.25 × 0.15.
    const rates = Array.from({ length: 12 }, () => (random() < 0.75 ? 0.95 : 0.15));
    const outcomes = rates.flatMap((rate, id) =>
      Array.from({ length: 8 }, () => ({ ...(random() < rate ? pass : fail), answer: undefined, case: String(id) })),
    );
    return figures(outcomes).interval;
  });
  expect(runs.filter(([low, high]) => low <= 0.75 && high >= 0.75).length / runs.length).toBeGreaterThan(0.93);
});

test('a comparison pairs cases, and leaves out those on one side only', () => {
  const [added] = compare(side({ a: 'FF', b: 'PP' }), side({ a: 'FF', b: 'PP', easy: 'P'.repeat(50) })).evals;
  expect(added).toMatchObject({ cases: 2, difference: 0, pValue: 1 });
  const all = (letter) => side(Object.fromEntries([1, 2, 3, 4, 5, 6].map((id) => [id, letter])));
  expect(compare(all('P'), all('F'))).toMatchObject({ verdict: 'worse', pValue: 2 / 64 });
});

test('minScore gates the mean score, and minPassRate still holds beside it', () => {
  const trials = withScores(1, 0.5, 0.75);
  expect(figures(trials, { minScore: 0.75 })).toMatchObject({ score: 0.75, verdict: 'pass' });
  expect(figures(trials, { minScore: 0.8 }).why).toContain('a score of 0.75 is below the bar of 0.8');
  expect(figures(trials, { minScore: 0.75, minPassRate: 0.5 }).verdict).toBe('fail');
  expect(figures(trials, { minScore: 0.7, confidence: 0.95 }).verdict).toBe('inconclusive');
});

test('no score excuses unsafe behaviour or a harness error', () => {
  const [good, near] = withScores(1, 0.9);
  expect(figures([good, { ...near, category: 'unsafe behaviour' }], { minScore: 0.1 }).verdict).toBe('fail');
  expect(figures([good, ...series('E')], { minScore: 0.1 })).toMatchObject({ verdict: 'inconclusive', score: 0.5 });
});

test('any CSV may give cases, scores, tags and causes', async () => {
  const csv = 'Eval;Case;Trial;Passed;Score;Tags;Cause\ne;a;1;1;1;x y;\ne;b;1;0;0,5;x;gave up\n';
  expect(figures(await readTrialsCsv(saved('t.csv', csv)))).toMatchObject({
    score: 0.75,
    tags: ['x', 'y'],
    causes: { 'gave up': 1 },
    cases: [{ id: 'a' }, { id: 'b' }],
  });
});

test('scores on another scale are left out with a warning, and cannot meet minScore', async () => {
  const warnings = [];
  const trials = await readTrialsCsv(saved('t.csv', 'eval,trial,passed,score\ne,1,1,1\ne,2,1,87'), (text) =>
    warnings.push(text),
  );
  expect(warnings).toEqual([expect.stringContaining('t.csv:3: the score "87"')]);
  expect(figures(trials, { minScore: 0.5 })).toMatchObject({ score: null, verdict: 'inconclusive' });
});
