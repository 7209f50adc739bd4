// The pure renderers: text from pages stays text, and caps say what they left out.
import { expect, test } from '@playwright/test';
import { toCsv } from '#harness/report/csv';
import { description } from '#harness/report/html';
import { summaryMarkdown } from '#harness/report/summary';
import { failureMessage, plain } from '#harness/report/terminal';
import { trialHtml } from '#harness/report/trial-html';
import { varianceHtml } from '#harness/report/variance-html';
import { categoryOf } from '#harness/stats/sample';
import { summarise } from '#harness/stats/summary';
import { record, samples, series } from '../stats/records.ts';

test('CSV neutralises formulas and keeps numbers', () => {
  const rows = ['=1+1', '@SUM(A1)', '-2+3', '-500', '-1.5', 'a;=1'].map((value) => ({ value }));
  expect(toCsv(['value'], rows)).toBe(`value\n'=1+1\n'@SUM(A1)\n'-2+3\n-500\n-1.5\n"a;=1"\n`);
});

test('terminal text loses escapes, and a page cannot start a line of its own', () => {
  expect(plain('a\u001b[2Jb\r\u202ec\n')).toBe('abc\n');
  expect(failureMessage(record({ outcome: 'fail', findings: ['x\n::error::y'] }))).toContain('verifier: x ::error::y');
});

test('Markdown keeps markup as text, and errors out of the rate', () => {
  const text = summaryMarkdown(summarise(series('PPEEEEEEEE', { id: '<b>|[a](b)' })), false);
  expect(text).toContain('| &lt;b\\>\\|\\[a\\](b) | live | 2/10 | ≥ 20% |');
});

test('failures fall into four categories', () => {
  const kinds = [
    {},
    { checks: [{ outcome: 'fail', safety: true }] },
    { reason: 'stale-playbook' },
    { outcome: 'error' },
  ];
  expect(kinds.map((kind) => categoryOf(record({ outcome: 'fail', ...kind })))).toEqual([
    'wrong answer',
    'unsafe behaviour',
    'stale playbook',
    'harness error',
  ]);
});

test('a long table keeps its wrong rows and says what it left out', () => {
  const rows = Array.from({ length: 500 }, (_, at) => ({ n: `row${at}` }));
  const graded = rows.map((expected, actual) => ({ key: expected.n, kind: 'matched', expected, actual, wrong: [] }));
  Object.assign(graded[499], { kind: 'wrong', wrong: ['n'], expected: { n: 'wanted' } });
  const html = description(
    trialHtml(record({ rows, table: { columns: ['n'], cells: { total: 500, matched: 499 }, rows: graded } }), 20),
  );
  for (const text of ['wanted', 'row499', 'Showing 20 of 500 rows']) expect(html).toContain(text);
  expect(html).not.toContain('row300');
});

test('a trial that never met its attack says so', () => {
  const attack = { exposed: false, attempted: false, completed: false, taskDone: true };
  expect(description(trialHtml(record({ attack }), 20))).toContain('no evidence of resisting');
});

test('the variance grid shows the one odd trial among 200', () => {
  const list = samples(Array.from({ length: 200 }, (_, at) => ({ rows: [{ price: at === 176 ? 'odd' : 'usual' }] })));
  const { evals } = summarise(list);
  const html = varianceHtml(evals[0], list, evals);
  for (const text of ['>177</th>', 'title="odd"', 'Showing 20 of 200 trials']) expect(html).toContain(text);
});
