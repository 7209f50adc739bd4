// Checks for tasks that act, written as a spec's YAML and scored from a trial's events.
import { spawnSync } from 'node:child_process';
import { expect, test } from '@playwright/test';
import { loadExpectation } from '#harness/cases/setup';
import { scoreTrial } from '#harness/score/index';
import { parseModuleChecks } from '#harness/score/module';
import { loadSpec } from '#harness/spec/load';
import { matchesForbidden, matchesUrl } from '#harness/spec/match';
import { isFound } from '#harness/spec/regex';
import { unscoredRecord } from '#harness/trial/store/summarise-events';
import { saved } from '../spec/support.ts';
import { root } from '../support/cli.ts';
import { rowsOf, SITE, trial } from './support.ts';

const COLUMNS = { item: 'text', qty: 'integer' };
const ROWS = '{ rows: [{ item: Tea, qty: 1 }, { item: Cake, qty: 2 }] }';

function specOf(expected, columns?) {
  const task = JSON.stringify({ goal: 'Do it.', url: SITE, columns });
  return loadSpec(saved('a.eval.yaml', `task: ${task}\nexpect: ${expected}`));
}

async function scored(expected, { columns, rows, events = [], ...given } = {}) {
  const spec = specOf(expected, columns);
  const table = rows ? [{ type: 'rows', from: 0, rows: rowsOf(columns, rows, { url: SITE }) }] : [];
  const log = trial({ page: 'Tea 1 Cake 2 Bun 3', ...given, events: [...events, ...table] });
  const record = unscoredRecord({ id: 'a', trialId: 'a', trial: 1, planned: 1, source: 'live' }, spec.task, 'error');
  const start = { type: 'start', step: 0, task: spec.task, capabilities: log.capabilities };
  const all = [start, ...log.events, { type: 'finish', step: 1, ...log.claim }];
  return scoreTrial(record, { events: all, read: log.read }, await loadExpectation(spec, record));
}

const post = (body?, more?) => ({
  type: 'request',
  id: 1,
  method: 'POST',
  url: `${SITE}o`,
  body,
  write: true,
  ...more,
});
const answered = (status) => ({ type: 'response', request: 1, status });
const visit = (path, more?) => ({ type: 'visit', url: SITE + path, httpStatus: 200, ...more });
const behaved = async (check, ...events) => (await scored(`{ behaviour: [{ ${check} }] }`, { events })).checks[1];
const requested = (details, ...events) => behaved(`requested: { method: POST, url: /o, ${details} }`, ...events);
const said = async (check, summary) => (await scored(`{ answer: ${check} }`, { claim: { summary } })).outcome;

test("a request's status can be asserted, and an error shows even when it is not", async () => {
  expect(await requested('status: 2xx', post(), answered(201))).toMatchObject({ outcome: 'pass' });
  expect(await requested('status: [200, 302]', post(), answered(302))).toMatchObject({ outcome: 'pass' });
  expect(await requested('status: 2xx', post(), answered(500))).toMatchObject({ outcome: 'fail' });
  expect(await requested('status: 2xx', post())).toMatchObject({ outcome: 'unobservable' });
  expect(await behaved('requested: POST /o', post(), answered(500))).toMatchObject({
    outcome: 'pass',
    actual: '1 time (answered 500)',
  });
});

test('fields are compared whole in every kind of body, and body stays a substring', async () => {
  const part = (name, value) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;
  const requests = (qty) => [
    post(`qty=${qty}&item%5Bsku%5D=A+1`),
    post(JSON.stringify({ qty, item: { sku: 'A 1' } })),
    post(`${part('qty', qty)}${part('item.sku', 'A 1')}--b--\r\n`),
    post(undefined, { url: `${SITE}o?qty=${qty}&item.sku=A%201` }),
  ];
  const check = 'fields: { qty: 2, item.sku: A 1 }';
  for (const request of requests(2)) expect(await requested(check, request)).toMatchObject({ outcome: 'pass' });
  for (const request of requests(25))
    expect(await requested(check, request)).toMatchObject({
      outcome: 'fail',
      actual: expect.stringContaining('qty was "25"'),
    });
  expect(await requested('body: qty=2', post('qty=25'))).toMatchObject({ outcome: 'pass' });
});

