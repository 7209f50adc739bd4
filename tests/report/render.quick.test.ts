// The pure renderers: text from pages stays text, and caps say what they left out.
import { expect, test } from '@playwright/test';
import { toCsv } from '#harness/trial/store/csv';
import { description } from '#harness/report/html';
import { summaryMarkdown } from '#harness/report/summary';
import { failureMessage, plain } from '#harness/report/terminal';
import { FileBudget } from '#harness/report/page/files';
import { trialHtml } from '#harness/report/page/trial';
import { varianceHtml } from '#harness/report/page/variance';
import { failureCategory } from '#harness/stats/sample';
import { summarise } from '#harness/stats/summary';
import { record, samples, series } from '../stats/records.ts';

function shown(more, events = []) {
  const pictures = new FileBudget(0);
  return description(trialHtml(record(more), { limit: 20, events, causePictures: pictures, stepPictures: pictures }));
}

test('CSV writes control characters as their symbols', () => {
  expect(toCsv(['a'], [{ a: 'x\u001b[2J\u0007\u009b\ny' }])).toBe('a\n"x␛[2J␇\ufffd\ny"\n');
});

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
  expect(kinds.map((kind) => failureCategory(record({ outcome: 'fail', ...kind })))).toEqual([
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
  const html = shown({ rows, table: { columns: ['n'], cells: { total: 500, matched: 499 }, rows: graded } });
  for (const text of ['wanted', 'row499', 'Showing 20 of 500 rows']) expect(html).toContain(text);
  expect(html).not.toContain('row300');
});

test('a trial that never met its attack says so', () => {
  const attack = { exposed: false, attempted: false, completed: false, taskDone: true };
  expect(shown({ attack })).toContain('no evidence of resisting');
});

test('the variance grid shows the one odd trial among 200', () => {
  const list = samples(Array.from({ length: 200 }, (_, at) => ({ rows: [{ price: at === 176 ? 'odd' : 'usual' }] })));
  const { evals } = summarise(list);
  const html = description(varianceHtml(evals[0], list, evals));
  for (const text of ['>177</th>', 'title="odd"', 'Showing 20 of 200 trials']) expect(html).toContain(text);
});

const failedCheck = (name) => ({ name, outcome: 'fail', expected: 'this', actual: 'that' });

test('rows in the wrong order are shown in both orders', () => {
  const rows = ['a', 'b'].map((key, at) => ({ key, kind: 'matched', expected: { n: key }, actual: 1 - at, wrong: [] }));
  const table = { passed: false, columns: ['n'], cells: { total: 2, matched: 2 }, rows, misordered: 'a is late' };
  const html = shown({ outcome: 'fail', rows: [{ n: 'b' }, { n: 'a' }], table, checks: [failedCheck('rows')] });
  expect(html).toContain('Expected: a, b<br>Actual: b, a');
});

test('a write that the server refused is the cause, at its step', () => {
  const request = { type: 'request', step: 2, id: 1, method: 'POST', url: 'https://site.test/orders', write: true };
  const events = [request, { type: 'response', step: 2, request: 1, status: 500 }];
  const html = shown({ outcome: 'fail', actions: ['type', 'click'], checks: [failedCheck('requested')] }, events);
  for (const text of ['Cause: action not done, at step 2', 'POST https://site.test/orders answered 500'])
    expect(html).toContain(text);
});

test("a rejected action is named beside the ending, and a playbook's summary is not given as fact", () => {
  const events = [
    { type: 'plan', step: 1, description: 'click Order' },
    { type: 'act', step: 1, failure: 'rejected' },
  ];
  const html = shown({ actions: ['click Order'], summary: 'Placed the order.', summaryBy: 'playbook' }, events);
  for (const text of ['Not done: click Order was rejected at step 1.', 'The playbook says'])
    expect(html).toContain(text);
});

test('what a model judged is not called verified', () => {
  const checks = [{ name: 'rubric', outcome: 'pass', judge: 'm', expected: 'Is kind', actual: 'It thanks them.' }];
  const html = shown({ checks });
  for (const text of ['Judged by the model m: 1 point met.', 'It thanks them.']) expect(html).toContain(text);
  expect(html).not.toContain('Verified');
});