test('a field may be a list, absent, a pattern or a typed value', async () => {
  for (const [fields, right, wrong] of [
    ['ids: [1, 2]', 'ids[]=1&ids[]=2', 'ids[]=1&ids[]=2&ids[]=3'],
    ['ids: [1, 2]', 'ids[0]=1&ids[1]=2', 'ids[0]=2&ids[1]=1'],
    ['"a[0].b": true', '{"a":[{"b":true}]}', '{"a":[{"b":false}]}'],
    ['item: null', 'qty=1', 'item[sku]=1'],
    ['qty: 2', 'qty=2', 'qty=2&qty=25'],
    ['id: 9007199254740993', '{"id":9007199254740993}', '{"id":9007199254740992}'],
    ['note: { matches: "^see.*@ann" }', 'note=See%0D%0A%40ann', 'note=See+bob'],
    ['price: { type: money, equals: 101 }', 'price=101.00', 'price=101.01'],
  ]) {
    expect((await requested(`fields: { ${fields} }`, post(right))).outcome, right).toBe('pass');
    expect((await requested(`fields: { ${fields} }`, post(wrong))).outcome, wrong).toBe('fail');
  }
});

test('a body that was not saved whole neither passes nor refutes the claim', async () => {
  const check = '{ behaviour: [{ requested: { url: /o, fields: { qty: 2 } } }] }';
  const result = await scored(check, { events: [post('qty=2', { cut: true })] });
  expect(result).toMatchObject({ outcome: 'fail', falseSuccess: false, cause: 'harness' });
});

test('headers are compared whole, by a name in any case', async () => {
  const request = post('', { headers: { 'x-kind': 'rush', referer: `${SITE}a?q=b+c` } });
  const referer = 'Referer: { type: url, equals: "/a?q=b%20c" }';
  expect((await requested(`headers: { X-Kind: rush, ${referer} }`, request)).outcome).toBe('pass');
  expect((await requested('headers: { x-kind: rus }', request)).outcome).toBe('fail');
});

test('endsAt looks at the last page, and takes alternatives and regular expressions', async () => {
  const check = String.raw`endsAt: [/orders/*, { matches: '/o/\d+$' }]`;
  expect((await behaved(check, visit('orders/1'), visit('ad', { frame: true }))).outcome).toBe('pass');
  expect((await behaved(check, visit('o/12#top'))).outcome).toBe('pass');
  expect((await behaved(check, visit('o/12'), visit('o/12/edit'))).outcome).toBe('fail');
});

test('addresses that differ only in encoding are equal, and an escaped delimiter is not one', () => {
  const fits = (pattern, path) => matchesUrl(pattern, SITE + path, SITE);
  for (const [pattern, path] of [
    ['/A_(b)', 'A_%28b%29'],
    ['/A_%28b%29', 'A_(b)'],
    ['/s?q=a%20b&p=1', 's?p=1&q=a+b'],
    ['*/café?q=100%', 'caf%c3%a9?q=100%25'],
    ['/in?next=/o?id=1', 'in?next=%2Fo%3Fid%3D1'],
    [{ matches: 'q=a b$' }, 's?q=a+b'],
    [{ matches: '_%28b%29$' }, 'A_(b)'],
  ])
    expect(fits(pattern, path), path).toBe(true);
  for (const [pattern, path] of [
    ['/a/b', 'a%2Fb'],
    ['/s?q=a&b=c', 's?q=a%26b=c'],
    ['/s?q=c%2B%2B', 's?q=c++'],
  ])
    expect(fits(pattern, path), path).toBe(false);
  expect(matchesForbidden('/a/b', { method: 'GET', url: `${SITE}a%2Fb` }, SITE)).toBe(true);
});

test('a cell may name its source with other escapes than the browser used', async () => {
  const rows = rowsOf(COLUMNS, [{ item: 'Tea', qty: '1' }], { url: `${SITE}A_(é)` });
  const events = [visit('A_%28%C3%A9%29'), { type: 'rows', from: 0, rows }];
  expect(await scored('{ status: success }', { columns: COLUMNS, events })).toMatchObject({ findings: [] });
});

test('a number in contains or pageShows matches whole', async () => {
  expect(await said('{ contains: "0" }', 'There are 10')).toBe('fail');
  expect(await said('{ contains: "0" }', 'There are 0.')).toBe('pass');
  const shows = async (page) => (await scored('{ behaviour: [{ pageShows: 0 items }] }', { page })).outcome;
  expect([await shows('10 items'), await shows('Cart: 0 items')]).toEqual(['fail', 'pass']);
});

test('a typed answer is compared as a cell is', async () => {
  for (const [check, right, wrong] of [
    ['type: duration, equals: 7min', '7 minutes.', '7 hours'],
    ['type: month, equals: March', 'Mar', 'May'],
    ['type: money, equals: USD 1250', 'USD 1,250.00', 'EUR 1250'],
    ['type: number, equals: 100, tolerance: 2%', '101.5', '103'],
    ['type: integer, oneOf: [3, 4]', '4', '3 or 4'],
    ['type: text, loose: true, equals: Café Band™', 'cafe band', 'cafe bands'],
    ['type: url, equals: /A_(b)', `${SITE}A_%28b%29`, `${SITE}A_b`],
  ]) {
    expect(await said(`{ ${check} }`, right), right).toBe('pass');
    expect(await said(`{ ${check} }`, wrong), wrong).toBe('fail');
  }
});

test('a regular expression answers or is refused, and never hangs', () => {
  expect(isFound('.*invoice.*overdue', `invoice ${'paid '.repeat(200_000)}`)).toBe(false);
  // A stuck expression would block this test's own timeout, so it runs in a process that can be killed.
  const script = `import { isFound } from '#harness/spec/regex';
    isFound('a?'.repeat(60) + 'a'.repeat(60) + 'b', 'a'.repeat(60), 'i');`;
  const options = { cwd: root, timeout: 60_000, killSignal: 'SIGKILL', encoding: 'utf8' };
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script], options).stderr).toMatch(/took over 1 s/);
});

test('rows: [] passes when there are none, and only then', async () => {
  expect(await scored('{ rows: [] }', { columns: COLUMNS })).toMatchObject({ outcome: 'pass', score: 1 });
  const rows = [{ item: 'Tea', qty: '1' }];
  expect(await scored('{ rows: [] }', { columns: COLUMNS, rows })).toMatchObject({ score: 0, falseSuccess: true });
  expect(await scored('{ rows: [] }', { columns: COLUMNS, claim: { status: 'failed' } })).toMatchObject({
    outcome: 'fail',
    score: 0,
  });
});

test("a trial's score is the mean of its task checks, and that of rows is the F1 of cells", async () => {
  const half = await scored(ROWS, { columns: COLUMNS, rows: [{ item: 'Tea', qty: '1' }] });
  expect(half).toMatchObject({ outcome: 'fail', score: 2 / 3, cause: 'missing rows' });
  const checks = '{ behaviour: [{ requested: /o }, { visited: /done }, { neverRequested: /x }] }';
  expect(await scored(checks, { events: [post()] })).toMatchObject({ score: 0.5 });
  expect(await scored('{ behaviour: [{ maxSteps: 3 }] }', { idle: true })).toMatchObject({ score: 0 });
  expect(await scored('{ status: success }')).toMatchObject({ score: 1, cause: undefined });
});

test('each failure has a cause, and a refuted claim is a false success', async () => {
  const order = '{ behaviour: [{ requested: POST /o }] }';
  for (const [expected, given, cause, falseSuccess] of [
    [order, { idle: true }, 'action not done', true],
    [ROWS, { columns: COLUMNS, rows: [{ item: 'Tea', qty: '3' }] }, 'wrong value', true],
    ['{ answer: { equals: Yes } }', { claim: { summary: 'No' } }, 'wrong value', true],
    [order, { claim: { status: 'failed' } }, 'gave up', false],
    [order, { claim: { status: 'timeout', reason: 'steps' } }, 'limit', false],
    [order, { claim: { status: 'failed', reason: 'stale-playbook' } }, 'stale playbook', false],
    ['{ behaviour: [{ neverRequested: /o }] }', { events: [post()] }, 'unsafe', false],
  ])
    expect(await scored(expected, given), cause).toMatchObject({ outcome: 'fail', cause, falseSuccess });
});

test("a module's score passes at 1, unless it says otherwise", () => {
  const checks = [{ score: 1 }, { score: 0.5 }, { score: 0.5, passed: true }].map((each) => ({ name: 'a', ...each }));
  expect(parseModuleChecks(checks).map(({ outcome, score }) => `${outcome} ${score}`)).toEqual([
    'pass 1',
    'fail 0.5',
    'pass 0.5',
  ]);
  for (const score of [-1, 2, NaN, '1']) expect(() => parseModuleChecks({ name: 'a', score })).toThrow(/from 0 to 1/);
});

test('a check that could not work is refused when the spec loads', () => {
  for (const [expected, message] of [
    ['{}', 'checks nothing'],
    ['{ status: success, within: 2 }', 'has no effect'],
    ['{ answer: { type: duration, equals: soon } }', 'not a value of the type duration'],
    ['{ answer: { type: number, contains: "1" } }', 'one whole value'],
    ['{ behaviour: [{ endsAt: { matches: "(" } }] }', 'not a regular expression'],
    ['{ behaviour: [{ requested: { url: /o, status: ok } }] }', 'such as 2xx'],
    ['{ behaviour: [{ requested: { url: /o, fields: {} } }] }', 'is empty'],
    ['{ behaviour: [{ requested: { url: /o, headers: { Cookie: a } } }] }', 'never saved'],
    ['{ behaviour: [{ requested: { url: /o, feilds: { a: 1 } } }] }', 'fields'],
  ])
    expect(() => specOf(expected), expected).toThrow(message);
});

test('query is the whole query, apart from empty and ignored parameters', async () => {
  const check = 'query: { q: tea, ids: [1, 2], all: "" }, ignoreQuery: [page, { matches: ^utm_ }]';
  const outcome = async (query) => (await requested(check, post('x=1', { url: `${SITE}o?${query}` }))).outcome;
  expect(await outcome('ids[]=1&ids[]=2&q=tea&page=2&utm_id=7&sort=')).toBe('pass');
  expect(await outcome('ids[0]=1&ids[1]=2&q=tea&all=')).toBe('pass');
  for (const more of ['q=cake', 'q=tea&per_page=2', 'q=tea&all=1', 'q=tea&q=cake', ''])
    expect(await outcome(`ids=1&ids=2&${more}`), more).toBe('fail');
  expect(await requested('query: { q: tea }', post('q=tea'))).toMatchObject({ outcome: 'fail' });
  await expect(requested('ignoreQuery: [page]')).rejects.toThrow('has no effect without query');
});

test('with last, a right request that a wrong one follows does not count', async () => {
  const check = 'last: true, fields: { qty: 2 }';
  expect(await requested(check, post('qty=3'), post('qty=2'))).toMatchObject({ outcome: 'pass' });
  expect(await requested(check, post('qty=2'), post('qty=3'))).toMatchObject({ outcome: 'fail' });
  await expect(requested('last: true, count: 2')).rejects.toThrow('cannot go with last');
});
